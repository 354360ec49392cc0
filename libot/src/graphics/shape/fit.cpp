// The weights descend on the loss at the best pose, so the pose adds nothing to their gradient. The
// loss has many minima in the pose and the region, so those start from many guesses on a coarse
// grid.

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "entropic/descent.hpp"
#include "graphics/shape/budget.hpp"
#include "graphics/shape/comparison.hpp"
#include "graphics/shape/family.hpp"
#include "graphics/shape/gaps.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace {

using namespace shape;
using Freedom = ShapeFamily::Freedom;

constexpr double coarse_tolerance = 0.02;
constexpr double fine_tolerance = 0.002;

struct Candidate {
  Vector weights;
  Overlay overlay;
  Region region;
  bool moves = true;
  Comparison::Value value{};
  double prior = 1;  ///< Lower for a region that is likelier in itself.

  void set_region(Region guess, const Gaps& gaps) {
    region = std::move(guess);
    prior = (region.mask ? 1.3 : 1) * gaps.implausibility(region);
  }

  /// Hiding more of the model makes any fit easier, so it has a price.
  [[nodiscard]] double score() const {
    const double hidden = -std::log(std::clamp(value.observed, 1e-9, 1.0));
    return (value.loss + 0.002) * (1 + 0.3 * hidden) * (moves ? 1 : 0.75) * prior;
  }
};

struct Moments {
  Point centre;
  double radius;
};

using Lumps = std::vector<std::pair<Point, double>>;

template <class Values>
Lumps lumps_of(const Lattice& lattice, const Values& values) {
  Lumps lumps;
  const double faint = 1e-3 * values.maxCoeff();
  lattice.for_each([&](const Cell& cell, Index at) {
    if (values[at] > faint) lumps.emplace_back(lattice.centre(cell), values[at]);
  });
  return lumps;
}

/// Of the first lumps, which hold `share` of the mass.
Moments moments_of(const Lumps& lumps, double share) {
  double wanted = 0;
  for (const auto& lump : lumps) wanted += share * lump.second;
  Point sum = Point::Zero();
  double squares = 0;
  double total = 0;
  for (const auto& [place, mass] : lumps) {
    if (total >= wanted) break;
    const Point offset = place - lumps[0].first;
    sum += mass * offset;
    squares += mass * offset.squaredNorm();
    total += mass;
  }
  return {lumps[0].first + sum / total, std::sqrt(squares / total - (sum / total).squaredNorm())};
}

Pose matching(const Moments& model, const Moments& scan) {
  const double scale = scan.radius / model.radius;
  return {scale, scan.centre - scale * model.centre};
}

Voxels scan_of(const Shape& damaged, const std::optional<Region>& region) {
  const Lattice lattice = damaged.lattice(working_cells);
  Voxels scan = damaged.voxelize(lattice);
  // A shape that was cut already must not fade twice along the edge.
  if (region)
    scan.values =
        scan.values.min(region->coverage(lattice).values * std::max(1.0F, scan.values.maxCoeff()));
  if (!(scan.values.maxCoeff() > 0.1F))
    throw InputError("nothing of the damaged shape is in the observed region");
  return scan;
}

void check_near(const Box& family, const Box& scan) {
  const double ratio = family.diagonal().norm() / scan.diagonal().norm();
  if (!family.intersects(scan) || !(ratio > 0.25 && ratio < 20))
    throw InputError("the damaged shape is not where the database is, or not of its size");
}

/// Fits on one level, to one scan.
class Stage {
 public:
  Stage(Level& level, const Voxels& scan, double scale)
      : level_(level), scan_(scan, scale * level.lattice.step, level.blur) {}

  [[nodiscard]] Comparison comparison(const Region& region, Loss loss = Loss::kl) const {
    return {scan_, region, level_.lattice, loss};
  }

  Barycenter solve(const Vector& weights, const Progress& progress) {
    return level_.solver.solve(weights, {.tolerance = 2e-3, .progress = {progress.stop}});
  }

  void align(Candidate& candidate, const Vector& model, int steps) const {
    candidate.value =
        comparison(candidate.region).align(model, candidate.overlay, candidate.moves, steps);
  }

  Status descend(Candidate& candidate, double tolerance, const Progress& progress) {
    Comparison compare = comparison(candidate.region);
    candidate.value.loss = HUGE_VAL;
    const auto loss = [&](int, const Vector& model) {
      Overlay overlay = candidate.overlay;
      const Comparison::Value value = compare.align(model, overlay, candidate.moves, 8);
      if (value.loss < candidate.value.loss) {
        candidate.value = value;
        candidate.overlay = overlay;
      }
      return compare.with_gradient(model, overlay);
    };
    Coordinates found = coordinates({&level_.solver, 1}, loss, candidate.weights,
                                    {.tolerance = tolerance, .progress = progress});
    if (found.status == Status::converged) candidate.weights = std::move(found.weights);
    return found.status;
  }

  /// The one member that fits best, from the overlay of `start`.
  [[nodiscard]] Candidate nearest(const Candidate& start) const {
    const auto count = std::ssize(level_.masses);
    std::vector<Candidate> all(count, start);
    parallel_for(static_cast<int>(count), 1, [&](int s) {
      all[s].weights = Vector::Unit(count, s);
      all[s].overlay.softness = 1.1;
      align(all[s], level_.masses[s], 12);
    });
    return std::ranges::min(all, {}, &Candidate::score);
  }

  /// Tries the region that the model suggests, and tells whether it was better.
  bool revise_region(Candidate& candidate, const Vector& model, const Gaps& gaps) const {
    const Voxels posed{candidate.overlay.pose(level_.lattice), model.cast<float>()};
    std::array revised{candidate, candidate};
    parallel_for(2, 1, [&](int k) {
      revised[k].set_region(k == 0 ? gaps.explain(posed) : gaps.trace(posed), gaps);
      align(revised[k], model, 8);
    });
    // A region of any form can excuse any part, so it counts only where the rest fits closely.
    const bool traced = revised[1].value.loss < 0.03 && revised[1].score() < revised[0].score();
    const Candidate& best = revised[traced ? 1 : 0];
    if (!(best.score() < 0.97 * candidate.score())) return false;
    candidate = best;
    return true;
  }

 private:
  Level& level_;
  SoftScan scan_;
};

ShapeFit to_fit(const Candidate& candidate) {
  return {Status::converged, candidate.weights, candidate.overlay.pose, candidate.region,
          candidate.value.loss};
}

void keep_best(std::vector<Candidate>& candidates, std::size_t count) {
  std::ranges::stable_sort(candidates, {}, &Candidate::score);
  std::vector<Candidate> kept;
  for (const Candidate& next : candidates) {
    // Starts that have come to one place have one loss.
    const auto same = [&](const Candidate& old) {
      return old.moves == next.moves && std::abs(old.score() / next.score() - 1) < 0.01;
    };
    if (kept.size() < count && std::ranges::none_of(kept, same)) kept.push_back(next);
  }
  candidates = std::move(kept);
}

class Search {
 public:
  Search(ShapeFamily::State& family, const Shape& damaged, const FitOptions& options)
      : family_(family), options_(options), scan_(scan_of(damaged, options.region)) {
    if (!options.region) gaps_.emplace(scan_, damaged);
    if (options.pose) check_near((*options.pose)(family.bounds), scan_.bounds(0.02F));
    on_family_grid_ = damaged.grid() != nullptr && *damaged.grid() == family.shared_grid;
  }

  ShapeFit run() {
    const Progress& progress = options_.progress;
    Level& coarse = family_.coarse();
    const Barycenter mean =
        coarse.solver.solve({}, {.tolerance = 1e-2, .progress = {progress.stop}});
    if (mean.status != Status::converged) return {mean.status};
    const Lumps lumps = lumps_of(coarse.lattice, mean.masses);
    const Moments scan = moments_of(lumps_of(scan_.lattice, scan_.values), 1);
    Stage first(
        coarse, scan_,
        options_.pose ? options_.pose->scale : 1.2 * matching(moments_of(lumps, 1), scan).scale);

    std::vector<Candidate> found = guesses(lumps, scan);
    for (const auto& [steps, count] : {std::pair{1, 12}, {8, 3}}) {
      parallel_for(static_cast<int>(found.size()), 1,
                   [&, steps = steps](int k) { first.align(found[k], mean.masses, steps); });
      keep_best(found, count);
    }
    if (on_family_grid_ && !options_.pose) found.push_back(still(Pose{}));
    if (!options_.pose && gaps_)
      found.push_back(uncut(first, mean.masses, matching(moments_of(lumps, 1), scan)));
    if (options_.preview) options_.preview(to_fit(found[0]));
    // The mean of unlike shapes is like none of them, so one search starts from the nearest.
    if (coarse.masses.size() > 1) found.push_back(first.nearest(found[0]));

    Status status = settle_all(first, found, coarse_tolerance, progress.part(0, 0.4));
    if (status != Status::converged) return {status};
    if (options_.preview) options_.preview(to_fit(found[0]));

    // Coarse cells favour a pose that is free, so one that is not gets a second chance.
    const auto rival = std::ranges::find(found.begin() + 1, found.end(), false, &Candidate::moves);
    const bool keeps_rival = rival != found.end() && rival->score() < 3 * found[0].score();
    if (keeps_rival) std::iter_swap(found.begin() + 1, rival);
    found.resize(keeps_rival ? 2 : 1);
    Stage last(family_.preview(), scan_, found[0].overlay.pose.scale);
    status = settle_all(last, found, fine_tolerance, progress.part(0.4, 0.8));
    // With a known pose and a close fit, it is only the size of the cells that limits the weights.
    if (status == Status::converged && !found[0].moves && found[0].value.loss < 0.003 &&
        family_.preview().lattice != family_.fine) {
      Level close = family_.make_level(working_cells);
      status = Stage(close, scan_, found[0].overlay.pose.scale)
                   .descend(found[0], fine_tolerance, progress.part(0.8, 1));
    }
    return status == Status::converged ? to_fit(found[0]) : ShapeFit{status};
  }

 private:
  [[nodiscard]] Candidate still(const Pose& pose) const {
    const auto count = std::ssize(family_.members);
    return {Vector::Constant(count, 1.0 / static_cast<double>(count)),
            {pose},
            options_.region.value_or(Region{}),
            false,
            {HUGE_VAL, 1}};
  }

  /// A bite out of a shape leaves no flat face, but hardly moves the shape either.
  Candidate uncut(const Stage& stage, const Vector& model, const Pose& pose) const {
    Candidate candidate = still(pose);
    candidate.moves = true;
    stage.align(candidate, model, 8);
    return candidate;
  }

  /// For each side that the scan may lack, the poses that match its moments to those of the model
  /// cut there by several amounts.
  [[nodiscard]] std::vector<Candidate> guesses(Lumps model, const Moments& scan) const {
    if (options_.pose) return {still(*options_.pose)};
    std::vector<Candidate> all;
    const auto add = [&](const Region& region, double share) {
      all.push_back(still(matching(moments_of(model, share), scan)));
      if (gaps_) all.back().set_region(region, *gaps_);
      all.back().moves = true;
    };
    const auto add_side = [&](const Region& region, const Point& side) {
      std::ranges::sort(model, {}, [&](const auto& lump) { return lump.first.dot(side); });
      for (const double share : {0.85, 0.7, 0.5}) add(region, share);
    };
    add(options_.region.value_or(Region{}), 1);
    if (gaps_) {
      for (const Cut& plane : gaps_->planes()) add_side({{plane}}, plane.normal);
      return all;
    }
    const Lattice around = Lattice::around(scan_.lattice.bounds(), scan.radius / 4, 3);
    const Eigen::ArrayXf missing = 1 - options_.region->coverage(around).values;
    if (missing.maxCoeff() > 0)
      add_side(*options_.region, moments_of(lumps_of(around, missing), 1).centre - scan.centre);
    for (int k = 0; k < 6; ++k) add_side(*options_.region, (k % 2 * 2 - 1) * Point::Unit(k / 2));
    return all;
  }

  /// Descends on the weights, in turn with the region if that is to be found.
  Status settle(Stage& stage, Candidate& candidate, double tolerance, const Progress& progress) {
    for (int round = 0; round < 3; ++round) {
      if (gaps_) {
        const Barycenter model = stage.solve(candidate.weights, progress);
        if (model.status != Status::converged) return model.status;
        stage.align(candidate, model.masses, 4);
        if (!stage.revise_region(candidate, model.masses, *gaps_) && round > 0) break;
      }
      const Status status =
          stage.descend(candidate, tolerance,
                        progress.part(1 - std::pow(0.3, round), 1 - std::pow(0.3, round + 1)));
      if (status != Status::converged || !gaps_) return status;
    }
    return Status::converged;
  }

  /// Leaves the best first.
  Status settle_all(Stage& stage, std::vector<Candidate>& all, double tolerance,
                    const Progress& progress) {
    const std::vector<Progress> shares = progress.split(all.size());
    for (std::size_t k = 0; k < all.size(); ++k) {
      const Status status = settle(stage, all[k], tolerance, shares[k]);
      if (status != Status::converged) return status;
    }
    std::ranges::stable_sort(all, {}, &Candidate::score);
    return Status::converged;
  }

  ShapeFamily::State& family_;
  const FitOptions& options_;
  Voxels scan_;
  std::optional<Gaps> gaps_;
  bool on_family_grid_;
};

}  // namespace

ShapeFit ShapeFamily::fit(const Shape& damaged, const FitOptions& options) {
  return Search(*state_, damaged, options).run();
}

ShapeFit ShapeFamily::refit(const Shape& damaged, const ShapeFit& start, Freedom freedom,
                            const Progress& progress) {
  Candidate candidate{normalized_masses(start.weights, std::ssize(state_->members), "weights"),
                      {start.pose},
                      start.region,
                      freedom.pose};
  const Voxels scan = scan_of(damaged, start.region);
  check_near(start.pose(state_->bounds), scan.bounds(0.02F));
  Stage stage(freedom.weights ? state_->preview() : state_->coarse(), scan, start.pose.scale);
  if (freedom.weights) {
    const Status status = stage.descend(candidate, fine_tolerance, progress);
    return status == Status::converged ? to_fit(candidate) : ShapeFit{status};
  }
  const Barycenter model = stage.solve(candidate.weights, progress);
  if (model.status != Status::converged) return {model.status};
  stage.align(candidate, model.masses, 12);
  return to_fit(candidate);
}

ShapeFit ShapeFamily::fit_linear(const Shape& damaged, const ShapeFit& start, Freedom freedom) {
  Level& level = freedom.weights ? state_->preview() : state_->coarse();
  const Stage stage(level, scan_of(damaged, start.region), start.pose.scale);
  Comparison compare = stage.comparison(start.region, Loss::l2);
  Candidate best{start.weights, {start.pose, 1.1}, start.region, freedom.pose, {HUGE_VAL, 1}};
  const auto objective = [&](const Vector& weights) {
    Vector model = Vector::Zero(level.lattice.count());
    for (Index s = 0; s < weights.size(); ++s) model += weights[s] * level.masses[s];
    Overlay overlay = best.overlay;
    const Comparison::Value value = compare.align(model, overlay, freedom.pose, 4);
    if (value.loss < best.value.loss)
      std::tie(best.value, best.overlay) = std::pair{value, overlay};
    const Closeness closeness = compare.with_gradient(model, overlay);
    Vector gradient = Vector::NullaryExpr(
        weights.size(), [&](Index s) { return level.masses[s].dot(closeness.gradient); });
    gradient.array() -= gradient.mean();
    return entropic::Evaluation{closeness.loss, gradient};
  };
  if (freedom.weights) {
    entropic::SimplexDescent().minimize(objective, best.weights, 0.01);
  } else {
    objective(best.weights);
  }
  return to_fit(best);
}

ShapeFit ShapeFamily::fit_nearest(const Shape& damaged, const ShapeFit& start, bool moves) {
  const Stage stage(state_->preview(), scan_of(damaged, start.region), start.pose.scale);
  return to_fit(stage.nearest({{}, {start.pose}, start.region, moves}));
}

}  // namespace ot
