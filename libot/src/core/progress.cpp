#include "ot/core/progress.hpp"

#include <memory>
#include <mutex>
#include <numeric>

namespace ot {

Progress Progress::part(double from, double to) const {
  if (!callback) return *this;
  return {stop, [whole = callback, from, to](double fraction, std::string_view step) {
            whole(from + fraction * (to - from), step);
          }};
}

std::vector<Progress> Progress::split(std::size_t count) const {
  std::vector<Progress> parts(count, *this);
  if (!callback) return parts;
  struct Shared {
    std::mutex mutex;
    std::vector<double> fractions;
  };
  const auto shared = std::make_shared<Shared>();
  shared->fractions.resize(count);
  for (std::size_t k = 0; k < count; ++k) {
    parts[k].callback = [whole = callback, shared, k](double fraction, std::string_view step) {
      const std::scoped_lock lock(shared->mutex);
      std::vector<double>& all = shared->fractions;
      all[k] = fraction;
      whole(std::reduce(all.begin(), all.end()) / static_cast<double>(all.size()), step);
    };
  }
  return parts;
}

}  // namespace ot
