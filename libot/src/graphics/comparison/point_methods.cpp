// The methods that move points, which are then spread on the grid.

#include "graphics/comparison/base.hpp"
#include "ot/discrete/exact.hpp"
#include "ot/discrete/line.hpp"
#include "ot/semidiscrete/matching.hpp"
#include "ot/sliced/sliced.hpp"

namespace ot::comparison {
namespace {

/// A line is a strip so thin that its cells lie in a row.
Domain domain_of(const Problem& problem, Index input) {
  const double margin = problem.on_line() ? 1e-4 : 0.5;
  return Domain::grid(problem.grids[input], Vector{{-margin, -0.5}},
                      Vector{{problem.rows - 1 + margin, problem.columns - 0.5}});
}

std::vector<Shipment> shipments_between(const Matrix& from, const Matrix& to) {
  std::vector<Shipment> moves(from.rows());
  for (Index i = 0; i < from.rows(); ++i) moves[i] = {from.row(i), to.row(i), 1.0 / from.rows()};
  return moves;
}

class OfPoints : public Base {
 protected:
  using Base::Base;

  /// Evenly spread ones for each input. On a line they have one coordinate.
  std::vector<Cloud> sample() {
    std::vector<Cloud> clouds;
    for (Index k = 0; k < problem.count(); ++k) {
      if (problem.on_line()) {
        const Vector places =
            transport_on_line(Vector::Ones(problem.options.points), problem.masses[k]).map;
        clouds.push_back({places});
        continue;
      }
      BlueNoise found = blue_noise(domain_of(problem, k), {problem.options.points,
                                                           6,
                                                           0.3,
                                                           problem.options.seed + k,
                                                           {problem.options.progress.stop}});
      holds(found.status);
      clouds.push_back({std::move(found.points)});
    }
    return clouds;
  }

  /// By a tent wide enough to hide the gaps between points.
  [[nodiscard]] Vector spread(const Matrix& points) const {
    double area = 0;
    for (const Vector& masses : problem.masses) area += 1 / masses.squaredNorm() / problem.count();
    const double each = area / static_cast<double>(points.rows());
    return problem.splat(points, {}, 2.2 * (problem.on_line() ? each : std::sqrt(each)));
  }

  [[nodiscard]] Matrix blend(const Vector& weights) const {
    Matrix sum = Matrix::Zero(tracks[0].rows(), 2);
    for (Index k = 0; k < weights.size(); ++k) sum += weights[k] * tracks[k];
    return sum;
  }

  std::vector<Matrix> tracks;  ///< Where each point is in each input.
};

/// Two grids have their own optimal plan, and on a line so have more. Otherwise points are matched,
/// each input's to the mean of the others', as `match_cells` matches cells.
class Exact final : public OfPoints {
 public:
  explicit Exact(Problem given) : OfPoints(std::move(given)) {
    const ExactOptions options{.progress = {problem.options.progress.stop}};
    const Transport found = exact(problem.grids[0], problem.grids[1], Cost::sqeuclidean, options);
    if (!holds(found.status)) return;
    first_pair_.cost = found.cost;
    for (const auto& [i, j, mass] : found.plan)
      first_pair_.moves.push_back({problem.place(i), problem.place(j), mass});
    if (problem.count() == 2 || problem.on_line()) return;
    for (Cloud& cloud : sample()) tracks.push_back(std::move(cloud.points));
    for (Index turn = 1; turn < 3 * problem.count() && status == Status::converged; ++turn) {
      Vector others = Vector::Ones(problem.count());
      others.tail(std::max<Index>(problem.count() - turn, 0)).setZero();
      others[turn % problem.count()] = 0;
      Matrix& own = tracks[turn % problem.count()];
      const Transport matching =
          exact(Cloud{blend(others / others.sum())}, Cloud{own}, Cost::sqeuclidean, options);
      const Matrix before = own;
      for (const PlanEntry& entry : matching.plan) own.row(entry.source) = before.row(entry.target);
      holds(matching.status);
    }
  }

  Coupling coupling() override { return first_pair_; }

 private:
  Vector solve(const Vector& weights) override {
    if (problem.on_line()) return barycenter_on_line(problem.masses, weights);
    if (problem.count() > 2) return spread(blend(weights));
    const std::vector<Shipment>& moves = first_pair_.moves;
    Cloud now{Matrix(moves.size(), 2), Vector(moves.size())};
    for (Index i = 0; i < std::ssize(moves); ++i) {
      now.points.row(i) = weights[0] * moves[i].from + weights[1] * moves[i].to;
      now.masses[i] = moves[i].mass;
    }
    // On the way, the two lattices beat against each other, which a wider tent hides.
    return problem.splat(now.points, now.masses, 1 + 3 * weights.prod());
  }

  Coupling first_pair_;
};

class Sliced final : public OfPoints {
 public:
  explicit Sliced(Problem given) : OfPoints(std::move(given)), clouds_(sample()) {}

  Coupling coupling() override {
    if (status != Status::converged) return {};
    const MovedPoints moved =
        sliced_match(clouds_[0], clouds_[1], {.directions = 200, .seed = problem.options.seed});
    return {scaled_sliced_cost(problem),
            shipments_between(in_plane(clouds_[0].points), in_plane(moved.points))};
  }

 private:
  static Matrix in_plane(const Matrix& points) {
    Matrix all = Matrix::Zero(points.rows(), 2);
    all.rightCols(points.cols()) = points;
    return all;
  }

  Vector solve(const Vector& weights) override {
    const auto iterations = static_cast<int>(std::lround(std::pow(30, problem.options.effort)));
    return spread(
        in_plane(sliced_barycenter(clouds_, weights,
                                   {.iterations = iterations, .seed = problem.options.seed})
                     .points));
  }

  std::vector<Cloud> clouds_;
};

class Cells final : public OfPoints {
 public:
  explicit Cells(Problem given) : OfPoints(std::move(given)) {
    for (Index k = 0; k < problem.count(); ++k) domains_.push_back(domain_of(problem, k));
    matching_ = match(problem.options.points,
                      static_cast<int>(std::lround(std::pow(7, problem.options.effort))) - 1);
    for (const Partition& side : matching_.sides) tracks.push_back(side.cells.centroids);
  }

  /// In the plane, with few enough cells to be seen.
  Coupling coupling() override {
    const CellMatching few =
        problem.on_line() ? matching_ : match(std::min(problem.options.points, 90), 8);
    if (status != Status::converged) return {};
    const Partition& first = few.sides[0];
    return {matching_.cost(),
            shipments_between(first.cells.centroids, few.sides[1].cells.centroids),
            power_cells(domains_[0], first.sites, first.weights)};
  }

 private:
  CellMatching match(int cells, int rounds) {
    CellMatching found = match_cells(
        domains_, {}, {cells, rounds, 0.02, problem.options.seed, {problem.options.progress.stop}});
    holds(found.status);
    return found;
  }

  Vector solve(const Vector& weights) override { return spread(blend(weights)); }

  std::vector<Domain> domains_;
  CellMatching matching_;
};

}  // namespace

std::unique_ptr<Interpolator> point_method(Technique technique, Problem problem) {
  if (technique == Technique::exact) return std::make_unique<Exact>(std::move(problem));
  if (technique == Technique::sliced) return std::make_unique<Sliced>(std::move(problem));
  return std::make_unique<Cells>(std::move(problem));
}

}  // namespace ot::comparison
