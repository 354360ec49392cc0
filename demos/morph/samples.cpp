#include "morph/samples.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ot::demo {
namespace {

using Distance = std::function<double(const Point&)>;
constexpr double tau = 2 * std::numbers::pi;

/// A closed sheet: u goes around, and v goes around too or from pole to pole.
Figure sheet(const std::function<Point(double u, double v)>& place) {
  constexpr int around = 144;
  constexpr int along = 72;
  Mesh mesh;
  for (int j = 0; j <= along; ++j) {
    for (int i = 0; i < around; ++i) {
      mesh.vertices.push_back(place(1.0 * i / around, 1.0 * j / along));
      if (j == along) continue;
      const int a = j * around + i;
      const int b = j * around + (i + 1) % around;
      mesh.triangles.push_back({a, a + around, b + around});
      mesh.triangles.push_back({a, b + around, b});
    }
  }
  return MeshSolid(std::move(mesh));
}

Point on_sphere(double u, double v) {
  const double radius = v < 1 ? std::sin(tau / 2 * v) : 0;
  return {radius * std::sin(tau * u), std::cos(tau / 2 * v), radius * std::cos(tau * u)};
}

Figure sphere() {
  return sheet(on_sphere);
}

/// Tipped towards the usual camera.
Figure torus() {
  const Eigen::Matrix3d tip(Eigen::AngleAxisd(0.6, Point::UnitY()) *
                            Eigen::AngleAxisd(0.7, Point::UnitX()));
  return sheet([&](double u, double v) {
    const double roll = v < 1 ? tau * v : 0;
    const double radius = 1 + 0.4 * std::sin(roll);
    return Point(
        tip * Point(radius * std::sin(tau * u), 0.4 * std::cos(roll), radius * std::cos(tau * u)));
  });
}

Figure jack() {
  return sheet([](double u, double v) {
    const Point way = on_sphere(u, v);
    return Point((0.4 + way.array().pow(12).sum()) * way);
  });
}

/// Black on white, over −1 to 1.
Figure drawing(const Distance& distance) {
  constexpr int side = 600;
  Image image(side, side);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const Point place(2 * (x + 0.5) / side - 1, 1 - 2 * (y + 0.5) / side, 0);
      std::ranges::fill(image.at(x, y).first<3>(),
                        static_cast<float>(std::clamp(0.5 + distance(place) * side / 2, 0.0, 1.0)));
    }
  }
  return image;
}

Figure flower() {
  return drawing([](const Point& p) {
    return 0.7 * (p.norm() - 0.68 - 0.2 * std::cos(5 * std::atan2(p.x(), p.y())));
  });
}

/// The letters O and T.
Figure letters() {
  return drawing([](const Point& p) {
    const auto stroke = [&](const Point& from, const Point& to) {
      return Box(from, to).exteriorDistance(p);
    };
    return std::min({std::abs((p - Point(-0.46, 0, 0)).norm() - 0.35),
                     stroke({0.22, 0.35, 0}, {0.8, 0.35, 0}),
                     stroke({0.51, -0.35, 0}, {0.51, 0.35, 0})}) -
           0.115;
  });
}

viewer::Source<Figure> model(const char* file, const char* label,
                             viewer::Source<Figure> otherwise) {
  const auto found = viewer::find_sample(file);
  return found ? viewer::Source<Figure>(*found, label) : std::move(otherwise);
}

}  // namespace

std::vector<viewer::Source<Figure>> sample_sources(Sample sample) {
  const viewer::Source<Figure> ball({}, "Sphere", sphere);
  const viewer::Source<Figure> ring({}, "Torus", torus);
  const viewer::Source<Figure> star({}, "Jack", jack);
  const viewer::Source<Figure> elephant = model("elephant.off", "Elephant (CGAL)", star);
  if (sample == Sample::animals) return {elephant, model("camel.off", "Camel (CGAL)", ball)};
  if (sample == Sample::knot) return {model("knot1.off", "Knot (CGAL)", ring), elephant};
  if (sample == Sample::three) return {ball, ring, star};
  if (sample == Sample::flat) return {{{}, "Flower", flower}, {{}, "Letters", letters}};
  return {ball, ring};
}

Figure round_figure(int dimension) {
  return dimension == 3 ? sphere() : drawing([](const Point& p) { return p.norm() - 0.9; });
}

}  // namespace ot::demo
