#pragma once

// What the demos of solid shapes share.

#include "ot/geometry/voxels.hpp"
#include "viewer/mesh_renderer.hpp"

namespace ot::viewer {

inline glm::vec3 to_glm(const Point& point) {
  return {point.x(), point.y(), point.z()};
}

inline Point to_point(glm::vec3 point) {
  return {point.x, point.y, point.z};
}

enum class Up { x, y, z, minus_x, minus_y, minus_z };

std::vector<program::Option<Up>> up_options();

/// Turns a shape with this axis up so that y is.
Eigen::Matrix3d upright(Up up);

/// Stands a box upright, with its centre at 0 and a longest side of 1.
Eigen::Affine3d to_view(const Box& box, const Eigen::Matrix3d& upright);

/// Darkens a solid's surface where more of the solid is in front of it. Shares are from 0 to 1.
void shade_creases(Surface& surface, const Voxels& solid, const Eigen::Affine3d& to_view);

/// For a card, of a surface that came from voxels.
std::shared_ptr<const Image> thumbnail_of(const Surface& surface);

}  // namespace ot::viewer
