#include "viewer/solids.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <glm/gtc/matrix_transform.hpp>

namespace ot::viewer {

std::vector<program::Option<Up>> up_options() {
  return {{Up::x, "x", "x"},         {Up::y, "y", "y"},         {Up::z, "z", "z"},
          {Up::minus_x, "-x", "-x"}, {Up::minus_y, "-y", "-y"}, {Up::minus_z, "-z", "-z"}};
}

Eigen::Matrix3d upright(Up up) {
  const int axis = static_cast<int>(up) % 3;
  const Point y = (up >= Up::minus_x ? -1 : 1) * Point::Unit(axis);
  const Point x = axis == 0 ? Point(y.cross(Point::UnitZ())) : Point::UnitX();
  return (Eigen::Matrix3d() << x, y, x.cross(y)).finished().transpose();
}

Eigen::Affine3d to_view(const Box& box, const Eigen::Matrix3d& upright) {
  return Eigen::Affine3d(upright).scale(1 / box.sizes().maxCoeff()).translate(-box.center());
}

void shade_creases(Surface& surface, const Voxels& solid, const Eigen::Affine3d& to_view) {
  const Box box = solid.lattice.bounds();
  const double reach = box.sizes().maxCoeff() / 24;
  const Voxels crowding = blurred(
      resample(solid, Eigen::Affine3d::Identity(), Lattice::around(box, reach / 1.5, 2)), 1.5);
  const Eigen::Affine3d back = to_view.inverse();
  tbb::parallel_for(std::size_t{0}, surface.vertices.size(), [&](std::size_t k) {
    MeshVertex& vertex = surface.vertices[k];
    const Point normal = (back.linear() * to_point(vertex.normal)).normalized();
    vertex.colour *=
        1 -
        std::min(0.5F, 1.1F * crowding.at(back * to_point(vertex.position) + 1.6 * reach * normal));
  });
}

std::shared_ptr<const Image> thumbnail_of(const Surface& surface) {
  Image image(96, 72);
  for (std::size_t i = 0; i < image.pixels.size(); ++i) image.pixels[i] = i % 4 == 3 ? 1 : 0.1F;
  const glm::mat3 turn(glm::rotate(glm::rotate(glm::mat4(1), 0.35F, {1, 0, 0}), -0.6F, {0, 1, 0}));
  glm::vec3 low(HUGE_VALF);
  glm::vec3 high(-HUGE_VALF);
  for (const MeshVertex& vertex : surface.vertices) {
    low = glm::min(low, turn * vertex.position);
    high = glm::max(high, turn * vertex.position);
  }
  const float scale = std::min(88 / (high.x - low.x + 1e-9F), 66 / (high.y - low.y + 1e-9F));
  // The vertices are about a pixel apart, so a dot for each draws the surface.
  std::vector<float> depths(image.size(), -HUGE_VALF);
  for (const MeshVertex& vertex : surface.vertices) {
    const glm::vec3 place = scale * (turn * vertex.position - (low + high) / 2.0F);
    const float light = 0.6F + 0.4F * glm::dot(turn * vertex.normal, {-0.45F, 0.7F, 0.55F});
    for (int dot = 0; dot < 4; ++dot) {
      const int x = static_cast<int>(47.5F + place.x) + dot % 2;
      const int y = static_cast<int>(35.5F - place.y) + dot / 2;
      float& depth = depths[y * image.width + x];
      if (place.z < depth) continue;
      depth = place.z;
      for (int c = 0; c < 3; ++c) image.at(x, y)[c] = light * vertex.colour[c];
    }
  }
  return std::make_shared<Image>(std::move(image));
}

}  // namespace ot::viewer
