#pragma once

// Wasserstein dictionary learning: a few atoms whose barycenters give back many histograms.

#include <memory>

#include "ot/entropic/coordinates.hpp"

namespace ot {

struct Dictionary {
  Matrix atoms;    ///< One a row. Each sums to 1.
  Matrix weights;  ///< A row for each input, which sums to 1.
};

struct DictionaryOptions {
  int atoms = 4;
  Loss loss = Loss::l2;
  double rho = std::numeric_limits<double>::infinity();  ///< As for barycenters.
  /// Atoms to start from, and perhaps weights. By default the atoms start as the inputs that are
  /// furthest from each other.
  Dictionary start;
  /// If not, only the weights are found: the inputs are coded on the atoms of `start`.
  bool learns_atoms = true;
  /// It stops once ten steps have lowered the loss by less than this share, or no step lowers it.
  double tolerance = 0.01;
  int max_steps = 2000;
};

/// Descends on atoms and weights at once, by L-BFGS. Each input's barycenter and its gradient start
/// from the last step's. The loss is not convex, so the minimum is a local one. The result is the
/// same at any thread count. Bad input throws InputError.
class DictionaryLearner {
 public:
  /// `inputs` has one a row, and each is scaled to sum to 1.
  DictionaryLearner(const Support& support, const Matrix& inputs,
                    const DictionaryOptions& options = {});
  DictionaryLearner(DictionaryLearner&&) noexcept;
  DictionaryLearner& operator=(DictionaryLearner&&) noexcept;
  ~DictionaryLearner();

  /// About the bytes that one takes.
  static double memory(Index inputs, Index cells, int atoms);

  /// Learns until it stops, and calls `on_step` after each step. After a cancel it can run again,
  /// and goes on from the last whole step.
  [[nodiscard]] Status run(const Progress& progress = {},
                           const std::function<void()>& on_step = {});

  // These are those of the last step. The first only evaluates the start.

  [[nodiscard]] const Dictionary& dictionary() const;
  [[nodiscard]] const Matrix& reconstructions() const;
  /// The mean over the inputs, after each step so far.
  [[nodiscard]] const std::vector<double>& losses() const;

 private:
  class Descent;
  std::unique_ptr<Descent> descent_;
};

/// In decibels, over all the rows, with the inputs' largest value as the peak.
double psnr(const Matrix& inputs, const Matrix& reconstructions);

}  // namespace ot
