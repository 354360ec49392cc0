#include "shape/scene.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>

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
  const Eigen::Affine3d placement = viewer::to_view(box, upright);
  Gallery gallery{std::vector<Member>(members.size()), box.transformed(placement)};
  // No member fills the whole box.
  gallery.box = {0.85 * gallery.box.min(), 0.85 * gallery.box.max()};
  tbb::parallel_for(std::size_t{0}, members.size(), [&](std::size_t k) {
    const SurfacePointer surface = surface_for(members[k], placement, paint::observed);
    gallery.members[k] = {surface, viewer::thumbnail_of(*surface)};
  });
  return gallery;
}

SurfacePointer surface_for(const Voxels& solid, const Eigen::Affine3d& to_view, glm::vec3 colour,
                           const Voxels* coverage) {
  const Mesh mesh = isosurface(solid);
  auto surface = std::make_shared<viewer::Surface>(viewer::surface_of(mesh, to_view, colour));
  const Eigen::Matrix3d back = to_view.linear().inverse();
  for (std::size_t k = 0; k < mesh.vertices.size() && coverage != nullptr; ++k) {
    viewer::MeshVertex& vertex = surface->vertices[k];
    const Point normal = (back * viewer::to_point(vertex.normal)).normalized();
    const float seen = coverage->at(mesh.vertices[k] - solid.lattice.step / 2 * normal);
    vertex.colour = glm::mix(colour, paint::observed, glm::smoothstep(0.1F, 0.9F, seen));
  }
  viewer::shade_creases(*surface, solid, to_view);
  return surface;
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
