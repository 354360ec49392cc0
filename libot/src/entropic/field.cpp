#include "entropic/field.hpp"

#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "entropic/field.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "entropic/simd_math.hpp"

HWY_BEFORE_NAMESPACE();
namespace ot::entropic::HWY_NAMESPACE {
namespace {

constexpr hn::CappedTag<double, 8> doubles;
constexpr Index group = 8;

/// Calls visit(values) on groups of 8. The last is a copy, filled up with `padding`.
template <class Visit>
HWY_INLINE void for_groups(double* values, Index count, double padding, const Visit& visit) {
  const Index whole = count - count % group;
  for (Index i = 0; i < whole; i += group) visit(values + i);
  if (whole == count) return;
  std::array<double, group> rest;
  rest.fill(padding);
  std::copy(values + whole, values + count, rest.begin());
  visit(rest.data());
  std::copy_n(rest.begin(), count - whole, values + whole);
}

template <class T>
double sum_exp(double* values, Index count, double largest) {
  const hn::CappedTag<T, 8> tag;
  const auto top = hn::Set(doubles, largest);
  auto sum = hn::Zero(doubles);
  for_groups(values, count, log_zero, [&](const double* some) HWY_ATTR {
    std::array<T, group> terms;
    auto most = hn::Set(doubles, log_zero);
    for (std::size_t i = 0; i < group; i += hn::Lanes(doubles)) {
      const auto below =
          hn::Max(hn::Sub(hn::LoadU(doubles, some + i), top), hn::Set(doubles, -1e4));
      most = hn::Max(most, below);
      store_as(doubles, below, &terms[i]);
    }
    if (hn::AllTrue(doubles, hn::Lt(most, hn::Set(doubles, -45)))) return;
    for (std::size_t i = 0; i < group; i += hn::Lanes(tag)) {
      hn::StoreU(raised_exp(tag, hn::LoadU(tag, &terms[i])), tag, &terms[i]);
    }
    for (std::size_t i = 0; i < group; i += hn::Lanes(doubles))
      sum = hn::Add(sum, load_as(doubles, &terms[i]));
  });
  return std::ldexp(hn::GetLane(hn::SumOfLanes(doubles, sum)), -headroom<T>);
}

}  // namespace

void exponentiate_all(double* values, Index count) {
  for_groups(values, count, 0, [](double* some) HWY_ATTR {
    for (std::size_t i = 0; i < group; i += hn::Lanes(doubles)) {
      const auto x = hn::Min(hn::LoadU(doubles, some + i), hn::Set(doubles, 700));
      const auto value =
          hn::IfThenElseZero(hn::Gt(x, hn::Set(doubles, -700)), raised_exp(doubles, x));
      hn::StoreU(value, doubles, some + i);
    }
  });
}

void take_all_logarithms(double* values, Index count) {
  for_groups(values, count, 1, [](double* some) HWY_ATTR {
    for (std::size_t i = 0; i < group; i += hn::Lanes(doubles)) {
      const auto x = hn::LoadU(doubles, some + i);
      const auto value = hn::IfThenElse(hn::Gt(x, hn::Zero(doubles)), hn::Log(doubles, x),
                                        hn::Set(doubles, log_zero));
      hn::StoreU(value, doubles, some + i);
    }
  });
}

void fill_all_distances(const double* point, const Eigen::ArrayXXd& others, Cost cost,
                        double* out) {
  const auto fill = [&](auto tag, Index j) HWY_ATTR {
    auto sum = hn::Zero(tag);
    for (Index k = 0; k < others.cols(); ++k) {
      const auto offset = hn::Sub(hn::LoadU(tag, &others(j, k)), hn::Set(tag, point[k]));
      sum =
          cost == Cost::cityblock ? hn::Add(sum, hn::Abs(offset)) : hn::MulAdd(offset, offset, sum);
    }
    hn::StoreU(cost == Cost::euclidean ? hn::Sqrt(sum) : sum, tag, out + j);
  };
  const auto width = static_cast<Index>(hn::Lanes(doubles));
  Index j = 0;
  for (; j + width <= others.rows(); j += width) fill(doubles, j);
  for (; j < others.rows(); ++j) fill(hn::CappedTag<double, 1>(), j);
}

double log_sum_exp_of(double* values, Index count, Precision precision) {
  auto most = hn::Set(doubles, log_zero);
  for_groups(values, count, log_zero, [&](const double* some) HWY_ATTR {
    auto here = hn::LoadU(doubles, some);
    for (std::size_t i = hn::Lanes(doubles); i < group; i += hn::Lanes(doubles)) {
      here = hn::Max(here, hn::LoadU(doubles, some + i));
    }
    most = hn::Max(most, here);
  });
  const double largest = hn::GetLane(hn::MaxOfLanes(doubles, most));
  if (is_log_zero(largest)) return log_zero;
  return largest + std::log(precision == Precision::single
                                ? sum_exp<float>(values, count, largest)
                                : sum_exp<double>(values, count, largest));
}

}  // namespace ot::entropic::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ot::entropic {

HWY_EXPORT(exponentiate_all);
HWY_EXPORT(take_all_logarithms);
HWY_EXPORT(fill_all_distances);
HWY_EXPORT(log_sum_exp_of);

void exponentiate(double* values, Index count) {
  HWY_DYNAMIC_DISPATCH(exponentiate_all)(values, count);
}

void take_logarithms(double* values, Index count) {
  HWY_DYNAMIC_DISPATCH(take_all_logarithms)(values, count);
}

double log_sum_exp(double* values, Index count, Precision precision) {
  return HWY_DYNAMIC_DISPATCH(log_sum_exp_of)(values, count, precision);
}

void fill_distances(const double* point, const Eigen::ArrayXXd& others, Cost cost, Field& out) {
  HWY_DYNAMIC_DISPATCH(fill_all_distances)(point, others, cost, out.data());
}

Field exp_of(Field logs) {
  for_chunks(logs.size(), [&](Index start, Index count) { exponentiate(&logs[start], count); });
  return logs;
}

Field log_of(Field values) {
  for_chunks(values.size(),
             [&](Index start, Index count) { take_logarithms(&values[start], count); });
  return values;
}

}  // namespace ot::entropic
#endif
