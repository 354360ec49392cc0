#include "shape/scene.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>

#include <glm/gtc/matrix_transform.hpp>

namespace ot::demo {
namespace {

/// The axes that run to the right and up in a slice, and their signs.
std::array<Point, 2> slice_axes(int axis) {
  if (axis == 0) return {-Point::UnitZ(), Point::UnitY()};
  return {Point::UnitX(), axis == 1 ? Point(-Point::UnitZ()) : Point::UnitY()};
}

/// The density in the unit in which the observation is 1.
Voxels field_of(const Projection& projection, const Observation& observation) {
  const Voxels& masses = projection.density.masses;
  Voxels posed = resample({projection.pose(masses.lattice), masses.values},
                          Eigen::Affine3d::Identity(), observation.solid.lattice);
  const float observed = (posed.values * observation.coverage.values).sum();
  posed.values *= observation.solid.values.sum() / std::max(observed, 1e-20F);
  return posed;
}

}  // namespace

Eigen::Affine3d to_view(const Box& box, const Eigen::Matrix3d& upright) {
  return Eigen::Affine3d(upright).scale(1 / box.sizes().maxCoeff()).translate(-box.center());
}

void add_exhibits(Scene& scene, const Observation& observation, const Projection& linear,
                  const Projection& transport, const Voxels& completed, const Voxels& removed) {
  std::vector<Exhibit>& all = scene.exhibits = {{{}, observation.solid}, {}, {}, {{}, completed}};
  const auto surface = [&](const Voxels& solid, glm::vec3 colour,
                           const Voxels* coverage = nullptr) {
    return surface_for(solid, scene.to_view, colour, coverage);
  };
  tbb::parallel_invoke(
      [&] { all[Scene::damaged].surface = surface(observation.solid, paint::observed); },
      [&] {
        all[Scene::linear] = {surface(linear.solid, paint::linear), field_of(linear, observation)};
      },
      [&] {
        all[Scene::transport] = {surface(transport.solid, paint::transport),
                                 field_of(transport, observation)};
      },
      [&] {
        all[Scene::completed].surface = surface(completed, paint::transport, &observation.coverage);
      },
      [&] { scene.ghost = surface(removed, paint::observed); });
}

Gallery gallery_of(const std::vector<Voxels>& members, const Eigen::Matrix3d& upright) {
  const Box box = members[0].lattice.bounds();
  const Eigen::Affine3d placement = to_view(box, upright);
  Gallery gallery{std::vector<Member>(members.size()), box.transformed(placement)};
  // No member fills the whole box.
  gallery.box = {0.85 * gallery.box.min(), 0.85 * gallery.box.max()};
  tbb::parallel_for(std::size_t{0}, members.size(), [&](std::size_t k) {
    const SurfacePointer surface = surface_for(members[k], placement, paint::observed);
    gallery.members[k] = {surface, thumbnail_of(*surface)};
  });
  return gallery;
}

SurfacePointer surface_for(const Voxels& solid, const Eigen::Affine3d& to_view, glm::vec3 colour,
                           const Voxels* coverage) {
  const Mesh mesh = isosurface(solid);
  auto surface = std::make_shared<viewer::Surface>(viewer::surface_of(mesh, to_view, colour));
  const Box box = solid.lattice.bounds();
  const double reach = box.sizes().maxCoeff() / 24;
  const Voxels crowding = blurred(
      resample(solid, Eigen::Affine3d::Identity(), Lattice::around(box, reach / 1.5, 2)), 1.5);
  const Eigen::Matrix3d back = to_view.linear().inverse();
  tbb::parallel_for(std::size_t{0}, mesh.vertices.size(), [&](std::size_t k) {
    viewer::MeshVertex& vertex = surface->vertices[k];
    const Point normal =
        (back * Point(vertex.normal.x, vertex.normal.y, vertex.normal.z)).normalized();
    if (coverage != nullptr) {
      const float seen = coverage->at(mesh.vertices[k] - solid.lattice.step / 2 * normal);
      vertex.colour = glm::mix(colour, paint::observed, glm::smoothstep(0.1F, 0.9F, seen));
    }
    vertex.colour *=
        1 - std::min(0.5F, 1.1F * crowding.at(mesh.vertices[k] + 1.6 * reach * normal));
  });
  return surface;
}

std::shared_ptr<const Image> thumbnail_of(const viewer::Surface& surface) {
  Image image(96, 72);
  for (std::size_t i = 0; i < image.pixels.size(); ++i) image.pixels[i] = i % 4 == 3 ? 1 : 0.1F;
  const glm::mat3 turn(glm::rotate(glm::rotate(glm::mat4(1), 0.35F, {1, 0, 0}), -0.6F, {0, 1, 0}));
  glm::vec3 low(HUGE_VALF);
  glm::vec3 high(-HUGE_VALF);
  for (const viewer::MeshVertex& vertex : surface.vertices) {
    low = glm::min(low, turn * vertex.position);
    high = glm::max(high, turn * vertex.position);
  }
  const float scale = std::min(88 / (high.x - low.x + 1e-9F), 66 / (high.y - low.y + 1e-9F));
  // The vertices are about a pixel apart, so a dot for each draws the surface.
  std::vector<float> depths(image.size(), -HUGE_VALF);
  for (const viewer::MeshVertex& vertex : surface.vertices) {
    const glm::vec3 place = scale * (turn * vertex.position - (low + high) / 2.0F);
    const float light = 0.6F + 0.4F * glm::dot(turn * vertex.normal, {-0.45F, 0.7F, 0.55F});
    for (int dot = 0; dot < 4; ++dot) {
      const int x = static_cast<int>(47.5F + place.x) + dot % 2;
      const int y = static_cast<int>(35.5F - place.y) + dot / 2;
      float& depth = depths[y * image.width + x];
      if (place.z < depth) continue;
      depth = place.z;
      for (int c = 0; c < 3; ++c) image.at(x, y)[c] = light * paint::observed[c];
    }
  }
  return std::make_shared<Image>(std::move(image));
}

glm::vec2 slice_size(const Scene& scene, int axis) {
  const auto [right, up] = slice_axes(axis);
  const Point sides = scene.box.sizes().array() + 0.16;
  const double height = std::abs(sides.dot(up));
  return {std::max(std::abs(sides.dot(right)), 1.3 * height), height};
}

Image slice_of(const Scene& scene, Scene::Place place, int axis, double position) {
  const glm::vec2 size = slice_size(scene, axis);
  const float pitch = std::max(size.x, size.y) / 320;
  Image image(static_cast<int>(size.x / pitch), static_cast<int>(size.y / pitch));
  const std::array<Point, 2> axes = slice_axes(axis);
  const Point middle =
      scene.box.center() + (position - 0.5) * scene.box.sizes()[axis] * Point::Unit(axis);
  const Eigen::Affine3d back = scene.to_view.inverse();
  tbb::parallel_for(0, image.height, [&](int y) {
    for (int x = 0; x < image.width; ++x) {
      const Point point = back * (middle + ((x + 0.5) / image.width - 0.5) * size.x * axes[0] +
                                  (0.5 - (y + 0.5) / image.height) * size.y * axes[1]);
      const float seen = scene.region.contains(point) ? 1 : 0;
      const glm::vec3 full = place == Scene::linear ? paint::linear
                             : place == Scene::transport
                                 ? paint::transport
                                 : glm::mix(paint::transport, paint::observed, seen);
      const bool hatched = (x + y) % 14 < 3;
      const glm::vec3 empty =
          glm::vec3(0.125F, 0.13F, 0.15F) + (1 - seen) * (hatched ? 0.1F : 0.02F);
      const float density = std::clamp(scene.exhibits[place].field.at(point), 0.0F, 1.0F);
      const glm::vec3 colour = glm::mix(empty, full, density);
      for (int c = 0; c < 3; ++c) image.at(x, y)[c] = colour[c];
    }
  });
  return image;
}

}  // namespace ot::demo
