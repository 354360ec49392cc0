#pragma once

#include "entropic/kernel.hpp"
#include "entropic/relaxation.hpp"
#include "ot/entropic/barycenter.hpp"

namespace ot::entropic {

/// One histogram on one level. Its plan is diag(exp f) K diag(exp g), with the barycenter as
/// target.
struct Atom {
  Buffer log_masses;
  Buffer f;
  Iterate g;
  Buffer sums;      ///< Kᵀ applied to f.
  Buffer estimate;  ///< What the level above last suggested for g.
  Iterate adjoint;  ///< The last gradient's solution, to start the next.
};

/// The barycenter's problem on one level of a ladder.
struct Level {
  std::unique_ptr<Kernel> kernel;
  Precision precision = Precision::single;
  std::vector<Atom> atoms;
  Buffer logs;     ///< Of the barycenter.
  Iterate debias;  ///< The scaling of its plan to itself. Empty unless it is debiased.
  Iterate debias_adjoint;
  double slack = 0;  ///< ε / (ρ + ε): the share of each step that an unbalanced plan leaves out.

  [[nodiscard]] bool debiased() const { return !debias.value.empty(); }

  /// Calls body(s) for each of `active`: side by side if one would be too small to share out.
  template <class Body>
  void for_atoms(const std::vector<int>& active, const Body& body) const {
    const int count = static_cast<int>(active.size());
    const Index cells = atoms[0].log_masses.size();
    parallel_for(count, cells > 300 && cells < 100'000 ? 1 : count,
                 [&](int k) { body(active[k]); });
  }
};

/// exp(logs), scaled to sum to 1. Returns the sum that it had.
double normalize(const Buffer& logs, Buffer& masses);

/// `BarycenterSolver`, with access to the coarse levels.
class Barycenters {
 public:
  /// The device must have room for `room_for` histograms in all, if those are more.
  Barycenters(const Support& support, const std::vector<Vector>& histograms, Index room_for = 0);
  /// On the support of `other`.
  Barycenters(const Barycenters& other, const std::vector<Vector>& histograms);

  /// Solves on the levels down to `last`. With `all_atoms`, those of weight 0 are solved too, as a
  /// gradient needs.
  Barycenter solve(const Vector& weights, const BarycenterOptions& options, int last,
                   bool all_atoms);

  /// On the level of the last solve. It stops once the gradient by the weights has settled to
  /// `options.tolerance` of its size plus `floor`, or after `patience` iterations if that is
  /// positive.
  BarycenterGradient gradient(const Vector& by_masses, const BarycenterOptions& options,
                              double floor, bool by_histograms, int patience = 0);

  /// As many as before. The next solve still starts from the last.
  void change_histograms(const std::vector<Vector>& histograms) {
    set_histograms(histograms, cells(0));
  }

  [[nodiscard]] const Ladder& ladder() const { return *ladder_; }
  [[nodiscard]] Index cells(int level) const { return levels_[level].atoms[0].log_masses.size(); }

 private:
  void set_histograms(const std::vector<Vector>& histograms, Index cells);
  void start_level(int index, bool debiased);
  template <class Cells>
  typename Cells::Value mean_sums(const Level& level, Cells& cells) const;
  Residual step(Level& level, double share);

  Device device_;
  std::shared_ptr<const Ladder> ladder_;
  std::vector<Level> levels_;
  Vector weights_;
  std::vector<int> active_;
  double rho_ = 0;
  int solved_level_ = -1;
  std::int64_t level_iterations_ = 0;  ///< Of the last solve, on that level.
};

}  // namespace ot::entropic
