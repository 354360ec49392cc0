#pragma once

// Losses between a barycenter p and a target q, with their gradients by p.

#include "entropic/descent.hpp"
#include "entropic/kernel.hpp"
#include "ot/entropic/coordinates.hpp"

namespace ot::entropic {

/// The evaluation means nothing unless the status is `converged`.
struct Pulled {
  Status status;
  Evaluation evaluation;
};

/// Any but the Wasserstein loss. `scale` is the share of the finest level's cells that they have.
Evaluation pointwise(Loss loss, const Field& p, const Field& q, double scale = 1);

Pulled divergence(const Ladder& ladder, int level, const Field& p, const Field& q, double tolerance,
                  const std::stop_token& stop);

}  // namespace ot::entropic
