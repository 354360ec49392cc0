#pragma once

#include <deque>
#include "palette/grader.hpp"
#include "viewer/gl.hpp"

namespace ot::demo {

/// Keeps a grade's pictures, tables and clouds on the GPU, so that strength and wipe cost no
/// upload.
class PaletteRenderer {
 public:
  PaletteRenderer();

  void show(const std::shared_ptr<const Grade>& grade);

  /// `wipe` is the share of the view's width that shows the photo as it was.
  void draw_photo(bool blended, double strength, double wipe, const viewer::Frame& frame) const;
  void draw_reference(const viewer::Frame& frame) const;
  /// Harmonised photos, each before and after.
  void draw_set(double strength, const viewer::Frame& frame) const;
  void draw_cloud(int index, const viewer::Frame& frame) const;

 private:
  struct Cloud {
    viewer::gl::Vertices colours{3};
  };

  void draw_sheet(const Image& image, const viewer::Frame& frame) const;

  std::shared_ptr<const Grade> grade_;
  std::deque<viewer::gl::Texture> set_;
  viewer::gl::Program graded_{"sheet", "graded"};
  viewer::gl::Program swatches_{"swatches"};
  viewer::gl::Program edges_{"swatches", "cube_edges"};
  viewer::gl::Quad quad_;
  viewer::gl::Vertices cube_{3};
  std::optional<viewer::gl::Texture> photo_;
  std::optional<viewer::gl::Texture> reference_;
  viewer::gl::Texture table_{GL_TEXTURE_3D};
  viewer::gl::Texture blended_table_{GL_TEXTURE_3D};
  std::array<Cloud, 3> clouds_;
};

/// The largest box of the image's shape that fits the photo's, whose height is 1.
glm::vec2 sheet_size(const Image& image, const Image& photo);

}  // namespace ot::demo
