#pragma once

// Morphs between solids of any genus, or between flat figures, along matched power cells.

#include "ot/graphics/morph_shape.hpp"
#include "ot/semidiscrete/matching.hpp"

namespace ot {

inline constexpr int max_morph_shapes = 3;

/// Where one piece of matter is in each placed shape. In a blend it is at their weighted mean.
struct Track {
  std::array<Point, max_morph_shapes> places;
  /// From 0 to 1: it is on the surface of one shape and deep in another, so a tear passes there.
  float tear = 0;
};

/// A cell of one shape to draw, trimmed to its surface.
struct MovingCell {
  std::vector<Track> vertices;
  std::vector<std::vector<int>> faces;  ///< As a `Polytope`'s.
  Track centroid;
  std::array<float, max_morph_shapes> depths{};  ///< Of that under each shape's surface, in cells.
};

class MorphStage;

/// Moving or scaling a shape does not change its cells, so one matching serves every placement.
CellMatching match_shapes(std::span<const MorphShape> shapes, const MatchingOptions& options = {});

/// It is cheap to copy, and several threads may use one at once. Weights, one for each shape, are
/// scaled to sum to 1; for two shapes at time t they are 1 − t and t.
class Morph {
 public:
  /// `matching` is what `match_shapes` gave for these shapes, however they were placed. Throws
  /// InputError unless there are two or three, of one dimension, and it has converged.
  Morph(std::vector<MorphShape> shapes, std::shared_ptr<const CellMatching> matching);

  [[nodiscard]] const std::vector<MorphShape>& shapes() const;
  [[nodiscard]] const CellMatching& matching() const;
  /// The mean squared distance between matched cells of two placed shapes.
  [[nodiscard]] double cost(int first = 0, int second = 1) const;

  /// The shape on the way. Its samples are `coarseness` times as far apart as the shapes' own.
  [[nodiscard]] MorphStage at(const Vector& weights, double coarseness = 1) const;

  /// For comparison: the blend of the placed shapes' distance fields, as `MorphStage::solid`.
  [[nodiscard]] Voxels blend(const Vector& weights, double coarseness = 1) const;

  [[nodiscard]] std::vector<MovingCell> cells(int shape) const;

  struct Data;

 private:
  std::shared_ptr<const Data> data_;
};

/// Each point is traced back along the cells around it into every shape, and its distances from
/// their surfaces are blended. So the ends are the shapes themselves, with detail finer than cells.
class MorphStage {
 public:
  /// Above one half inside, and close to the surface falling by one half a sample.
  [[nodiscard]] const Voxels& solid() const { return solid_; }
  /// Closed and manifold. A figure gives a plate, a twentieth of its size thick.
  [[nodiscard]] Mesh surface() const;
  [[nodiscard]] Track track(const Point& point) const;

  class Field;

 private:
  friend class Morph;
  MorphStage(std::shared_ptr<const Field> field, Voxels solid)
      : field_(std::move(field)), solid_(std::move(solid)) {}

  std::shared_ptr<const Field> field_;
  Voxels solid_;
};

}  // namespace ot
