// Source i takes target i + skip, and the skips never fall. Which sources skip more than k targets
// can be told from the choice between k and k + 1 alone: a run that should not move right from
// where it is gains still less by a move further right. So the range of skips is halved again and
// again.

#include "ot/sliced/partial.hpp"

#include <fmt/format.h>

#include "ot/core/error.hpp"
#include "ot/core/measure.hpp"
#include "sliced/line.hpp"

namespace ot {
namespace sliced {
namespace {

void settle(const Vector& sources, const Vector& targets, int first, int end, int least, int most,
            std::vector<int>& ranks) {
  if (first == end) return;
  if (least == most) {
    for (int i = first; i < end; ++i) ranks[i] = i + least;
    return;
  }
  const int skip = least + (most - least) / 2;
  // The change of cost if the sources from i to `split` move on too. Targets that coincide count as
  // a hair apart, in a second sum.
  int split = end;
  std::pair change{0.0, 0.0};
  for (int i = end - 1; i >= first; --i) {
    const double gap = targets[i + skip + 1] - targets[i + skip];
    const double pull = (targets[i + skip + 1] - sources[i]) + (targets[i + skip] - sources[i]);
    change.first += gap * pull;
    change.second += gap == 0 ? pull : 0;
    if (change < std::pair{0.0, 0.0}) {
      split = i;
      change = {};
    }
  }
  settle(sources, targets, first, split, least, skip, ranks);
  settle(sources, targets, split, end, skip + 1, most, ranks);
}

}  // namespace

std::vector<int> assign_sorted(const Vector& sources, const Vector& targets) {
  std::vector<int> ranks(sources.size());
  settle(sources, targets, 0, static_cast<int>(sources.size()), 0,
         static_cast<int>(targets.size() - sources.size()), ranks);
  return ranks;
}

}  // namespace sliced

PartialAssignment partial_assignment(const Vector& sources, const Vector& targets) {
  check_clouds(sources, targets, Cost::sqeuclidean);
  if (sources.size() > targets.size()) {
    throw InputError(
        fmt::format("there are {} sources for only {} targets", sources.size(), targets.size()));
  }
  sliced::Line from;
  sliced::Line to;
  from.assign(sources, {}, true);
  to.assign(targets, {}, true);
  const std::vector<int> ranks = sliced::assign_sorted(from.places, to.places);
  PartialAssignment result{0, ranks};
  for (Index i = 0; i < from.size(); ++i)
    result.targets[from.number(i)] = static_cast<int>(to.number(ranks[i]));
  result.cost =
      (sources - targets(result.targets)).squaredNorm() / static_cast<double>(from.size());
  return result;
}

}  // namespace ot
