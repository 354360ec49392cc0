#pragma once

// A morph as the window shows it. It is all in the views' space, where the longest side is 1.

#include "ot/graphics/morph.hpp"
#include "viewer/solids.hpp"

namespace ot::demo {

/// Where a point is in each shape. Times the weights, it gives the point in a blend.
using Places = glm::mat3;

struct Style {
  bool coloured = true;
  bool tears = false;

  bool operator==(const Style&) const = default;
};

/// A solid's surface or a figure's picture.
struct Look {
  glm::vec3 weights{0};
  viewer::Surface surface;
  std::vector<Places> places;  ///< Of each vertex, if they can be moved to other weights.
  Image picture;
  Box picture_box;
};
using LookPointer = std::shared_ptr<const Look>;

struct CellLook {
  Places centroid;
  glm::vec3 depths;
  float tear;
  std::vector<Places> vertices;
  std::vector<glm::uvec3> triangles;
};

struct Scene {
  /// Only the morph and `to_view` are set.
  Scene(Morph made, viewer::Up up);

  Morph morph;
  Eigen::Affine3d to_view;
  Box box;
  program::Paths files;
  std::vector<viewer::Card> cards;
  bool complete = false;
  std::vector<std::vector<CellLook>> cells;  ///< By shape.
  /// About how many triangles each shape's surface has at its finest.
  glm::vec3 triangles{0};

  [[nodiscard]] int count() const { return static_cast<int>(morph.shapes().size()); }
  [[nodiscard]] bool flat() const { return morph.shapes()[0].dimension() == 2; }
  [[nodiscard]] Vector to_weights(glm::vec3 weights) const {
    return viewer::to_point(weights).head(count());
  }
  /// By the place in the first shape.
  [[nodiscard]] glm::vec3 colour(const Places& places, float tear, Style style) const;

  /// Fills in the cells, the counts of triangles and the cards' thumbnails.
  void prepare_views();

  /// With about this many triangles at most.
  [[nodiscard]] LookPointer transport(glm::vec3 weights, Style style, double budget) const;
  [[nodiscard]] LookPointer blend(glm::vec3 weights, double budget) const;

 private:
  [[nodiscard]] Places places_of(const Track& track) const;
  [[nodiscard]] double coarseness(glm::vec3 weights, double budget) const;

  Box first_box_;
};

struct CellStyle {
  double explode = 0.12;
  double cut = 0;

  bool operator==(const CellStyle&) const = default;
};

/// The cells that can be seen, of the shape that has most weight. As another takes over, its cells
/// grow and those shrink. A `draft` has only the outermost.
viewer::Surface cell_surface(const Scene& scene, glm::vec3 weights, Style style, CellStyle cells,
                             bool draft);

}  // namespace ot::demo
