#pragma once

// The playground's pictures. Each is on a tile about the origin, of height 1, with y down.

#include "playground/lab.hpp"
#include "viewer/line_renderer.hpp"
#include "viewer/picture_renderer.hpp"

namespace ot::demo {

inline constexpr glm::vec2 plot_size{1.9F, 1};

/// That of a distribution.
glm::vec2 tile_size(const Results& results);

const TechniqueName& name_of(Technique technique);

/// The axes' numbers and the curves' names.
std::vector<viewer::Caption> plot_captions(const Results& results);

class Figures {
 public:
  void draw_input(const Results& results, int input, const viewer::Frame& frame);
  /// Without a trial, these three draw an empty tile.
  void draw_interpolation(const Results& results, const Trial* trial, double time,
                          const viewer::Frame& frame);
  /// On a line, the plan's matrix. In the plane, arrows and cells.
  void draw_plan(const Results& results, const Trial* trial, double time,
                 const viewer::Frame& frame);
  void draw_grid(const Results& results, const Trial* trial, const viewer::Frame& frame);
  void draw_plot(const Results& results, const viewer::Frame& frame);
  /// In the top left corner of a tile.
  void draw_label(std::string_view text, glm::vec2 tile, const viewer::Frame& frame);
  void draw_polygon(int corners, const viewer::Frame& frame);

 private:
  /// `values` run from 0 to 1.
  void draw_density(const Vector& values, bool on_line, glm::vec3 colour, glm::vec2 size,
                    const viewer::Frame& frame);
  void draw_tile(glm::vec2 size, const viewer::Frame& frame);
  void draw_matrix(const Results& results, const Trial& trial, const viewer::Frame& frame);

  viewer::PictureRenderer pictures_;
  viewer::LineRenderer lines_;
};

}  // namespace ot::demo
