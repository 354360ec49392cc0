#include "morph/looks.hpp"

#include <oneapi/tbb/parallel_for.h>

#include "ot/io/image.hpp"

namespace ot::demo {
namespace {

using viewer::to_glm;

constexpr glm::vec3 plain{0.86F, 0.83F, 0.78F};
constexpr glm::vec3 blended{0.55F, 0.68F, 0.9F};
constexpr glm::vec3 torn{1.0F, 0.16F, 0.12F};

float largest(glm::vec3 values) {
  return std::max({values.x, values.y, values.z});
}

Voxels clamped(const Voxels& solid) {
  return {solid.lattice, solid.values.max(0).min(1)};
}

template <class Colour>
void paint(Look& look, const Voxels& figure, const Eigen::Affine3d& to_view,
           const Colour& colour_at) {
  const Lattice& lattice = figure.lattice;
  look.picture = Image(lattice.size.x(), lattice.size.y());
  look.picture.has_alpha = true;
  look.picture_box = lattice.bounds().transformed(to_view);
  tbb::parallel_for(0, lattice.size.x(), [&](int x) {
    for (int y = 0; y < lattice.size.y(); ++y) {
      const float share = figure[{x, y, 0}];
      const std::span<float, 4> pixel = look.picture.at(x, lattice.size.y() - 1 - y);
      const glm::vec3 colour = share > -1 ? colour_at(lattice.centre({x, y, 0})) : glm::vec3(0.6F);
      for (int c = 0; c < 3; ++c) pixel[c] = colour[c];
      pixel[3] = std::clamp(1.5F * share - 0.25F, 0.0F, 1.0F);
    }
  });
}

/// In the middle of a card's frame, on its dark ground.
std::shared_ptr<const Image> thumbnail_of(const Image& picture) {
  const Image small = io::reduce_image(picture, 68);
  auto image = std::make_shared<Image>(96, 72);
  for (std::size_t i = 0; i < image->pixels.size(); ++i) image->pixels[i] = i % 4 == 3 ? 1 : 0.1F;
  for (int y = 0; y < small.height; ++y) {
    for (int x = 0; x < small.width; ++x) {
      const auto pixel = image->at(x + (96 - small.width) / 2, y + (72 - small.height) / 2);
      for (int c = 0; c < 3; ++c)
        pixel[c] = std::lerp(pixel[c], small.at(x, y)[c], small.at(x, y)[3]);
    }
  }
  return image;
}

}  // namespace

Scene::Scene(Morph made, viewer::Up up) : morph(std::move(made)) {
  Box all;
  for (const MorphShape& shape : morph.shapes()) all.extend(shape.placed_bounds());
  to_view = viewer::to_view(
      all, flat() ? Eigen::Matrix3d(Point(1, -1, 1).asDiagonal()) : viewer::upright(up));
  box = all.transformed(to_view);
  first_box_ = morph.shapes()[0].placed_bounds().transformed(to_view);
}

Places Scene::places_of(const Track& track) const {
  return {to_glm(to_view * track.places[0]), to_glm(to_view * track.places[1]),
          to_glm(to_view * track.places[2])};
}

glm::vec3 Scene::colour(const Places& places, float tear, Style style) const {
  glm::vec3 base = plain;
  if (style.coloured) {
    const glm::vec3 sides = glm::max(to_glm(first_box_.sizes()), 1e-9F);
    glm::vec3 at = glm::smoothstep(0.0F, 1.0F, (places[0] - to_glm(first_box_.min())) / sides);
    if (flat()) at = {at.x, 1 - at.y, 0.7F};
    const glm::vec3 low =
        glm::mix(glm::vec3(0.36F, 0.62F, 1.0F), glm::vec3(1.0F, 0.45F, 0.66F), at.x);
    const glm::vec3 high =
        glm::mix(glm::vec3(0.35F, 0.97F, 0.82F), glm::vec3(1.0F, 0.85F, 0.38F), at.x);
    base = glm::mix(glm::mix(low, high, at.y), glm::vec3(1), 0.45F * (1 - at.z));
  }
  return style.tears ? glm::mix(glm::mix(base, plain, 0.6F), torn, tear) : base;
}

void Scene::prepare_views() {
  cells.resize(count());
  for (int k = 0; k < count(); ++k) {
    for (const MovingCell& cell : morph.cells(k)) {
      CellLook& look =
          cells[k].emplace_back(CellLook{places_of(cell.centroid),
                                         {cell.depths[0], cell.depths[1], cell.depths[2]},
                                         cell.centroid.tear});
      for (const Track& vertex : cell.vertices) look.vertices.push_back(places_of(vertex));
      for (const std::vector<int>& face : cell.faces) {
        for (std::size_t j = 2; j < face.size(); ++j)
          look.triangles.emplace_back(face[0], face[j - 1], face[j]);
      }
    }
    const Voxels& distances = morph.shapes()[k].distances();
    triangles[k] =
        3.0F * static_cast<float>((distances.values.abs() < distances.lattice.step / 2).count());
    glm::vec3 weights(0);
    weights[k] = 1;
    const LookPointer look = transport(weights, {}, 30'000);
    cards[k].thumbnail = flat() ? thumbnail_of(look->picture) : viewer::thumbnail_of(look->surface);
  }
}

double Scene::coarseness(glm::vec3 weights, double budget) const {
  // A figure's pixels count as a quarter of a triangle each.
  const double finest = flat()
                            ? static_cast<double>(morph.shapes()[0].distances().values.size()) / 4
                            : glm::dot(weights, triangles);
  return std::max(1.0, std::sqrt(finest / budget));
}

LookPointer Scene::transport(glm::vec3 weights, Style style, double budget) const {
  auto look = std::make_shared<Look>(Look{weights});
  const MorphStage stage = morph.at(to_weights(weights), coarseness(weights, budget));
  if (flat()) {
    paint(*look, stage.solid(), to_view, [&](const Point& point) {
      const Track track = stage.track(point);
      return colour(places_of(track), track.tear, style);
    });
    return look;
  }
  const Mesh mesh = stage.surface();
  look->surface = viewer::surface_of(mesh, to_view, plain);
  look->surface.closed = true;
  look->places.resize(mesh.vertices.size());
  tbb::parallel_for(std::size_t{0}, mesh.vertices.size(), [&](std::size_t k) {
    const Track track = stage.track(mesh.vertices[k]);
    look->places[k] = places_of(track);
    look->surface.vertices[k].colour = colour(look->places[k], track.tear, style);
  });
  viewer::shade_creases(look->surface, clamped(stage.solid()), to_view);
  return look;
}

LookPointer Scene::blend(glm::vec3 weights, double budget) const {
  auto look = std::make_shared<Look>(Look{weights});
  const Voxels solid = morph.blend(to_weights(weights), coarseness(weights, budget));
  if (flat()) {
    paint(*look, solid, to_view, [](const Point&) { return blended; });
    return look;
  }
  look->surface = viewer::surface_of(isosurface(solid), to_view, blended);
  look->surface.closed = true;
  viewer::shade_creases(look->surface, clamped(solid), to_view);
  return look;
}

viewer::Surface cell_surface(const Scene& scene, glm::vec3 weights, Style style, CellStyle cells,
                             bool draft) {
  viewer::Surface surface{.closed = true};
  const auto cut =
      static_cast<float>(std::lerp(scene.box.max().z(), scene.box.min().z(), cells.cut));
  const auto cell_size =
      static_cast<float>(scene.to_view.linear().col(0).norm() * scene.morph.shapes()[0].size /
                         std::cbrt(scene.cells[0].size()));
  const float seen =
      scene.flat() ? HUGE_VALF
                   : (draft ? 1.0F : 2.0F) + 8 * static_cast<float>(cells.explode * cells.explode);
  for (int k = 0; k < scene.count(); ++k) {
    const float growth = glm::smoothstep(0.85F, 0.99F, weights[k] / largest(weights));
    if (growth == 0) continue;
    const float scale = growth / static_cast<float>(1 + cells.explode);
    for (std::size_t i = 0; i < scene.cells[k].size(); ++i) {
      const CellLook& cell = scene.cells[k][i];
      const glm::vec3 centre = cell.centroid * weights;
      float depth = cells.cut > 0 && !scene.flat() ? (cut - centre.z) / cell_size : HUGE_VALF;
      if (depth < 0) continue;
      for (int j = 0; j < scene.count(); ++j)
        depth = weights[j] > 0 ? std::min(depth, cell.depths[j]) : depth;
      if (depth > seen) continue;
      // Neighbours differ a little in brightness.
      const float shade = 0.86F + 0.14F * static_cast<float>(i * 2654435761U >> 8 & 255) / 255;
      const glm::vec3 colour = shade * scene.colour(cell.centroid, cell.tear, style);
      const auto first = static_cast<unsigned>(surface.vertices.size());
      for (const Places& vertex : cell.vertices)
        surface.vertices.push_back({glm::mix(centre, vertex * weights, scale), {0, 1, 0}, colour});
      for (const glm::uvec3& corners : cell.triangles) surface.triangles.push_back(corners + first);
    }
  }
  return surface;
}

}  // namespace ot::demo
