// Newton's method on Kantorovich's concave function of the heights, whose gradient is the cells'
// excess of mass and whose Hessian is a Laplacian of their facets.
//
// The usual damping never lets a cell empty, and then the worst cell sets the length of every step.
// Here the cells that a step empties are brought back, and the two together only have to raise the
// function.

#include "semidiscrete/newton.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "semidiscrete/laplacian.hpp"

namespace ot::semidiscrete {
namespace {

class Newton {
 public:
  Newton(Diagram& diagram, const Vector& targets) : diagram_(diagram), targets_(targets) {}

  Outcome run(const Goal& goal) {
    diagram_.update();
    revive(goal.progress);
    double first_error = 0;
    for (int steps = 0;; ++steps) {
      const State now = state();
      if (now.worst <= goal.tolerance) return {Status::converged, now.worst, steps};
      if (goal.progress.cancelled()) return {Status::cancelled, now.worst, steps};
      first_error = std::max(first_error, now.worst);
      goal.progress.report(
          std::log(first_error / now.worst) / std::log(first_error / goal.tolerance),
          "Balancing the cells");
      if (steps == goal.max_steps || !step(now, goal)) {
        return {goal.progress.cancelled() ? Status::cancelled : Status::iteration_limit, now.worst,
                steps};
      }
    }
  }

 private:
  struct State {
    long double value = 0;
    double worst = 0;
    double typical = 0;
    int empty = 0;
  };

  [[nodiscard]] bool is_empty(int site) const {
    return diagram_[site].mass < 1e-7 * targets_[site];
  }

  [[nodiscard]] State state() const {
    State now;
    for (int i = 0; i < diagram_.size(); ++i) {
      const Diagram::Cell& cell = diagram_[i];
      const double excess = cell.mass - targets_[i];
      now.value +=
          excess * diagram_.heights[i] - 2 * cell.mass * diagram_.sites[i].dot(cell.centroid);
      now.worst = std::max(now.worst, std::abs(excess) / targets_[i]);
      now.typical += excess * excess / targets_[i];
      now.empty += is_empty(i) ? 1 : 0;
    }
    now.typical = std::sqrt(now.typical);
    return now;
  }

  /// Lowers each empty site until its cell would reach the centroid of another, its host. A host
  /// and its guests then part the host's cell as their sites would part the space around them.
  void revive(const Progress& progress) {
    for (int round = 0; round < 40 && !progress.cancelled(); ++round) {
      std::vector<int> empty;
      std::vector<int> full;
      for (int i = 0; i < diagram_.size(); ++i) (is_empty(i) ? empty : full).push_back(i);
      if (empty.empty() || full.empty()) return;
      std::vector<Point> centroids;
      std::vector<double> levels;
      for (const int i : full) {
        centroids.push_back(diagram_[i].centroid);
        levels.push_back(2 * centroids.back().dot(diagram_.sites[i]) - diagram_.heights[i]);
      }
      SiteTree tree;
      tree.build(centroids, levels, diagram_.region().dimension());
      std::vector<int> hosts;
      // How far a host's guests are from its site, in widths of its cell.
      std::vector<double> reaches(diagram_.size(), 0);
      for (const int i : empty) {
        const auto [found, value] = tree.owner(diagram_.sites[i]);
        const int host = hosts.emplace_back(full[found]);
        const Point way = diagram_.sites[i] - diagram_.sites[host];
        const double variance = std::max(way.dot(diagram_[host].covariance * way), 1e-60);
        reaches[host] = std::max(reaches[host], way.squaredNorm() / std::sqrt(variance));
        diagram_.heights[i] = -value;
      }
      std::vector<char> changed(diagram_.size(), 0);
      for (std::size_t k = 0; k < empty.size(); ++k) {
        diagram_.heights[empty[k]] +=
            (diagram_.sites[empty[k]] - diagram_.sites[hosts[k]]).squaredNorm() /
            (reaches[hosts[k]] * (1 + round % 8));
        changed[empty[k]] = 1;
      }
      diagram_.update(changed);
      changed.assign(changed.size(), 0);
      for (std::size_t k = 0; k < empty.size(); ++k) {
        changed[hosts[k]] = 1;
        for (const Diagram::Facet& facet : diagram_.facets(empty[k])) changed[facet.site] = 1;
      }
      diagram_.update(changed);
    }
  }

  /// Facets off the support conduct a little, which links the pieces of the support. A cell that is
  /// far too small grows faster than its facets say.
  [[nodiscard]] Laplacian hessian() const {
    const int size = diagram_.size();
    const Region& region = diagram_.region();
    const double power = 1.0 / region.dimension();
    const double least = floor_ * std::pow(size, power) / region.spread;
    std::vector<double> boosts(size, 1);
    for (int i = 0; i < size; ++i) {
      const double want = targets_[i] / std::max(diagram_[i].mass, 1e-7 * targets_[i]);
      if (want > 1.2 && !is_empty(i)) boosts[i] = power * (want - 1) / (std::pow(want, power) - 1);
    }
    Laplacian matrix;
    matrix.starts.assign(size + 2, 0);
    const auto for_links = [&](const auto& visit) {
      for (int i = 0; i < size; ++i) {
        for (const Diagram::Facet& facet : diagram_.facets(i)) {
          if (facet.site > i) visit(i, facet.site, facet.mass);
        }
      }
    };
    for_links([&](int i, int j, double) { ++matrix.starts[i + 2], ++matrix.starts[j + 2]; });
    std::partial_sum(matrix.starts.begin(), matrix.starts.end(), matrix.starts.begin());
    matrix.links.resize(matrix.starts.back());
    for_links([&](int i, int j, double mass) {
      const auto conductance = static_cast<float>(
          (mass + least * std::min(targets_[i], targets_[j])) * std::max(boosts[i], boosts[j]) /
          (2 * (diagram_.sites[i] - diagram_.sites[j]).norm()));
      matrix.links[matrix.starts[i + 1]++] = {j, conductance};
      matrix.links[matrix.starts[j + 1]++] = {i, conductance};
    });
    matrix.starts.pop_back();
    return matrix;
  }

  bool step(const State& before, const Goal& goal) {
    Laplacian matrix = hessian();
    Vector excess(diagram_.size());
    Vector shares(diagram_.size());
    for (int i = 0; i < diagram_.size(); ++i) {
      const bool linked = matrix.starts[i + 1] > matrix.starts[i] && !is_empty(i);
      excess[i] = linked ? diagram_[i].mass - targets_[i] : 0;
      shares[i] = linked ? targets_[i] : 0;
    }
    excess -= excess.sum() / std::max(shares.sum(), 1e-300) * shares;
    // No closer than the step will be right, or than the goal needs, but small cells must grow.
    const double accuracy =
        std::max(std::min(0.3 * before.typical, 0.1) * before.typical, 0.3 * goal.tolerance);
    const Vector way = solve(std::move(matrix), excess, std::min(accuracy, 0.3) * targets_);
    const double slope = way.dot(excess);

    Eigen::Map<Vector> heights(diagram_.heights.data(), diagram_.size());
    const Vector start = heights;
    const double tried =
        std::min({1.0, 4 * promise_ / slope, 1 / (way.maxCoeff() - way.minCoeff())});
    double length = tried;
    for (int tries = 0; tries < 40 && !goal.progress.cancelled(); ++tries) {
      heights = start + length * way;
      diagram_.update();
      const State after = state();
      const double gain = static_cast<double>(after.value - before.value) / (length * slope);
      // Near the end the gain is lost in rounding.
      bool better = length * slope > 1e-14 ? gain > 0.2 : after.typical < before.typical;
      if (better && after.empty > 0) {
        revive(goal.progress);
        better = state().value - before.value > 0.1 * (after.value - before.value);
      }
      if (better) {
        promise_ = length * slope;
        floor_ = std::clamp(floor_ * (length < tried ? 4 : length < 1 ? 1 : 0.1), 1e-12, 1e-2);
        return true;
      }
      length *= gain < 0 ? std::max(0.5 / (1 - gain), 0.2) : 0.5;
    }
    heights = start;
    diagram_.update();
    return false;
  }

  Diagram& diagram_;
  const Vector& targets_;
  double promise_ = HUGE_VAL;  ///< The last step's rise, to first order. The next aims at no more
                               ///< than four times that.
  double floor_ = 1e-3;        ///< The least that a facet conducts, as a share of the usual.
};

}  // namespace

Outcome balance(Diagram& diagram, const Vector& targets, const Goal& goal) {
  return Newton(diagram, targets).run(goal);
}

}  // namespace ot::semidiscrete
