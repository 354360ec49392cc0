#include "ot/video/strokes.hpp"

namespace ot {

Stroke dotted(Stroke stroke, int width, int height) {
  const Eigen::Vector2f size(width, height);
  const float spacing = std::max(stroke.radius * size.maxCoeff() / 3, 0.5F);
  std::vector<Eigen::Vector2f> dots;
  for (const Eigen::Vector2f& point : stroke.points) {
    const Eigen::Vector2f from = dots.empty() ? point : dots.back();
    const int steps = std::max(
        1, static_cast<int>(std::ceil((point - from).cwiseProduct(size).norm() / spacing)));
    for (int k = 1; k <= steps; ++k) dots.emplace_back(from + (point - from) * k / steps);
  }
  stroke.points = std::move(dots);
  return stroke;
}

void cover_dots(const Stroke& stroke, float softness, Plane& cover) {
  const Eigen::Array2f size(cover.cols(), cover.rows());
  const float radius = std::max(stroke.radius * size.maxCoeff(), 1.0F);
  const float fade = std::max(softness * radius, 1.0F);
  for (const Eigen::Vector2f& point : stroke.points) {
    const Eigen::Array2f centre = point.array() * size - 0.5F;
    const Eigen::Array2i low = (centre - radius).max(0).cast<int>();
    const Eigen::Array2i end = (centre + radius + 2).min(size).cast<int>();
    if ((end <= low).any()) continue;
    const Eigen::Array<float, 1, Eigen::Dynamic> across =
        (Eigen::RowVectorXf::LinSpaced(end.x() - low.x(), low.x(), end.x() - 1.0F).array() -
         centre.x())
            .square();
    for (int y = low.y(); y < end.y(); ++y) {
      auto row = cover.row(y).segment(low.x(), across.size());
      row = row.max(
          ((radius + 0.5F - (across + (y - centre.y()) * (y - centre.y())).sqrt()) / fade).min(1));
    }
  }
}

}  // namespace ot
