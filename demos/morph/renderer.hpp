#pragma once

#include "morph/looks.hpp"
#include "viewer/line_renderer.hpp"
#include "viewer/picture_renderer.hpp"

namespace ot::demo {

using ScenePointer = std::shared_ptr<const Scene>;

/// Draws a morph. In the window, surfaces are made on another thread; until one arrives, the last
/// one's vertices are moved along their tracks.
class MorphRenderer {
 public:
  enum Place { transport, blend, first_input, places = first_input + max_morph_shapes };

  explicit MorphRenderer(std::function<void()> wake) : worker_(std::move(wake)) {}

  void draw_transport(const ScenePointer& scene, glm::vec3 weights, Style style,
                      const viewer::Frame& frame);
  void draw_blend(const ScenePointer& scene, glm::vec3 weights, const viewer::Frame& frame);
  void draw_input(const ScenePointer& scene, int shape, Style style, const viewer::Frame& frame);
  void draw_cells(const ScenePointer& scene, glm::vec3 weights, Style style, CellStyle cells,
                  const viewer::Frame& frame);
  void draw_triangle(const Scene& scene, const viewer::Frame& frame);

  /// Takes in finished surfaces and starts on the next.
  void refresh();
  /// How many have come for a place.
  [[nodiscard]] int edition(int place) const { return slots_[place].edition; }

 private:
  struct Order {
    ScenePointer scene;
    glm::vec3 weights{0};
    Style style;
    double budget = 0;

    bool operator==(const Order&) const = default;
  };
  struct Slot {
    Order wanted;
    Order made;
    LookPointer look;
    int edition = 0;
    std::pair<LookPointer, glm::vec3> uploaded;
    viewer::MeshRenderer mesh;
    std::optional<viewer::gl::Texture> texture;
  };

  static LookPointer make(int place, const Order& order);
  void draw(int place, const Order& order, const viewer::Frame& frame);
  void start_work();

  std::array<Slot, places> slots_;
  Order cells_order_;
  CellStyle cell_style_;
  viewer::MeshRenderer cells_;
  viewer::gl::Vertices flat_vertices_{3, 3, 3};
  viewer::gl::Program facets_{"mesh", "mesh_facets"};
  viewer::gl::Program flat_{"mesh", "mesh_flat"};
  viewer::PictureRenderer pictures_;
  viewer::LineRenderer lines_;
  viewer::Worker worker_;
};

}  // namespace ot::demo
