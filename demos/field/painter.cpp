#include "field/painter.hpp"

#include <algorithm>

#include "ot/lagrangian/grid_interpolation.hpp"

namespace ot::demo {
namespace {

constexpr glm::vec3 paper(0.125F, 0.13F, 0.15F);

/// Over both ends, and including 0.
std::pair<double, double> range_of(const Ends& ends) {
  const auto [a, b] = std::ranges::minmax(ends[0].channels[0].values);
  const auto [c, d] = std::ranges::minmax(ends[1].channels[0].values);
  return {std::min({a, c, 0.0}), std::max({b, d, 1e-300})};
}

void set_pixel(Image& image, std::size_t index, glm::vec3 colour) {
  for (int c = 0; c < 3; ++c) image.pixels[4 * index + c] = colour[c];
}

/// Blue to white above 0, and orange below.
Image heat_map(const Array& array, double peak) {
  Image image(static_cast<int>(array.shape[1]), static_cast<int>(array.shape[0]));
  const std::size_t depth = array.values.size() / image.size();
  for (std::size_t i = 0; i < image.size(); ++i) {
    const double extreme = std::ranges::max(std::span(&array.values[i * depth], depth), {},
                                            [](double value) { return std::abs(value); });
    const auto level = static_cast<float>(std::min(std::abs(extreme) / peak, 1.0));
    const glm::vec3 middle =
        extreme < 0 ? glm::vec3(0.75F, 0.36F, 0.12F) : glm::vec3(0.2F, 0.36F, 0.66F);
    set_pixel(image, i,
              level < 0.6F ? glm::mix(paper, middle, level / 0.6F)
                           : glm::mix(middle, glm::vec3(0.93F), (level - 0.6F) / 0.4F));
  }
  return image;
}

Image shown(const Field& field, const Ends& ends) {
  if (field.kind == Field::Kind::array) {
    const auto [low, high] = range_of(ends);
    if (field.shape().size() > 1) return heat_map(field.channels[0], std::max(-low, high));
    Image blank(1, 1);
    set_pixel(blank, 0, paper);
    return blank;
  }
  Image image = image_of(field);
  image.depth = 8;
  for (std::size_t i = 0; i < image.size() && field.kind == Field::Kind::hdr; ++i) {
    for (int c = 0; c < 3; ++c)
      image.pixels[4 * i + c] =
          linear_to_srgb(static_cast<float>(-std::expm1(-2 * field.channels[c].values[i])));
  }
  return image;
}

}  // namespace

glm::vec2 view_size(const Field& field) {
  if (field.shape().size() == 1) return {1.6F, 1};
  const float aspect = static_cast<float>(field.shape()[1]) / static_cast<float>(field.shape()[0]);
  return {field.kind == Field::Kind::array ? std::clamp(aspect, 0.25F, 4.0F) : aspect, 1};
}

void FieldPainter::draw(const Field& field, const Ends& ends, glm::vec3 colour,
                        const viewer::Frame& frame) {
  const glm::vec2 size = view_size(field);
  pictures_.draw(viewer::gl::Texture(shown(field, ends)), size, frame);
  if (field.shape().size() > 1) return;
  const std::pair<double, double> range = range_of(ends);
  const auto height = [&](double value) {
    return static_cast<float>(0.42 - 0.78 * (value - range.first) / (range.second - range.first));
  };
  std::vector<viewer::Segment> segments{
      {{-size.x / 2, height(0)}, {size.x / 2, height(0)}, {1, 1, 1, 0.15F}, 0.003F}};
  const auto add_curve = [&](const Field& curve, glm::vec3 ink, float width) {
    const Array few =
        resized(curve.channels[0], {std::clamp<std::size_t>(curve.shape()[0], 2, 2000)});
    std::vector<glm::vec2> points;
    points.reserve(few.values.size());
    const auto last = static_cast<float>(few.values.size() - 1);
    for (const double value : few.values)
      points.emplace_back(size.x * 0.94F * (static_cast<float>(points.size()) / last - 0.5F),
                          height(value));
    viewer::add_path(segments, points, {ink, 1}, width);
  };
  for (const Field& end : ends) add_curve(end, glm::vec3(0.26F, 0.27F, 0.3F), 0.004F);
  add_curve(field, colour, 0.009F);
  lines_.draw(segments, frame);
}

void FieldPainter::draw_course(const Course& course, const std::vector<Trajectory>& runs,
                               const viewer::Frame& frame) {
  const auto place = [](const Eigen::Array2d& point) {
    return glm::vec2(point.x(), point.y()) - 0.5F;
  };
  std::vector<viewer::Segment> segments;
  for (const Trajectory& run : runs) {
    std::vector<glm::vec2> points(run.places.size());
    std::ranges::transform(run.places, points.begin(), place);
    const glm::vec4 ink =
        run.arrives ? glm::vec4(1, 0.78F, 0.4F, 0.75F) : glm::vec4(0.62F, 0.62F, 0.68F, 0.6F);
    viewer::add_path(segments, points, ink, 0.003F);
    segments.push_back({points[0], points[0], ink, 0.011F});
  }
  const auto add_square = [&](const Eigen::Array2d& centre, double reach, glm::vec3 ink) {
    std::vector<glm::vec2> corners;
    for (const Eigen::Array2d& corner : {Eigen::Array2d(1, 1), {1, -1}, {-1, -1}, {-1, 1}, {1, 1}})
      corners.push_back(place(centre + reach * corner));
    viewer::add_path(segments, corners, {ink, 1}, 0.008F);
  };
  add_square(course.obstacle, Course::obstacle_reach, {0.95F, 0.33F, 0.3F});
  add_square(course.goal, Course::goal_reach, {0.3F, 0.85F, 0.45F});
  lines_.draw(segments, frame);
}

}  // namespace ot::demo
