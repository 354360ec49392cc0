#pragma once

#include <span>
#include <vector>

#include "discrete/pricer.hpp"
#include "ot/discrete/exact.hpp"

namespace ot::discrete {

/// The few arcs for each source that the simplex tries between two pricings of all pairs.
class Candidates {
 public:
#pragma pack(push, 4)
  struct Entry {
    double cost;
    int target;  ///< As a node of the basis.
  };
#pragma pack(pop)

  /// `permanent` arcs are never dropped.
  Candidates(int sources, std::span<const Arc> permanent);

  /// Adds the listed arcs, and drops those whose reduced cost under `duals` exceeds `keep`.
  void update(const Shortlists& of_sources, const Shortlists& of_targets,
              std::span<const double> duals, double keep);

  std::span<const Entry> operator[](int source) const { return current_[source]; }

 private:
  struct Rows {
    std::vector<std::size_t> starts;
    std::vector<Entry> entries;

    std::span<const Entry> operator[](int source) const {
      return {entries.data() + starts[source], entries.data() + starts[source + 1]};
    }
    /// `for_each(visit)` must call visit(source, entry) for each arc.
    template <class ForEach>
    void assign(int sources, const ForEach& for_each);
  };

  int sources_;
  Rows permanent_;
  Rows current_;
  Rows previous_;
  Rows incoming_;
};

}  // namespace ot::discrete
