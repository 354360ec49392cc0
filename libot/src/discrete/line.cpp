#include "ot/discrete/line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "ot/core/error.hpp"
#include "ot/core/measure.hpp"

namespace ot {
namespace {

/// Walks up a histogram's quantile function, whose values count from the lower edge of bin 0.
template <class T>
struct Walker {
  const T* sums = nullptr;
  int bin = 0;
  double low = 0;  ///< The levels at the edges of the bin.
  double high = 0;
  double pace = 0;

  /// To the bin that holds the mass just above `level`, which is less than 1.
  void pass(double level) {
    if (high > level) return;
    while (sums[bin] <= level) ++bin;
    low = level;
    high = sums[bin];
    pace = 1 / std::max(high - low, 1e-300);
  }
  [[nodiscard]] double at(double level) const { return bin + (level - low) * pace; }
};

Vector running_sums(const Vector& masses, Index count, std::string_view name) {
  if (masses.size() == 0) throw InputError(fmt::format("{} is empty", name));
  Vector sums = normalized_masses(masses, count, name);
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  return sums / sums[count - 1];
}

}  // namespace

template <class T>
void average_quantiles(std::span<const T* const> sums, std::span<const double> weights,
                       std::span<T> masses) {
  std::ranges::fill(masses, 0);
  std::vector<Walker<T>> walkers(sums.size());
  for (std::size_t s = 0; s < sums.size(); ++s) walkers[s].sums = sums[s];
  const int last = static_cast<int>(masses.size()) - 1;
  for (double level = 0; level < 1;) {
    double next = 1;
    double from = 0;
    double pace = 0;
    for (std::size_t s = 0; s < walkers.size(); ++s) {
      walkers[s].pass(level);
      next = std::min(next, walkers[s].high);
      from += weights[s] * walkers[s].at(level);
      pace += weights[s] * walkers[s].pace;
    }
    // No piece is longer than a bin.
    const int bin = std::min(static_cast<int>(from), last);
    const double first = std::min((bin + 1 - from) / pace, next - level);
    masses[bin] += static_cast<T>(first);
    masses[std::min(bin + 1, last)] += static_cast<T>(next - level - first);
    level = next;
  }
}
template void average_quantiles(std::span<const float* const>, std::span<const double>,
                                std::span<float>);
template void average_quantiles(std::span<const double* const>, std::span<const double>,
                                std::span<double>);

LineTransport transport_on_line(const Vector& source, const Vector& target) {
  const std::array sums{running_sums(source, source.size(), "the source"),
                        running_sums(target, target.size(), "the target")};
  Walker<double> from{sums[0].data()};
  Walker<double> to{sums[1].data()};
  LineTransport result{0, Vector::Zero(source.size())};
  Index reached = 0;
  for (double level = 0; level < 1;) {
    from.pass(level);
    to.pass(level);
    const double next = std::min(from.high, to.high);
    for (; reached < from.bin; ++reached) result.map[reached] = to.at(level) - 0.5;
    reached = from.bin + 1;
    const double a = to.at(level) - from.at(level);
    const double b = to.at(next) - from.at(next);
    result.cost += (next - level) * (a * a + a * b + b * b) / 3;
    result.map[from.bin] += (next - level) * from.pace * (to.at((level + next) / 2) - 0.5);
    level = next;
  }
  result.map.tail(source.size() - reached).setConstant(to.at(1) - 0.5);
  return result;
}

Vector barycenter_on_line(const std::vector<Vector>& histograms, const Vector& weights) {
  if (histograms.empty()) throw InputError("a barycenter needs at least one histogram");
  const Vector shares = normalized_masses(weights, std::ssize(histograms), "weights");
  std::vector<Vector> sums(histograms.size());
  std::vector<const double*> used;
  std::vector<double> positive;
  for (Index s = 0; s < shares.size(); ++s) {
    sums[s] = running_sums(histograms[s], histograms[0].size(), fmt::format("histogram {}", s));
    if (shares[s] == 0) continue;
    used.push_back(sums[s].data());
    positive.push_back(shares[s]);
  }
  Vector masses(histograms[0].size());
  average_quantiles<double>(used, positive,
                            {masses.data(), static_cast<std::size_t>(masses.size())});
  return masses;
}

}  // namespace ot
