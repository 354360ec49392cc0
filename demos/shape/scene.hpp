#pragma once

// What the window shows of a completion. It is all in the views' space, where y is up and the
// damaged shape's longest side is 1.

#include "ot/graphics/shape_completion.hpp"
#include "viewer/solids.hpp"

namespace ot::demo {

using SurfacePointer = std::shared_ptr<const viewer::Surface>;

/// A solid, and the field that its slice shows.
struct Exhibit {
  SurfacePointer surface;
  Voxels field;
};

/// One shape of the database, in a view of its own.
struct Member {
  SurfacePointer surface;
  std::shared_ptr<const Image> thumbnail;
};

struct Gallery {
  std::vector<Member> members;
  Box box;
};

struct Scene {
  enum Place { damaged, linear, transport, completed };

  Eigen::Affine3d to_view = Eigen::Affine3d::Identity();  ///< From the damaged shape's coordinates.
  Box box;                                                ///< What the views fit.
  std::vector<Exhibit> exhibits;                          ///< By `Place`.
  Region region;
  SurfacePointer ghost;  ///< What the cut tool took, if anything.
  Gallery gallery;
};

namespace paint {
constexpr glm::vec3 observed{0.86F, 0.83F, 0.78F};
constexpr glm::vec3 transport{1.0F, 0.6F, 0.25F};
constexpr glm::vec3 linear{0.55F, 0.68F, 0.9F};
}  // namespace paint

struct Projection {
  const Density& density;
  Pose pose;
  const Voxels& solid;
};

void add_exhibits(Scene& scene, const Observation& observation, const Projection& linear,
                  const Projection& transport, const Voxels& completed, const Voxels& removed);

Gallery gallery_of(const std::vector<Voxels>& members, const Eigen::Matrix3d& upright);

/// The solid's surface in `colour`, darker in its creases. Where `coverage` is given and high, it
/// has the colour of what was observed.
SurfacePointer surface_for(const Voxels& solid, const Eigen::Affine3d& to_view, glm::vec3 colour,
                           const Voxels* coverage = nullptr);

/// The size of a slice across `axis`.
glm::vec2 slice_size(const Scene& scene, int axis);
/// `position` runs from 0 to 1 across the scene's box.
Image slice_of(const Scene& scene, Scene::Place place, int axis, double position);

}  // namespace ot::demo
