#include "geometry/separable.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"

namespace ot::geometry {

Separable::Separable(const Lattice& from, const Lattice& to, double sigma, Border border)
    : from_size_(from.size), to_size_(to.size) {
  // The Gaussian is lowered to end at 0, so that taps come and go without a jump.
  const double reach = std::max(3.5 * sigma, 1.0);
  const auto bell = [&](double offset) { return std::exp(-offset * offset / (2 * sigma * sigma)); };
  const double rim = bell(reach);
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<Tap>& taps = taps_[axis];
    for (int i = 0; i < to.size[axis]; ++i) {
      const double place =
          std::clamp((to.origin[axis] + i * to.step - from.origin[axis]) / from.step, -reach - 1,
                     from.size[axis] + reach);
      const std::size_t first = taps.size();
      double total = 0;
      for (int j = static_cast<int>(std::ceil(place - reach)); j < place + reach; ++j) {
        const double weight = bell(j - place) - rim;
        total += weight;
        const int cell = std::clamp(j, 0, from.size[axis] - 1);
        if (cell == j || border == Border::repeat) taps.push_back({cell, i, weight});
      }
      for (std::size_t k = first; k < taps.size(); ++k) taps[k].weight /= total;
    }
  }
}

template <class T>
Eigen::ArrayX<T> Separable::run(const Eigen::ArrayX<T>& values, bool transposed) const {
  using Table = Eigen::Array<T, Eigen::Dynamic, Eigen::Dynamic>;
  constexpr Index band = 256;
  // Each pass takes the slowest axis and leaves it fastest, so all three run along memory.
  Eigen::ArrayX<T> current;
  for (int axis = 0; axis < 3; ++axis) {
    const Eigen::ArrayX<T>& source = axis == 0 ? values : current;
    const int inputs = (transposed ? to_size_ : from_size_)[axis];
    const int outputs = (transposed ? from_size_ : to_size_)[axis];
    const Index lines = source.size() / inputs;
    const Eigen::Map<const Table> in(source.data(), lines, inputs);
    Eigen::ArrayX<T> next(lines * outputs);
    Eigen::Map<Table> out(next.data(), outputs, lines);
    parallel_for(static_cast<int>((lines + band - 1) / band), 4, [&](int k) {
      const Index count = std::min(band, lines - k * band);
      Table sums = Table::Zero(count, outputs);
      for (const Tap& tap : taps_[axis]) {
        sums.col(transposed ? tap.from : tap.to) +=
            static_cast<T>(tap.weight) *
            in.col(transposed ? tap.to : tap.from).segment(k * band, count);
      }
      out.middleCols(k * band, count) = sums.transpose();
    });
    current = std::move(next);
  }
  return current;
}

template <class T>
Eigen::ArrayX<T> Separable::apply(const Eigen::ArrayX<T>& values) const {
  return run(values, false);
}
template Eigen::ArrayXf Separable::apply(const Eigen::ArrayXf&) const;
template Eigen::ArrayXd Separable::apply(const Eigen::ArrayXd&) const;

Eigen::ArrayXd Separable::apply_transposed(const Eigen::ArrayXd& values) const {
  return run(values, true);
}

}  // namespace ot::geometry
