#include "palette/renderer.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace ot::demo {
namespace {

void upload(const ColourLut& lut, const viewer::gl::Texture& texture) {
  texture.bind(0);
  constexpr int size = ColourLut::size;
  glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA16, size, size, size, 0, GL_RGB, GL_FLOAT,
               lut.nodes.data());
}

}  // namespace

glm::vec2 sheet_size(const Image& image, const Image& photo) {
  const glm::vec2 size(image.width, image.height);
  const glm::vec2 room = glm::vec2(photo.width, photo.height) / static_cast<float>(photo.height);
  return size * std::min(room.x / size.x, room.y / size.y);
}

PaletteRenderer::PaletteRenderer() {
  std::vector<glm::vec3> ends;
  for (int corner = 0; corner < 8; ++corner) {
    for (const int axis : {1, 2, 4}) {
      if ((corner & axis) != 0) continue;
      for (const int end : {corner, corner | axis})
        ends.emplace_back(end & 1, end >> 1 & 1, end >> 2);
    }
  }
  cube_.upload(ends);
}

void PaletteRenderer::show(const std::shared_ptr<const Grade>& grade) {
  if (grade == grade_) return;
  if (!grade_ || grade_->photo != grade->photo) photo_.emplace(grade->photo->content);
  if (grade->only_reference && (!grade_ || grade_->only_reference != grade->only_reference)) {
    reference_.emplace(grade->only_reference->content);
  }
  grade_ = grade;
  set_.clear();
  for (const Image& image : grade->thumbnails) set_.emplace_back(image);
  upload(grade->photos[0].regrade.lut, table_);
  upload(grade->blended, blended_table_);
  for (std::size_t k = 0; k < clouds_.size(); ++k) {
    std::vector<Rgb> colours;
    for (const Swatch& swatch : grade->clouds[k]) colours.push_back(swatch.colour);
    clouds_[k].colours.upload(colours);
  }
}

void PaletteRenderer::draw_sheet(const Image& image, const viewer::Frame& frame) const {
  graded_.set("transform", frame.projection * frame.view)
      .set("size", sheet_size(image, grade_->photo->content));
  graded_.set("photo", 0).set("table", 1);
  quad_.draw();
}

void PaletteRenderer::draw_photo(bool blended, double strength, double wipe,
                                 const viewer::Frame& frame) const {
  (blended ? blended_table_ : table_).bind(1);
  photo_->bind(0);
  graded_.set("strength", static_cast<float>(strength))
      .set("wipe", static_cast<float>(wipe * frame.pixels.x));
  draw_sheet(grade_->photo->content, frame);
}

void PaletteRenderer::draw_reference(const viewer::Frame& frame) const {
  table_.bind(1);
  reference_->bind(0);
  graded_.set("strength", 0.0F);
  draw_sheet(grade_->only_reference->content, frame);
}

void PaletteRenderer::draw_set(double strength, const viewer::Frame& frame) const {
  const glm::vec2 sheet = sheet_size(grade_->photo->content, grade_->photo->content);
  const auto count = static_cast<float>(set_.size());
  // Pairs side by side, in one or two columns.
  const glm::vec2 pairs(count > 2 ? 2 : 1, std::ceil(count / (count > 2 ? 2.0F : 1.0F)));
  const glm::vec2 cell = sheet / pairs / glm::vec2(2, 1);
  const viewer::gl::Texture table(GL_TEXTURE_3D);
  for (int k = 0; k < std::ssize(set_); ++k) {
    upload(grade_->photos[k].regrade.lut, table);
    table.bind(1);
    set_[k].bind(0);
    const glm::vec2 pixels(grade_->thumbnails[k].width, grade_->thumbnails[k].height);
    const glm::vec2 size = pixels * std::min(0.94F * cell.x / pixels.x, 0.94F * cell.y / pixels.y);
    const glm::ivec2 place(k % static_cast<int>(pairs.x), k / static_cast<int>(pairs.x));
    for (const float side : {-0.5F, 0.5F}) {
      const glm::vec2 centre =
          sheet * ((glm::vec2(place) + 0.5F) / pairs - 0.5F) + glm::vec2(side * size.x, 0);
      graded_.set("transform", glm::translate(frame.projection * frame.view, {centre, 0}))
          .set("size", size);
      graded_.set("photo", 0)
          .set("table", 1)
          .set("wipe", 0.0F)
          .set("strength", side > 0 ? static_cast<float>(strength) : 0);
      quad_.draw();
    }
  }
}

void PaletteRenderer::draw_cloud(int index, const viewer::Frame& frame) const {
  // Dark colours need something lighter behind them.
  glClearColor(0.2F, 0.208F, 0.227F, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  const glm::mat4 transform = frame.projection * frame.view;
  swatches_.set("transform", transform)
      .set("point_size", std::max(2.0F, static_cast<float>(frame.pixels.y) / 110));
  clouds_[index].colours.draw(GL_POINTS);
  edges_.set("transform", transform);
  cube_.draw(GL_LINES);
}

}  // namespace ot::demo
