#include "sliced/line.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ot::sliced {

double Line::assign_rounded(const Eigen::Ref<const Vector>& input, const Vector& masses) {
  const double step =
      masses.size() > 0 || input.size() < 10'000 ? 0 : 0x1p-30 * input.cwiseAbs().maxCoeff();
  if (!(step > 1e-300)) {
    assign(input, masses, false);
    return 0;
  }
  share_ = 1 / static_cast<double>(input.size());
  sums_ = {};
  steps_ = (input.array() * (0.999 / step) + 0x1p30).cast<int>();
  sorter_(steps_.data(), steps_.size(), hwy::SortAscending());
  places = (steps_.cast<double>() + (0.5 - 0x1p30)) * (step / 0.999);
  return step;
}

void Line::assign(const Eigen::Ref<const Vector>& input, const Vector& masses, bool numbered) {
  const auto count = static_cast<std::size_t>(input.size());
  share_ = 1 / static_cast<double>(count);
  sums_.resize(masses.size());
  if (!numbered && masses.size() == 0) {
    places = input;
    return sorter_(places.data(), count, hwy::SortAscending());
  }
  // A key is the place's bits, made to rise with it, with the point's number in place of the last.
  mask_ = std::bit_ceil(count) - 1;
  keys_.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto bits = std::bit_cast<std::int64_t>(input[static_cast<Index>(i)]);
    keys_[i] = (static_cast<std::uint64_t>(bits ^ (bits >> 63 | INT64_MIN)) & ~mask_) | i;
  }
  sorter_(keys_.data(), count, hwy::SortAscending());
  places.resize(input.size());
  for (Index rank = 0; rank < size(); ++rank) places[rank] = input[number(rank)];
  // Places that differ only in those last bits may be out of order.
  for (Index rank = 1; rank < size(); ++rank) {
    if (places[rank - 1] <= places[rank]) continue;
    const auto same = std::ranges::equal_range(keys_, keys_[rank] | mask_, {},
                                               [&](std::uint64_t key) { return key | mask_; });
    std::ranges::stable_sort(
        same, {}, [&](std::uint64_t key) { return input[static_cast<Index>(key & mask_)]; });
    for (Index k = same.begin() - keys_.begin(); k < same.end() - keys_.begin(); ++k)
      places[k] = input[number(k)];
  }
  double sum = 0;
  for (Index rank = 0; rank < masses.size(); ++rank) sums_[rank] = sum += masses[number(rank)];
}

}  // namespace ot::sliced
