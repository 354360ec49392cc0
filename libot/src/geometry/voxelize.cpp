#include "ot/geometry/voxelize.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "geometry/orient.hpp"
#include "geometry/triangle_tree.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace {

using geometry::TriangleTree;

void check_has_depth(const Mesh& mesh) {
  if (mesh.triangles.empty()) throw InputError("the mesh is empty: no face has an area");
  const Box box = mesh.bounds();
  const Point& base = mesh.vertices[mesh.triangles[0][0]];
  Eigen::Matrix3d spread = Eigen::Matrix3d::Zero();
  for (const Mesh::Triangle& corners : mesh.triangles) {
    for (const int corner : corners) {
      const Point offset = (mesh.vertices[corner] - base) / box.diagonal().norm();
      spread += offset * offset.transpose();
    }
  }
  const Point variances = Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>(spread).eigenvalues();
  if (!(variances[0] > 1e-10 * variances[2]))
    throw InputError("the mesh is flat, so it has no inside");
}

Cell corner(int k) {
  return {k / 4, k / 2 % 2, k % 2};
}

class Voxelizer {
 public:
  Voxelizer(const TriangleTree& tree, const Eigen::Affine3d& placement, const Lattice& lattice)
      : tree_(tree),
        lattice_(lattice),
        to_mesh_(placement.inverse() * Eigen::Translation3d(lattice.origin) *
                 Eigen::Scaling(lattice.step)),
        step_(to_mesh_.linear().col(0).norm()),
        windings_{lattice, Eigen::ArrayXf::Zero(lattice.count())},
        depths_(Eigen::ArrayXf::Constant(lattice.count(), band)) {}

  Voxels run(const Progress& progress) {
    constexpr int side = 16;
    const Cell blocks = (lattice_.size + side - 1) / side;
    parallel_for(blocks.prod(), 1, [&](int k) {
      if (progress.cancelled()) return;
      fill(side * Cell(k / blocks.z() / blocks.y(), k / blocks.z() % blocks.y(), k % blocks.z()),
           side);
    });
    Voxels result{lattice_, Eigen::ArrayXf::Zero(lattice_.count())};
    for_cells(progress, [&](const Cell& cell, Index at) {
      if (depths_[at] < band) result.values[at] = thickening(cell);
    });
    join_thin_parts(result);
    for_cells(progress, [&](const Cell& cell, Index at) {
      result.values[at] = share(cell, result.values[at]);
    });
    return result;
  }

 private:
  /// A share falls from 1 to 0 within this many cells of the surface, on either side. With this
  /// width a plane at any place and tilt has no ripples.
  static constexpr float ramp = 1;
  static constexpr float most_thickening = 0.75F;
  /// Distances to the surface matter up to this many cells.
  static constexpr float band = ramp + most_thickening;

  template <class Visit>
  void for_cells(const Progress& progress, const Visit& visit) const {
    parallel_for(lattice_.size.x(), 1, [&](int x) {
      for (int y = 0; y < lattice_.size.y() && !progress.cancelled(); ++y) {
        for (int z = 0; z < lattice_.size.z(); ++z) visit(Cell(x, y, z), lattice_.index({x, y, z}));
      }
    });
  }

  [[nodiscard]] double gap_at(const Point& place, double limit) const {
    return tree_.nearest(to_mesh_ * place, limit * step_).distance / step_;
  }

  /// Away from the surface the winding number is harmonic, so it is enough to know it in the middle
  /// of a block, if it is far from a half there.
  void fill(const Cell& low, int side) {
    if (!lattice_.contains(low)) return;
    const Point middle = low.cast<double>() + (side - 1) / 2.0;
    const double radius = std::sqrt(3.0) * (side - 1) / 2;
    if (const double gap = gap_at(middle, 3 * radius + band); gap > radius + band) {
      const double winding = std::abs(tree_.winding(to_mesh_ * middle));
      if (std::abs(winding - 0.5) > 0.45 * (radius + 1) / gap) {
        const Cell high = (low + side).min(lattice_.size);
        for (int x = low.x(); x < high.x(); ++x) {
          for (int y = low.y(); y < high.y(); ++y) {
            windings_.values.segment(lattice_.index({x, y, low.z()}), high.z() - low.z()) =
                static_cast<float>(winding);
          }
        }
        return;
      }
    }
    if (side == 2) return fill_cells(low);
    for (int k = 0; k < 8; ++k) fill(low + side / 2 * corner(k), side / 2);
  }

  /// Eight cells. One whose winding number is whole passes it on where no surface can lie between.
  void fill_cells(const Cell& low) {
    for (int k = 0; k < 8; ++k) {
      const Cell cell = low + corner(k);
      if (!lattice_.contains(cell)) continue;
      const Index at = lattice_.index(cell);
      depths_[at] = static_cast<float>(gap_at(cell.cast<double>(), band * 1.001));
      float winding = -1;
      for (int j = 0; j < k && winding < 0; ++j) {
        if (!lattice_.contains(low + corner(j))) continue;
        const Index other = lattice_.index(low + corner(j));
        const float known = windings_.values[other];
        const float apart = (corner(k) - corner(j)).cast<float>().matrix().norm();
        if (depths_[at] + depths_[other] > apart + 0.01F &&
            std::abs(known - std::round(known)) < 0.08F)
          winding = known;
      }
      windings_.values[at] =
          winding >= 0
              ? winding
              : static_cast<float>(std::abs(tree_.winding(to_mesh_ * Point(cell.cast<double>()))));
    }
  }

  /// In cells, to where the winding number passes a half between this cell and its neighbours.
  [[nodiscard]] float crossing(const Cell& cell, float winding) const {
    float steepness = 0;
    for (int axis = 0; axis < 3; ++axis) {
      float most = 0;
      for (const int way : {-1, 1}) {
        const Cell next = cell + way * Eigen::Vector3i::Unit(axis).array();
        if (lattice_.contains(next) && (windings_[next] > 0.5F) != (winding > 0.5F))
          most = std::max(most, std::abs(windings_[next] - winding));
      }
      steepness += most * most;
    }
    return steepness > 0 ? std::abs(winding - 0.5F) / std::sqrt(steepness) : HUGE_VALF;
  }

  /// How far to move the surface out, judged by the deepest cell of solid near this one.
  [[nodiscard]] float thickening(const Cell& cell) const {
    constexpr float deep_enough = 0.7F;
    float deepest = 0;
    const Cell low = (cell - 3).max(0);
    const Cell high = (cell + 3).min(lattice_.size - 1);
    for (int x = low.x(); x <= high.x(); ++x) {
      for (int y = low.y(); y <= high.y(); ++y) {
        for (int z = low.z(); z <= high.z(); ++z) {
          const Index at = lattice_.index({x, y, z});
          if (!(windings_.values[at] > 0.5F) || (Cell(x, y, z) - cell).square().sum() > 11)
            continue;
          deepest = std::max(deepest, depths_[at]);
          if (deepest >= deep_enough) return 0;
        }
      }
    }
    return most_thickening * (1 - deepest / deep_enough);
  }

  /// Beside a thick part, a thin one is taken for its surface. This carries the thickening on along
  /// the thin one, and for the last cell onto the thick one.
  void join_thin_parts(Voxels& thickenings) const {
    std::vector<Cell> skin;
    lattice_.for_each([&](const Cell& cell, Index at) {
      if (depths_[at] < most_thickening && !(windings_.values[at] > 0.5F)) skin.push_back(cell);
    });
    std::vector<float> next(skin.size());
    for (int left = 3; left >= 0; --left) {
      parallel_for(static_cast<int>(skin.size()), 1024, [&](int k) {
        next[k] = thickenings[skin[k]];
        if (left > 0 && crossing(skin[k], windings_[skin[k]]) < HUGE_VALF) return;
        for (int j = 0; j < 27; ++j) {
          const float other = thickenings[skin[k] + Cell(j / 9, j / 3 % 3, j % 3) - 1];
          if (other > most_thickening / 2) next[k] = std::max(next[k], other);
        }
      });
      for (std::size_t k = 0; k < skin.size(); ++k)
        thickenings.values[lattice_.index(skin[k])] = next[k];
    }
  }

  [[nodiscard]] float share(const Cell& cell, float thicker) const {
    const Index at = lattice_.index(cell);
    const float winding = windings_.values[at];
    const float depth = depths_[at];
    const bool inside = winding > 0.5F;
    if (depth >= band && std::abs(winding - 0.5F) > 0.4F) return inside ? 1 : 0;
    // Far from any triangle, the surface is one that spans a hole.
    const float edge = crossing(cell, winding);
    if (inside && edge == HUGE_VALF) return 1;
    const float near = depth < band ? (inside ? depth : -depth) + thicker : -HUGE_VALF;
    const float height = depth < 1 ? near : inside ? edge : std::max(near, -edge);
    return std::clamp(0.5F + height / (2 * ramp), 0.0F, 1.0F);
  }

  const TriangleTree& tree_;
  Lattice lattice_;
  Eigen::Affine3d to_mesh_;  ///< From a cell's indices.
  double step_;
  Voxels windings_;
  Eigen::ArrayXf depths_;  ///< To the nearest triangle, in cells, up to `band`.
};

}  // namespace

MeshSolid::MeshSolid(Mesh mesh) {
  geometry::orient(mesh);
  check_has_depth(mesh);
  tree_ = std::make_shared<TriangleTree>(mesh);
}

Box MeshSolid::bounds() const {
  return tree_->bounds();
}

Box MeshSolid::bounds(const Eigen::Affine3d& placement) const {
  Box box;
  for (const auto& corners : tree_->triangles()) {
    for (const Point& corner : corners) box.extend(placement * corner);
  }
  return box;
}

double MeshSolid::winding(const Point& point) const {
  return tree_->winding(point);
}

double MeshSolid::distance(const Point& point) const {
  return tree_->nearest(point, HUGE_VAL).distance;
}

Voxels MeshSolid::voxelize(const Eigen::Affine3d& placement, const Lattice& lattice,
                           const Progress& progress) const {
  return Voxelizer(*tree_, placement, lattice).run(progress);
}

}  // namespace ot
