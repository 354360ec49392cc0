#pragma once

#include <cstdint>
#include <vector>

#include "discrete/basis.hpp"
#include "discrete/pricer.hpp"
#include "ot/discrete/exact.hpp"

namespace ot::discrete {

struct Shipment {
  int source;
  int target;
  Flow flow;
};

/// An optimal plan between two `Sites`, numbered by their places there.
struct Solution {
  Status status = Status::converged;
  std::vector<Shipment> shipments;
  std::vector<double> source_duals;
  std::vector<double> target_duals;
};

Solution solution_of(Basis& basis, int sources, int targets);

/// What is known before a solve. It changes the time taken and never the cost.
struct Start {
  std::vector<double> target_duals;  ///< An estimate, or empty.
  std::vector<Arc> arcs;             ///< Arcs that can carry all the mass, if such are known.
  double max_width = infinity;       ///< A bound on the scale of the costs that matter.
};

/// What the solves of one problem share.
struct Context {
  const MakePricer& make_pricer;
  const ExactOptions& options;
  Flow dust;  ///< This much flow may stay unplaced.
  std::int64_t iterations = 0;
};

enum class Accuracy {
  estimate,  ///< Stop once the duals are right to about the gaps between a site's arcs.
  exact,
};

/// The network simplex, with arcs generated on demand and duals held near an estimate.
///
/// Each site may keep its mass at a price just above its estimated dual, so the basis starts as a
/// forest of tiny trees where pivots are cheap and local. The prices then rise geometrically until
/// all mass has moved. One basis serves throughout, and between rises all pairs are priced.
///
/// "Sources" here are the sites whose arcs are scanned: pass the larger side, whichever it is.
/// Masses must be positive.
Solution solve_simplex(const Sites& sources, const Sites& targets, const Start& start,
                       Accuracy accuracy, Context& context, const Progress& progress);

}  // namespace ot::discrete
