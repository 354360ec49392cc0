#pragma once

// Projects a damaged shape onto the barycenters of a database of whole ones.

#include <limits>
#include <optional>

#include "ot/core/status.hpp"
#include "ot/entropic/device.hpp"
#include "ot/graphics/shape.hpp"

namespace ot {

/// From the family's frame to the damaged shape's coordinates: x ↦ scale × x + shift.
struct Pose {
  double scale = 1;
  Point shift = Point::Zero();

  [[nodiscard]] Point operator()(const Point& point) const { return scale * point + shift; }
  [[nodiscard]] Box operator()(const Box& box) const {
    return {(*this)(box.min()), (*this)(box.max())};
  }
  [[nodiscard]] Lattice operator()(const Lattice& lattice) const {
    return {lattice.size, (*this)(lattice.origin), scale * lattice.step};
  }
};

struct FamilyOptions {
  /// Cells along the longest side of the finest barycenter, from 16 to 1024. The default, 0, keeps
  /// the cells of voxel grids of one size, and is otherwise 128.
  int resolution = 0;
  double blur = 1;  ///< σ, in those cells.
  /// Turns the members to stand as the damaged shape does.
  Eigen::Matrix3d rotation = Eigen::Matrix3d::Identity();
  /// Each member is centred, and scaled to a longest side of 1, unless this is set or all are voxel
  /// grids of one size.
  bool keeps_coordinates = false;
  /// In bytes. A family whose finest barycenter could need more is refused.
  double memory_limit = std::numeric_limits<double>::infinity();
  Device device;

  bool operator==(const FamilyOptions&) const = default;
};

struct [[nodiscard]] ShapeFit {
  Status status = Status::converged;
  Vector weights;
  Pose pose;
  Region region;  ///< As given or estimated.
  double loss = 0;
};

struct FitOptions {
  /// Each is estimated unless it is given.
  std::optional<Region> region;
  std::optional<Pose> pose;
  /// Receives a rough fit long before the search ends. It may use the family.
  std::function<void(const ShapeFit&)> preview;
  Progress progress;
};

/// Masses in the family's frame.
struct [[nodiscard]] Density {
  Status status = Status::converged;
  Voxels masses;
  double blur = 0;  ///< Of its edges, in cells.
};

enum class Detail { preview, full };

/// A database of shapes. It keeps their voxels and its solvers' warm starts, so use one from one
/// thread at a time.
class ShapeFamily {
 public:
  /// Does no long work. Throws InputError on bad options, or if there is no member.
  explicit ShapeFamily(std::vector<Shape> members, const FamilyOptions& options = {});
  ShapeFamily(ShapeFamily&&) noexcept;
  ShapeFamily& operator=(ShapeFamily&&) noexcept;
  ~ShapeFamily();

  /// The weights, pose and region that minimise the KL divergence from the barycenter to `damaged`
  /// over the observed region, where both are scaled to sum to 1. The minimum is a local one, the
  /// best from many starts. Throws InputError if nothing of `damaged` is observed, or a given pose
  /// puts the family nowhere near it.
  ShapeFit fit(const Shape& damaged, const FitOptions& options = {});

  /// What `refit` may change.
  struct Freedom {
    bool weights = true;
    bool pose = true;
  };
  /// Goes on from a fit that the caller has changed. It is quick if the weights stay.
  ShapeFit refit(const Shape& damaged, const ShapeFit& start, Freedom freedom,
                 const Progress& progress = {});

  /// Two plainer answers, for `linear_blend`, in the region of `start` and each with a pose of its
  /// own: the least-squares blend, and the one member with the least KL divergence.
  ShapeFit fit_linear(const Shape& damaged, const ShapeFit& start, Freedom freedom);
  ShapeFit fit_nearest(const Shape& damaged, const ShapeFit& start, bool moves);

  /// A preview has some 60,000 cells, and after a small change of weights takes milliseconds.
  Density barycenter(const Vector& weights, Detail detail, const Progress& progress = {});
  Density linear_blend(const Vector& weights, Detail detail, const Progress& progress = {});

  /// The members in the family's frame, on some 200,000 cells.
  const std::vector<Voxels>& members();

  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace ot
