#include "discrete/candidates.hpp"

#include <numeric>
#include <utility>

namespace ot::discrete {

template <class ForEach>
void Candidates::Rows::assign(int sources, const ForEach& for_each) {
  starts.assign(sources + 2, 0);
  for_each([&](int source, Entry) { ++starts[source + 2]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  entries.resize(starts.back());
  for_each([&](int source, Entry entry) { entries[starts[source + 1]++] = entry; });
}

Candidates::Candidates(int sources, std::span<const Arc> permanent) : sources_(sources) {
  permanent_.assign(sources, [&](const auto& visit) {
    for (const Arc& arc : permanent) visit(arc.source, Entry{arc.cost, sources + arc.target});
  });
  current_.starts.assign(sources + 1, 0);
  previous_.starts.assign(sources + 1, 0);
}

void Candidates::update(const Shortlists& of_sources, const Shortlists& of_targets,
                        std::span<const double> duals, double keep) {
  incoming_.assign(sources_, [&](const auto& visit) {
    for (int j = 0; j < of_targets.nodes(); ++j) {
      for (const auto& arc : of_targets[j]) visit(arc.other, Entry{arc.cost, sources_ + j});
    }
  });
  std::swap(current_, previous_);
  std::vector<Entry>& entries = current_.entries;
  std::vector<int> last_source(duals.size(), -1);
  std::size_t size = 0;
  for (int i = 0; i < sources_; ++i) {
    const std::size_t most = size + of_sources[i].size() + incoming_[i].size() +
                             permanent_[i].size() + previous_[i].size();
    if (entries.size() < most) entries.resize(most + most / 8);
    // Whether an arc is new is unpredictable, so it is written either way and counted if it is.
    const auto add = [&](Entry entry, bool wanted) {
      entries[size] = entry;
      size += static_cast<int>(wanted) & static_cast<int>(last_source[entry.target] != i);
      last_source[entry.target] = i;
    };
    for (const auto& arc : of_sources[i]) add({arc.cost, sources_ + arc.other}, true);
    for (const Entry entry : incoming_[i]) add(entry, true);
    for (const Entry entry : permanent_[i]) add(entry, true);
    for (const Entry entry : previous_[i]) {
      add(entry, entry.cost - duals[i] - duals[entry.target] <= keep);
    }
    current_.starts[i + 1] = size;
  }
}

}  // namespace ot::discrete
