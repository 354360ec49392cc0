#pragma once

#include "entropic/barycenters.hpp"
#include "ot/dictionary/dictionary.hpp"

namespace ot::dictionary {

/// The mean loss over the inputs. It means nothing unless the status is `converged`.
struct Slope {
  Status status = Status::converged;
  double loss = 0;
  Dictionary gradient;  ///< By the masses and the weights.
  Matrix reconstructions;
};

/// Keeps a solver for each input.
class Objective {
 public:
  Objective(const Support& support, const Matrix& inputs, const DictionaryOptions& options);

  /// Completes `start`: atoms that are inputs far from each other, and weights that favour near
  /// ones.
  [[nodiscard]] Dictionary first_guess(const Dictionary& start, int atoms) const;

  Slope evaluate(const Dictionary& dictionary, const std::stop_token& stop);

  /// Makes later evaluations more exact, and dearer.
  void sharpen() {
    tolerance_ = std::max(tolerance_ / 4, 1e-5);
    adjoint_iterations_ = std::min(3 * adjoint_iterations_, 300);
  }

 private:
  /// Squared transport distances, on a coarse level, from a histogram to each input.
  [[nodiscard]] Vector distances(const Vector& from) const;

  Matrix inputs_;
  Loss loss_;
  double rho_;
  bool by_atoms_;
  double tolerance_ = 2e-3;  ///< Of the barycenters. It falls as they come closer to the inputs.
  int adjoint_iterations_ = 12;   ///< Each gradient goes on from the last, so its errors fade.
  entropic::Barycenters shared_;  ///< Only for its ladder.
  std::vector<entropic::Barycenters> solvers_;
};

}  // namespace ot::dictionary
