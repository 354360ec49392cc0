#pragma once

#include <vector>

#include "ot/core/matrix.hpp"

namespace ot::semidiscrete {

/// Links with conductances, each listed from both ends. (L x)ᵢ = Σ conductance × (xᵢ − xⱼ).
struct Laplacian {
  struct Link {
    int to;
    float conductance;
  };
  std::vector<int> starts{0};
  std::vector<Link> links;

  [[nodiscard]] int size() const { return static_cast<int>(starts.size()) - 1; }
};

/// Solves L x = b until no residual is more than `allowed`, by conjugate gradients on an
/// aggregation multigrid. The work is linear in the links, and the result is the same at any thread
/// count. The nodes that have links must be connected, and only they count: their b sums to zero.
Vector solve(Laplacian matrix, const Vector& b, const Vector& allowed);

}  // namespace ot::semidiscrete
