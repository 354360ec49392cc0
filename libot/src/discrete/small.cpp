#include "discrete/small.hpp"

#include <array>
#include <bit>

#include "discrete/basis.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "discrete/small.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ot::discrete::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The place in `costs` of about the least reduced cost. Rows are a multiple of 8 long.
Index most_violated(const Matrix& costs, const double* source_duals, const double* target_duals) {
  const hn::CappedTag<double, 8> tag;
  const hn::RebindToUnsigned<decltype(tag)> words;
  // Each value carries its place in its last bits.
  constexpr std::uint64_t last_bits = std::bit_ceil(unsigned{small_size * small_size}) - 1;
  const auto spare = hn::BitCast(tag, hn::Set(words, last_bits));
  const auto row_step = hn::Set(words, costs.cols());
  const auto lanes = static_cast<Index>(hn::Lanes(tag));
  auto least = hn::Set(tag, infinity);
  for (Index j = 0; j < costs.cols(); j += lanes) {
    const auto duals = hn::LoadU(tag, target_duals + j);
    auto places = hn::Iota(words, j);
    auto least_here = hn::Set(tag, infinity);
    for (Index i = 0; i < costs.rows(); ++i, places = hn::Add(places, row_step)) {
      const auto value =
          hn::Sub(hn::Sub(hn::LoadU(tag, &costs(i, j)), duals), hn::Set(tag, source_duals[i]));
      least_here = hn::Min(least_here, hn::Or(hn::AndNot(spare, value), hn::BitCast(tag, places)));
    }
    least = hn::Min(least, least_here);
  }
  const double best = hn::GetLane(hn::MinOfLanes(tag, least));
  return static_cast<Index>(std::bit_cast<std::uint64_t>(best) & last_bits);
}

}  // namespace ot::discrete::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ot::discrete {

HWY_EXPORT(most_violated);

std::optional<Solution> solve_small(const Sites& sources, const Sites& targets, Context& context) {
  const int n = sources.size();
  const int m = targets.size();
  const std::unique_ptr<Pricer> pricer = context.make_pricer(sources, targets);
  Matrix costs = Matrix::Zero(n, (m + 7) / 8 * 8);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < m; ++j) costs(i, j) = pricer->cost(i, j);
  }
  const double dearest = costs.cwiseAbs().maxCoeff();
  if (!(dearest > 1e-200 && dearest < 1e200)) return {};

  // Keeping mass costs more than any way of moving it.
  Basis basis(sources.masses, targets.masses, std::vector<double>(n + m));
  basis.raise_slack_costs(dearest);
  std::array<double, small_size> target_duals{};
  target_duals.fill(-4 * small_size * dearest);  // So that no padding is ever chosen.
  for (auto duals = basis.duals();; duals = basis.relearn(), ++context.iterations) {
    std::copy_n(&duals[n], m, target_duals.begin());
    const auto [i, j] = std::div(static_cast<int>(HWY_DYNAMIC_DISPATCH(most_violated)(
                                     costs, duals.data(), target_duals.data())),
                                 static_cast<int>(costs.cols()));
    if (duals[i] + duals[n + j] - costs(i, j) <= basis.tolerance()) break;
    if (context.iterations >= context.options.max_iterations)
      return Solution{Status::iteration_limit};
    basis.pivot(i, n + j, costs(i, j));
  }
  Solution solution = solution_of(basis, n, m);
  double paid = 0;
  for (const auto [i, j, flow] : solution.shipments)
    paid += static_cast<double>(flow) * unit_mass * std::abs(costs(i, j));
  if (dearest > 256 * paid) return {};
  return solution;
}

}  // namespace ot::discrete
#endif
