// Seen from a point in a convex cell, the winding number changes by one behind each face. So the
// cell counts as often as the surface winds about that point, and each face in the cell adds or
// takes away its shadow. No step depends on how faces and facets meet, so touching does no harm.

#include <algorithm>
#include <cmath>

#include "semidiscrete/measure.hpp"
#include "semidiscrete/site_tree.hpp"

namespace ot::semidiscrete {
namespace {

/// Outwards.
template <int D>
Vec<D> normal_of(const Face<D>& face) {
  if constexpr (D == 2) {
    return {face[1].y() - face[0].y(), face[0].x() - face[1].x()};
  } else {
    return (face[1] - face[0]).cross(face[2] - face[0]);
  }
}

/// Of the cone from `eye` through a face. They point inwards if the eye is behind the face.
template <int D>
std::array<Vec<D>, D> cone_normals(const Face<D>& face, const Vec<D>& eye) {
  const Vec<D> a = face[0] - eye;
  const Vec<D> b = face[1] - eye;
  if constexpr (D == 2) {
    return {Vec<2>(-a.y(), a.x()), Vec<2>(b.y(), -b.x())};
  } else {
    const Vec<3> c = face[2] - eye;
    return {a.cross(b), b.cross(c), c.cross(a)};
  }
}

/// 1 if the eye is behind the face, or else −1.
template <int D>
double side_of(const Face<D>& face, const Vec<D>& eye) {
  return normal_of<D>(face).dot(face[0] - eye) > 0 ? 1 : -1;
}

template <int D>
Bounds<D> bounds_of(std::span<const Face<D>> faces) {
  Bounds<D> box;
  for (const Face<D>& face : faces) {
    for (const Vec<D>& corner : face) box.extend(corner);
  }
  return box;
}

template <int D>
class SolidMeasure final : public Measure<D> {
 public:
  /// The margin keeps the box's sides from lying in faces.
  explicit SolidMeasure(const std::vector<Face<D>>& faces)
      : Measure<D>(
            {bounds_of<D>(faces).min().array() - 1e-7, bounds_of<D>(faces).max().array() + 1e-7}) {
    std::vector<Point> places(faces.size());
    for (std::size_t k = 0; k < faces.size(); ++k)
      places[k] = to_point<D>(bounds_of<D>({&faces[k], 1}).center());
    for (const int k : kd_order(places)) faces_.push_back(faces[k]);
    for (std::size_t span = 2; span < 2 * faces_.size(); span *= 2) {
      std::vector<Bounds<D>>& level = levels_.emplace_back();
      for (std::size_t k = 0; k < faces_.size(); k += span)
        level.push_back(bounds_of<D>({&faces_[k], std::min(span, faces_.size() - k)}));
    }
  }

  Moments<D> integrate(WalledCell<D>& cell) const override {
    // Uneven shares keep the eye off the planes of symmetry that cells and meshes tend to have.
    Vec<D> eye = Vec<D>::Zero();
    Bounds<D> reach;
    double total = 0;
    double share = 1;
    for (const Vec<D>& vertex : cell.shape.vertices()) {
      share = 1.7320508 * share + 0.3183099;
      share -= static_cast<int>(share) - 1;
      eye += share * vertex;
      total += share;
      reach.extend(vertex);
    }
    eye /= total;
    Moments<D> moments = this->integrate_uniform(cell, eye, winding(eye));

    // The walls that still have facets, without the box's.
    std::vector<Wall<D>>& sides = cell.sides;
    sides.clear();
    std::ranges::copy_if(cell.walls, std::back_inserter(sides),
                         [](const Wall<D>& wall) { return wall.site >= 0 && wall.area > 0; });
    const auto within = [&](const auto& lowest) {
      return std::ranges::none_of(
          sides, [&](const Wall<D>& wall) { return lowest(wall.normal) > wall.offset + 1e-12; });
    };
    reach = {reach.min().array() - 1e-12, reach.max().array() + 1e-12};
    visit(
        [&](const Bounds<D>& node) {
          return node.intersects(reach) && within([&](const Vec<D>& normal) {
                   return normal.cwiseProduct(node.min())
                       .cwiseMin(normal.cwiseProduct(node.max()))
                       .sum();
                 });
        },
        [&](const Face<D>& face) {
          if (!within([&](const Vec<D>& normal) {
                double lowest = HUGE_VAL;
                for (const Vec<D>& corner : face) lowest = std::min(lowest, normal.dot(corner));
                return lowest;
              }))
            return;
          add_shadow(face, cell, moments);
        });
    for (Wall<D>& wall : cell.walls) {
      if (wall.mass < 1e-11 * wall.area) wall.mass = 0;
    }
    return moments.mass > 1e-12 * reach.volume() ? moments : Moments<D>{eye};
  }

 private:
  template <class Enters, class Visit>
  void visit(const Enters& enters, const Visit& visit_face) const {
    std::array<std::pair<int, std::size_t>, 64> waiting;
    waiting[0] = {static_cast<int>(levels_.size()) - 1, 0};
    for (int count = 1; count > 0;) {
      const auto [level, node] = waiting[--count];
      if (node >= levels_[level].size() || !enters(levels_[level][node])) continue;
      for (const std::size_t child : {2 * node, 2 * node + 1}) {
        if (level > 0) {
          waiting[count++] = {level - 1, child};
        } else if (child < faces_.size()) {
          visit_face(faces_[child]);
        }
      }
    }
  }

  /// Counts the faces whose shadows hold the ray towards +x.
  [[nodiscard]] double winding(const Vec<D>& eye) const {
    Bounds<D> ray(eye);
    ray.max().x() = HUGE_VAL;
    double crossings = 0;
    visit([&](const Bounds<D>& node) { return node.intersects(ray); },
          [&](const Face<D>& face) {
            const double side = side_of<D>(face, eye);
            if (std::ranges::all_of(cone_normals<D>(face, eye),
                                    [&](const Vec<D>& normal) { return side * normal.x() > 0; }))
              crossings += side;
          });
    return crossings;
  }

  static void add_shadow(const Face<D>& face, WalledCell<D>& cell, Moments<D>& moments) {
    constexpr int behind = -1;
    constexpr int beside = -2;
    const Vec<D> eye = moments.origin;
    const double side = side_of<D>(face, eye);
    const Vec<D> back = -side * normal_of<D>(face);
    if (back.isZero(0)) return;
    ConvexCell<D>& shadow = cell.spare;
    shadow.assign(cell.shape);
    shadow.clip(back, back.dot(face[0]), behind);
    for (const Vec<D>& normal : cone_normals<D>(face, eye))
      shadow.clip(-side * normal, -side * normal.dot(eye), beside);
    shadow.for_facets([&](int label, std::span<const Vec<D>> corners) {
      if (label == beside) return;
      const double area = moments.add_cone(corners, -side);
      if (label != behind) cell.walls[label].mass -= side * area;
    });
  }

  std::vector<Face<D>> faces_;
  std::vector<std::vector<Bounds<D>>> levels_;  ///< Around each 2 faces, each 4, and so on.
};

}  // namespace

template <int D>
std::unique_ptr<Measure<D>> solid_measure(const std::vector<Face<D>>& faces) {
  return std::make_unique<SolidMeasure<D>>(faces);
}

template std::unique_ptr<Measure<2>> solid_measure<2>(const std::vector<Face<2>>&);
template std::unique_ptr<Measure<3>> solid_measure<3>(const std::vector<Face<3>>&);

}  // namespace ot::semidiscrete
