#include "graphics/shape/gaps.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/parallel.hpp"
#include "graphics/shape/budget.hpp"

namespace ot::shape {
namespace {

constexpr std::size_t most_cuts = 4;
constexpr float least_share = 0.01F;  ///< Of the model, for a cut to be worth making.

/// The six axes, and then an even spiral.
std::vector<Point> directions(int count) {
  std::vector<Point> all;
  all.reserve(count + 6);
  for (int k = 0; k < 6; ++k) all.emplace_back((k % 2 == 0 ? 1 : -1) * Point::Unit(k / 2));
  for (int k = 0; k < count; ++k) {
    const double y = 1 - (2 * k + 1.0) / count;
    const double turn = 2 * std::numbers::pi * std::numbers::phi * k;
    const double radius = std::sqrt(1 - y * y);
    all.emplace_back(radius * std::cos(turn), y, radius * std::sin(turn));
  }
  return all;
}

struct Peak {
  double score;
  Point place;
};

/// The `keep` best starts, each climbed by a pattern search from `stride` down, best first.
template <class Score>
std::vector<Peak> climb(const std::vector<Point>& starts, const Score& score, int keep,
                        double stride) {
  std::vector<Peak> peaks(starts.size());
  parallel_for(static_cast<int>(starts.size()), 16, [&](int k) {
    peaks[k] = {score(starts[k]), starts[k]};
  });
  std::ranges::stable_sort(peaks, std::greater(), &Peak::score);
  peaks.resize(keep);
  static const std::vector<Point> moves = directions(10);
  parallel_for(keep, 1, [&](int k) {
    double length = stride;
    for (int round = 0; round < 30 && length > stride / 40; ++round) {
      const Peak from = peaks[k];
      for (const Point& move : moves) {
        const Point place = from.place + length * move;
        if (const double value = score(place); value > peaks[k].score) peaks[k] = {value, place};
      }
      if (peaks[k].score == from.score) length /= 2;
    }
  });
  std::ranges::stable_sort(peaks, std::greater(), &Peak::score);
  return peaks;
}

template <class Points>
Points to_rows(const std::vector<Point>& points, const Point& centre) {
  Points rows(points.size(), 3);
  for (Index k = 0; k < rows.rows(); ++k) rows.row(k) = (points[k] - centre).cast<float>();
  return rows;
}

}  // namespace

// Thin parts of a soft scan stay below a half, so its level is a little lower.
Gaps::Gaps(const Voxels& scan, const Shape& damaged)
    : solid_(scan),
      level_(0.3F * std::min(scan.values.maxCoeff(), 1.0F)),
      step_(scan.lattice.step),
      bounds_(scan.bounds(level_)) {
  const std::vector<Point> all = isosurface(scan, level_, 0).vertices;
  const std::size_t stride = all.size() / 4000 + 1;
  std::vector<Point> some;
  for (std::size_t k = 0; k < all.size(); k += stride)
    some.push_back(all[std::min(k + k * 2654435761U / 1024 % stride, all.size() - 1)]);
  surface_ = to_rows<Points>(some, bounds_.center());
  for (const Point& point : some)
    (damaged.distance_to_faces(point) > 2 * step_ ? caps_ : faces_).push_back(point);
  if (100 * caps_.size() < some.size()) caps_.clear();
}

double Gaps::implausibility(const Region& region) const {
  const auto share_met = [&](const std::vector<Point>& points) {
    const auto met = std::ranges::count_if(points, [&](const Point& point) {
      const auto near = [&](const Cut& cut) { return cut.clearance(point) < 2 * step_; };
      return !region.contains(point) || std::ranges::any_of(region.cuts, near);
    });
    return static_cast<double>(met) / std::max(static_cast<double>(points.size()), 1.0);
  };
  return (1 - 0.6 * share_met(caps_)) * (1 + (caps_.empty() ? 1 : 10) * share_met(faces_));
}

Region Gaps::trace(const Voxels& model) const {
  const Eigen::Affine3d still = Eigen::Affine3d::Identity();
  const Lattice& coarse = model.lattice;
  const float typical = model.values.square().sum() / model.values.sum();
  const Eigen::ArrayXf near = blurred(resample(solid_, still, coarse), 1).values;
  Voxels pieces{coarse, (model.values > 0.45F * typical && near < 0.1F).cast<float>()};
  const Eigen::ArrayXi labels = label_parts(pieces, 0.5F);
  Eigen::ArrayXf sizes = Eigen::ArrayXf::Zero(labels.maxCoeff() + 1);
  for (Index i = 0; i < labels.size(); ++i) sizes[labels[i]] += pieces.values[i] * model.values[i];
  pieces.values = (sizes(labels) > least_share / 2 * model.values.sum()).cast<float>();
  if (pieces.values.sum() == 0) return {};

  // Each piece grows back to the scan, and a little past the model.
  const Voxels grown = blurred(resample(pieces, still, window(coarse, coarse.bounds(), 5)), 2);
  const Lattice lattice = window(solid_.lattice, grown.bounds(0.01F), 2);
  return {{}, std::make_shared<Voxels>(tabulate(lattice, [&](const Point& point) {
            return grown.at(point) > 0.01F ? std::min(solid_.at(point) / (3 * level_), 1.0F) : 1;
          }))};
}

Eigen::ArrayXf Gaps::clearances(const Points& points, const Cut& cut) const {
  const Eigen::Vector3f at = (cut.point - bounds_.center()).cast<float>();
  const auto x = points.col(0) - at.x();
  const auto y = points.col(1) - at.y();
  const auto z = points.col(2) - at.z();
  if (cut.radius > 0)
    return (x.square() + y.square() + z.square()).sqrt() - static_cast<float>(cut.radius);
  const Eigen::Vector3f normal = -cut.normal.cast<float>();
  return normal.x() * x + normal.y() * y + normal.z() * z;
}

// Both reach a little into the scan, to leave no crack.

Cut Gaps::touching_plane(const Point& normal) const {
  Cut cut{bounds_.center(), normal.normalized()};
  cut.point -= (clearances(surface_, cut).minCoeff() + 0.5 * step_) * cut.normal;
  return cut;
}

Cut Gaps::touching_ball(const Point& centre) const {
  Cut cut{centre, Point::Zero(), step_};
  cut.radius += clearances(surface_, cut).minCoeff() + 0.5 * step_;
  return cut;
}

std::vector<Cut> Gaps::planes() const {
  // A wide layer finds a face from far off, and a thin one then settles on it.
  const auto flatness = [&](double depth) {
    return [this, depth](const Point& normal) {
      const auto scale = static_cast<float>(1 / (depth * step_));
      return (1 - scale * clearances(surface_, touching_plane(normal))).max(0).square().sum();
    };
  };
  static const std::vector<Point> starts = directions(300);
  std::vector<Point> normals(starts.begin(), starts.begin() + 6);
  std::vector<Point> rough = starts;
  for (int found = 0; found < 8 && !rough.empty(); ++found) {
    const Point start = climb(rough, flatness(4), 1, 0.1)[0].place;
    const Point normal = climb({start}, flatness(2), 1, 0.05)[0].place.normalized();
    std::erase_if(rough, [&](const Point& other) { return other.dot(normal) > 0.9; });
    if (std::ranges::none_of(normals, [&](const Point& old) { return old.dot(normal) > 0.998; }))
      normals.push_back(normal);
  }
  std::vector<Cut> cuts(normals.size());
  std::ranges::transform(normals, cuts.begin(), [&](const Point& n) { return touching_plane(n); });
  return cuts;
}

Cut Gaps::best_cut(const Points& points, const Eigen::ArrayXf& masses) const {
  // Besides the model's mass, a cut is drawn to lie along the scan: a true one left a face there.
  const auto scale = static_cast<float>(1 / step_);
  const auto held = [&](const Cut& cut) {
    const float face = (1 - scale / 2 * clearances(surface_, cut)).max(0).mean();
    return (masses * (0.5F - scale / 3 * clearances(points, cut)).max(0).min(1)).sum() *
           (1 + 4 * face);
  };
  static const std::vector<Point> normals = directions(150);
  const Peak plane = climb(
      normals, [&](const Point& n) { return held(touching_plane(n)); }, 3, 0.15)[0];

  const double size = bounds_.diagonal().norm();
  std::vector<Point> centres;
  for (Index k = 0; k < points.rows(); k += points.rows() / 100 + 1)
    centres.emplace_back(bounds_.center() + points.row(k).matrix().transpose().cast<double>());
  for (const Point& normal : normals) centres.emplace_back(bounds_.center() + 0.5 * size * normal);
  const Peak ball = climb(
      centres, [&](const Point& c) { return solid_.at(c) > level_ ? 0 : held(touching_ball(c)); },
      3, size / 10)[0];
  return ball.score > 1.03 * plane.score ? touching_ball(ball.place) : touching_plane(plane.place);
}

Region Gaps::explain(const Voxels& model) const {
  std::vector<Point> places;
  std::vector<float> amounts;
  const float faint = 0.1F * model.values.maxCoeff();
  model.lattice.for_each([&](const Cell& cell, Index at) {
    if (!(model.values[at] > faint)) return;
    places.push_back(model.lattice.centre(cell));
    amounts.push_back(model.values[at]);
  });
  auto points = to_rows<Points>(places, bounds_.center());
  Eigen::ArrayXf masses = Eigen::Map<Eigen::ArrayXf>(amounts.data(), std::ssize(amounts));
  masses /= masses.sum();
  // Only mass that is clear of the scan is at stake: not what lies in it, nor the blur around it.
  parallel_for(static_cast<int>(places.size()), 256, [&](int k) {
    const double gap = touching_ball(places[k]).radius / model.lattice.step;
    const bool inside = solid_.at(places[k]) > level_;
    masses[k] *= inside ? 0 : static_cast<float>(std::clamp(gap - 1, 0.0, 1.0));
  });

  std::vector<Index> clear;
  for (Index k = 0; k < masses.size(); ++k) {
    if (masses[k] > 0) clear.push_back(k);
  }
  points = Points(points(clear, Eigen::indexing::all));
  masses = Eigen::ArrayXf(masses(clear));

  Region region;
  while (region.cuts.size() < most_cuts && masses.sum() >= least_share) {
    const Cut cut = best_cut(points, masses);
    const Eigen::ArrayXf held = (clearances(points, cut) < 0).select(masses, 0);
    const float needed = region.cuts.empty() ? 0.15F : 0.5F;
    if (held.sum() < least_share || held.sum() < needed * masses.sum()) break;
    region.cuts.push_back(cut);
    masses -= held;
  }
  return region;
}

}  // namespace ot::shape
