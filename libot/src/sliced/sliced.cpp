#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include "core/parallel.hpp"
#include "core/sampling.hpp"
#include "ot/core/error.hpp"
#include "sliced/line.hpp"
#include "sliced/slices.hpp"

namespace ot {
namespace {

using namespace sliced;

struct Room {
  Line source;
  Line target;
  Vector goals;
};
using Rooms = tbb::enumerable_thread_specific<Room>;

/// A column for each direction.
void project(const Eigen::MatrixXd& places, const MatrixView& directions, Eigen::MatrixXd& out) {
  constexpr Index block = 2048;
  out.resize(places.rows(), directions.rows());
  parallel_for(static_cast<int>((places.rows() + block - 1) / block), 4, [&](int k) {
    const Index rows = std::min(block, places.rows() - k * block);
    const auto some = places.middleRows(k * block, rows);
    if (places.cols() > 4) {
      out.middleRows(k * block, rows).noalias() = some * directions.transpose();
      return;
    }
    for (Index j = 0; j < directions.rows(); ++j) {
      auto column = out.col(j).segment(k * block, rows);
      column = directions(j, 0) * some.col(0);
      for (Index axis = 1; axis < some.cols(); ++axis)
        column += directions(j, axis) * some.col(axis);
    }
  });
}

/// How many directions to work on at once: enough for the threads, in bounded memory.
Index batch_for(Index points) {
  return std::clamp<Index>(4'000'000 / points, 2, 32);
}

double line_cost(const Line& a, const Line& b, bool partial) {
  if (partial)
    return (a.places - b.places(assign_sorted(a.places, b.places))).squaredNorm() /
           static_cast<double>(a.size());
  if (a.pairs_with(b)) return (a.places - b.places).squaredNorm() / static_cast<double>(a.size());
  double cost = 0;
  for_plan(a, b, [&](Index i, Index j, double mass) {
    cost += mass * (a.places[i] - b.places[j]) * (a.places[i] - b.places[j]);
  });
  return cost;
}

/// Adds, for each rank of the source, weight × the mean place that it goes to.
void add_goals(Room& room, double weight, bool partial) {
  const Line& to = room.target;
  if (partial) {
    room.goals += weight * to.places(assign_sorted(room.source.places, to.places));
    return;
  }
  if (room.source.pairs_with(to)) {
    room.goals += weight * to.places;
    return;
  }
  // A point of no mass goes where its neighbours do.
  Index current = 0;
  double mass_so_far = 0;
  double sum = 0;
  const auto finish = [&] { room.goals[current] += weight * sum / mass_so_far; };
  for_plan(room.source, to, [&](Index i, Index j, double mass) {
    if (i != current) {
      finish();
      current = i;
      mass_so_far = sum = 0;
    }
    mass_so_far += mass + 1e-100;
    sum += (mass + 1e-100) * to.places[j];
  });
  finish();
}

class Advection {
 public:
  Advection(Points start, std::vector<Points> targets, Vector weights, bool partial)
      : moving_(std::move(start)),
        targets_(std::move(targets)),
        weights_(std::move(weights)),
        partial_(partial),
        theirs_(targets_.size()) {}

  /// Moves the points by `stride` times the sum of their 1-D moves along the directions.
  void step(const MatrixView& directions, double stride) {
    Index largest = moving_.places.rows();
    for (const Points& target : targets_) largest = std::max(largest, target.places.rows());
    const Index batch = batch_for(largest);
    const Eigen::MatrixXd before = directions.rows() > batch ? moving_.places : Eigen::MatrixXd();
    for (Index first = 0; first < directions.rows(); first += batch) {
      const auto some = directions.middleRows(first, std::min(batch, directions.rows() - first));
      project(before.size() > 0 ? before : moving_.places, some, mine_);
      for (std::size_t k = 0; k < targets_.size(); ++k)
        project(targets_[k].places, some, theirs_[k]);
      parallel_for(static_cast<int>(some.rows()), largest > 500 ? 1 : 32,
                   [&](int j) { find_moves(j); });
      moving_.places.noalias() += stride * mine_ * some;
    }
  }

  [[nodiscard]] const Eigen::MatrixXd& places() const { return moving_.places; }

 private:
  /// Turns a column of places into moves.
  void find_moves(int column) {
    Room& room = rooms_.local();
    room.source.assign(mine_.col(column), moving_.masses, true);
    room.goals = -room.source.places;
    for (std::size_t k = 0; k < targets_.size(); ++k) {
      if (moving_.places.cols() > 1) {
        room.target.assign_rounded(theirs_[k].col(column), targets_[k].masses);
      } else {
        room.target.assign(theirs_[k].col(column), targets_[k].masses, false);
      }
      add_goals(room, weights_[static_cast<Index>(k)], partial_);
    }
    for (Index rank = 0; rank < room.source.size(); ++rank)
      mine_(room.source.number(rank), column) = room.goals[rank];
  }

  Points moving_;
  std::vector<Points> targets_;
  Vector weights_;
  bool partial_;
  Eigen::MatrixXd mine_;
  std::vector<Eigen::MatrixXd> theirs_;
  Rooms rooms_;
};

/// `count` of the points, at equal steps of mass.
Eigen::MatrixXd resampled(const Points& points, Index count) {
  const Vector masses = normalized_masses(points.masses, points.places.rows(), "cloud");
  const std::vector<int> rows =
      equal_steps(static_cast<int>(masses.size()), static_cast<int>(count), masses);
  return points.places(rows, Eigen::indexing::all);
}

}  // namespace

SlicedCost sliced_cost(const Cloud& source, const Cloud& target, const SlicedOptions& options) {
  const Eigen::RowVectorXd origin = check_pair(source, target, options);
  const std::array sides{Points(source, origin, "source"), Points(target, origin, "target")};
  const Matrix directions =
      slice_directions(origin.size() > 1 ? options.directions : 1, origin.size(), options.seed);
  const Index largest = std::max(source.points.rows(), target.points.rows());
  const Index batch =
      std::max<Index>(tbb::this_task_arena::max_concurrency(), batch_for(8 * largest));
  Vector costs(directions.rows());
  std::array<Eigen::MatrixXd, 2> places;
  Rooms rooms;
  for (Index first = 0; first < costs.size(); first += batch) {
    if (options.progress.cancelled()) return {Status::cancelled};
    options.progress.report(static_cast<double>(first) / options.directions, "Slicing");
    const Index count = std::min(batch, costs.size() - first);
    for (const int side : {0, 1})
      project(sides[side].places, directions.middleRows(first, count), places[side]);
    parallel_for(static_cast<int>(count), largest > 500 ? 1 : 32, [&](int j) {
      Room& room = rooms.local();
      const double step = room.source.assign_rounded(places[0].col(j), sides[0].masses) +
                          room.target.assign_rounded(places[1].col(j), sides[1].masses);
      costs[first + j] = line_cost(room.source, room.target, options.partial);
      // Rounding errs by less than 1e-5 of the cost, and as a rule by a thousandth of that.
      if (step == 0 || (origin.size() > 1 && std::sqrt(costs[first + j]) > 1e5 * step)) return;
      room.source.assign(places[0].col(j), sides[0].masses, false);
      room.target.assign(places[1].col(j), sides[1].masses, false);
      costs[first + j] = line_cost(room.source, room.target, options.partial);
    });
  }
  return {Status::converged, costs.mean()};
}

MovedPoints sliced_match(const Cloud& source, const Cloud& target, const SlicedOptions& options) {
  const Eigen::RowVectorXd origin = check_pair(source, target, options);
  const Index dimension = origin.size();
  Advection advection({source, origin, "source"}, {{target, origin, "target"}}, Vector::Ones(1),
                      options.partial);
  const Matrix directions =
      random_bases(dimension > 1 ? options.directions : 1, dimension, options.seed);
  // Moves along the vectors of one basis do not disturb each other.
  for (Index first = 0; first < directions.rows(); first += dimension) {
    if (options.progress.cancelled()) return {Status::cancelled};
    options.progress.report(static_cast<double>(first) / options.directions, "Moving the points");
    advection.step(directions.middleRows(first, std::min(dimension, directions.rows() - first)), 1);
  }
  return {Status::converged, advection.places().rowwise() + origin};
}

MovedPoints sliced_barycenter(std::span<const Cloud> clouds, const Vector& weights,
                              const SlicedBarycenterOptions& options) {
  if (clouds.empty()) throw InputError("a barycenter needs at least one cloud");
  if (options.points < 0 || options.iterations < 1)
    throw InputError("the points must not be negative, and the iterations must be positive");
  const Vector shares = normalized_masses(weights, std::ssize(clouds), "weights");
  const Index dimension = clouds[0].points.cols();
  // The mean of the barycenter is that of the means, so each cloud is taken about its own.
  Eigen::RowVectorXd origin = Eigen::RowVectorXd::Zero(dimension);
  std::vector<Points> targets;
  std::vector<double> kept;
  Index count = options.points;
  for (Index k = 0; k < shares.size(); ++k) {
    const Cloud& cloud = clouds[k];
    check_clouds(clouds[0].points, cloud.points, Cost::sqeuclidean);
    const Eigen::RowVectorXd mean =
        normalized_masses(cloud.masses, cloud.points.rows(), "cloud").transpose() * cloud.points;
    if (options.points == 0) count = std::max(count, cloud.points.rows());
    if (shares[k] == 0) continue;
    origin += shares[k] * mean;
    targets.emplace_back(cloud, mean, "cloud");
    kept.push_back(shares[k]);
  }
  Points start = targets[std::ranges::max_element(kept) - kept.begin()];
  start.places = resampled(start, count);
  start.masses = {};
  Advection advection(std::move(start), std::move(targets),
                      Vector::Map(kept.data(), std::ssize(kept)), false);
  const int iterations = dimension > 1 ? options.iterations : 1;
  const Index bases = dimension > 1 ? (11 + dimension) / dimension : 1;
  for (int k = 0; k < iterations; ++k) {
    if (options.progress.cancelled()) return {Status::cancelled};
    options.progress.report(1.0 * k / iterations, "Moving the points");
    // Shorter steps at the end average over more directions.
    const double stride =
        std::min(1.0, 3.0 * (iterations - k) / iterations) / static_cast<double>(bases);
    advection.step(slice_directions(static_cast<int>(bases * dimension), dimension,
                                    options.seed * 1'000'003 + k),
                   stride);
  }
  return {Status::converged, advection.places().rowwise() + origin};
}

}  // namespace ot
