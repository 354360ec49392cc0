#include "geometry/triangle_tree.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "geometry/orient.hpp"

namespace ot::geometry {
namespace {

constexpr int leaf_size = 4;
constexpr double far_radii = 2.2;
constexpr std::size_t longest_rim = 200;

Point centroid(const std::array<Point, 3>& t) {
  return (t[0] + t[1] + t[2]) / 3;
}

/// To 1e-5, and several times faster than std::atan2.
double angle_of(double y, double x) {
  const double t =
      std::min(std::abs(x), std::abs(y)) / std::max({std::abs(x), std::abs(y), 1e-300});
  const double s = t * t;
  double angle =
      t * (0.9998660 + s * (-0.3302995 + s * (0.1801410 + s * (-0.0851330 + s * 0.0208351))));
  if (std::abs(y) > std::abs(x)) angle = std::numbers::pi / 2 - angle;
  return std::copysign(x < 0 ? std::numbers::pi - angle : angle, y);
}

/// Van Oosterom and Strackee's formula.
double solid_angle(const Point& a, const Point& b, const Point& c) {
  const double la = a.norm();
  const double lb = b.norm();
  const double lc = c.norm();
  return 2 *
         angle_of(a.dot(b.cross(c)), la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb);
}

/// As Eigen's, without its branches.
double squared_gap(const Box& box, const Point& point) {
  return (box.min() - point).cwiseMax(point - box.max()).cwiseMax(0).squaredNorm();
}

Point nearest_on(const std::array<Point, 3>& t, const Point& point) {
  const Point normal = (t[1] - t[0]).cross(t[2] - t[0]);
  const double size = normal.squaredNorm();
  Point best = point;
  double least = HUGE_VAL;
  for (int k = 0; k < 3; ++k) {
    const Point edge = t[(k + 1) % 3] - t[k];
    const Point offset = point - t[k];
    if (edge.cross(offset).dot(normal) > 0) continue;
    const double along = offset.dot(edge) / std::max(edge.squaredNorm(), 1e-300);
    const Point foot = t[k] + std::clamp(along, 0.0, 1.0) * edge;
    if (const double gap = (foot - point).squaredNorm(); gap < least)
      std::tie(best, least) = std::pair{foot, gap};
  }
  return least < HUGE_VAL ? best : Point(point - normal * (point - t[0]).dot(normal) / size);
}

}  // namespace

TriangleTree::TriangleTree(const Mesh& mesh) : rim_(rim_of(mesh)) {
  if (rim_->size() > longest_rim) rim_.reset();
  triangles_.reserve(mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles)
    triangles_.push_back({mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]});
  build(0, static_cast<int>(triangles_.size()));
}

void TriangleTree::build(int first, int count) {
  const std::span<Corners> some(&triangles_[first], count);
  Node node{
      .area = Point::Zero(), .moment = Eigen::Matrix3d::Zero(), .first = first, .count = count};
  Box centroids;
  for (const Corners& t : some) {
    node.box.extend(t[0]).extend(t[1]).extend(t[2]);
    centroids.extend(centroid(t));
  }
  node.centre = node.box.center();
  for (const Corners& t : some) {
    const Point area = (t[1] - t[0]).cross(t[2] - t[0]) / 2;
    node.area += area;
    node.moment += area * (centroid(t) - node.centre).transpose();
  }
  node.far_squared = far_radii * far_radii * node.box.diagonal().squaredNorm() / 4;
  const std::size_t place = nodes_.size();
  nodes_.push_back(node);
  if (count > leaf_size) {
    int axis = 0;
    centroids.sizes().maxCoeff(&axis);
    std::ranges::nth_element(some, some.begin() + count / 2, {}, [axis](const Corners& t) {
      return t[0][axis] + t[1][axis] + t[2][axis];
    });
    build(first, count / 2);
    build(first + count / 2, count - count / 2);
  }
  nodes_[place].next = static_cast<int>(nodes_.size());
}

double TriangleTree::winding(const Point& point) const {
  // The nudge keeps the rays of a lattice off the edges of a mesh that was drawn on one.
  return rim_ ? winding_by_ray(point + bounds().diagonal().norm() * Point(0, 3.1415e-8, 2.7182e-8))
              : winding_by_expansion(point);
}

/// A curtain from the rim towards −x closes the mesh. The whole number of the two is the count of
/// crossings towards +x, which miss the curtain.
double TriangleTree::winding_by_ray(const Point& point) const {
  double angle = 0;
  for (const auto& [a, b] : *rim_) angle += solid_angle(a - point, b - point, -Point::UnitX());
  int crossings = 0;
  for (int at = 0; at < std::ssize(nodes_);) {
    const Node& node = nodes_[at];
    const Box& box = node.box;
    if (point.y() < box.min().y() || point.z() < box.min().z() ||
        (point.array() > box.max().array()).any()) {
      at = node.next;
      continue;
    }
    if (++at < node.next) continue;
    for (const Corners& t : std::span(&triangles_[node.first], node.count)) {
      const Corners to{t[0] - point, t[1] - point, t[2] - point};
      const Point shares(to[1].cross(to[2]).x(), to[2].cross(to[0]).x(), to[0].cross(to[1]).x());
      const int side = shares.minCoeff() > 0 ? 1 : shares.maxCoeff() < 0 ? -1 : 0;
      if (side * shares.dot(Point(to[0].x(), to[1].x(), to[2].x())) > 0) crossings += side;
    }
  }
  return crossings + angle / (4 * std::numbers::pi);
}

/// A far box counts as a dipole and its first moment (Barill et al. 2018).
double TriangleTree::winding_by_expansion(const Point& point) const {
  double angle = 0;
  for (int at = 0; at < std::ssize(nodes_);) {
    const Node& node = nodes_[at];
    const Point way = node.centre - point;
    const double squared = way.squaredNorm();
    if (squared > node.far_squared) {
      const double inverse = 1 / squared;
      angle +=
          (node.area.dot(way) + node.moment.trace() - 3 * inverse * way.dot(node.moment * way)) *
          inverse * std::sqrt(inverse);
      at = node.next;
      continue;
    }
    if (++at < node.next) continue;
    for (const Corners& t : std::span(&triangles_[node.first], node.count))
      angle += solid_angle(t[0] - point, t[1] - point, t[2] - point);
  }
  return angle / (4 * std::numbers::pi);
}

TriangleTree::Nearest TriangleTree::nearest(const Point& point, double limit) const {
  double least = limit * limit;
  Point best = point;
  std::array<std::pair<double, int>, 64> waiting;
  const auto entry = [&](int at) { return std::pair{squared_gap(nodes_[at].box, point), at}; };
  waiting[0] = entry(0);
  for (int size = 1; size > 0;) {
    const auto [gap, at] = waiting[--size];
    if (gap >= least) continue;
    const Node& node = nodes_[at];
    if (node.next > at + 1) {
      const auto [near, far] = std::minmax({entry(at + 1), entry(nodes_[at + 1].next)});
      waiting[size++] = far;
      waiting[size++] = near;
      continue;
    }
    for (const Corners& t : std::span(&triangles_[node.first], node.count)) {
      const Box box(t[0].cwiseMin(t[1]).cwiseMin(t[2]), t[0].cwiseMax(t[1]).cwiseMax(t[2]));
      if (squared_gap(box, point) >= least) continue;
      const Point foot = nearest_on(t, point);
      if (const double squared = (foot - point).squaredNorm(); squared < least)
        std::tie(best, least) = std::pair{foot, squared};
    }
  }
  return {least < limit * limit ? std::sqrt(least) : limit, best};
}

}  // namespace ot::geometry
