#include "playground/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "viewer/lettering.hpp"
#include "viewer/polygon.hpp"

namespace ot::demo {
namespace {

using viewer::Segment;

constexpr glm::vec3 ground{0.125F, 0.13F, 0.15F};
constexpr glm::vec3 ink{0.9F, 0.89F, 0.86F};

Vector masses_of(const Results& results, int input) {
  return normalized_masses(results.inputs[input], "input");
}

/// The mass that is drawn at full strength: one for all views, so that they compare.
double full_mass(const Results& results) {
  double most = 0;
  for (int k = 0; k < results.count(); ++k) most = std::max(most, masses_of(results, k).maxCoeff());
  return most;
}

/// Beyond 1 it pales.
Image picture_of(const Matrix& values, glm::vec3 colour) {
  Image image(static_cast<int>(values.cols()), static_cast<int>(values.rows()));
  for (std::size_t k = 0; k < image.size(); ++k) {
    const auto value = static_cast<float>(values.data()[k]);
    const glm::vec3 shown = value <= 1
                                ? glm::mix(ground, colour, std::pow(std::max(value, 0.0F), 0.7F))
                                : glm::mix(colour, glm::vec3(1), std::min(value - 1, 1.0F));
    for (int c = 0; c < 3; ++c) image.pixels[4 * k + c] = shown[c];
  }
  return image;
}

std::vector<glm::vec2> curve_of(const Vector& values, glm::vec2 size) {
  std::vector<glm::vec2> points(values.size());
  for (Index k = 0; k < values.size(); ++k)
    points[k] =
        size * glm::vec2((k + 0.5) / values.size() - 0.5, 0.48 - 0.9 * std::min(values[k], 1.08));
  return points;
}

viewer::Frame shifted(viewer::Frame frame, glm::vec2 way) {
  frame.view = glm::translate(frame.view, {way, 0});
  return frame;
}

/// A few dozen moves whose starts are evenly spread, the heaviest first.
std::vector<Shipment> few_of(std::vector<Shipment> moves, const Results& results) {
  if (moves.size() <= 120) return moves;
  const Vector masses = masses_of(results, 0);
  const auto density = [&](const Shipment& move) {
    const Eigen::Array2d cell = move.from.array().round().max(0).min(results.side() - 1);
    return masses[static_cast<Index>(cell[0] * results.side() + cell[1])];
  };
  std::ranges::stable_sort(moves, std::greater(), [&](const Shipment& move) {
    return std::pair(density(move), move.mass);
  });
  const double least = 0.1 * density(moves[0]);
  const double apart = std::sqrt(static_cast<double>((masses.array() > least).count()) / 80);
  std::vector<Shipment> few;
  for (const Shipment& move : moves) {
    if (density(move) > least && std::ranges::none_of(few, [&](const Shipment& other) {
          return (other.from - move.from).norm() < apart;
        }))
      few.push_back(move);
  }
  return few;
}

/// Both axes are logarithmic, and span whole decades.
struct Axes {
  explicit Axes(const Results& results) {
    for (const Technique technique : results.techniques) {
      if (!results.trials.contains(technique)) continue;
      const Trial& trial = *trials.emplace_back(results.trials.at(technique).get());
      for (const glm::dvec2 point : trial.convergence) {
        low = glm::min(low, glm::floor(logs(point)));
        high = glm::max(high, glm::ceil(logs(point)));
      }
    }
    std::erase_if(trials, [](const Trial* trial) { return trial->convergence.empty(); });
  }

  static glm::dvec2 logs(glm::dvec2 point) { return {std::log10(point.x), std::log10(point.y)}; }
  [[nodiscard]] glm::vec2 place(glm::dvec2 decades) const {
    return glm::mix(glm::dvec2(-0.78, 0.38), glm::dvec2(0.72, -0.43),
                    (decades - low) / (high - low));
  }

  std::vector<const Trial*> trials;
  glm::dvec2 low{-2, -2};
  glm::dvec2 high{-1, -1};
};

}  // namespace

glm::vec2 tile_size(const Results& results) {
  return {results.on_line() ? 1.9F : 1.0F, 1};
}

const TechniqueName& name_of(Technique technique) {
  return technique_names[static_cast<int>(technique)];
}

std::vector<viewer::Caption> plot_captions(const Results& results) {
  const Axes axes(results);
  std::vector<viewer::Caption> all;
  for (int k = static_cast<int>(axes.low.x); k <= axes.high.x; ++k)
    all.push_back({axes.place({k, axes.low.y}),
                   {0.5, -0.5},
                   k < 0 ? fmt::format("{:g} ms", std::pow(10, k + 3))
                         : fmt::format("{:g} s", std::pow(10, k))});
  for (int k = static_cast<int>(axes.low.y); k <= axes.high.y; ++k)
    all.push_back({axes.place({axes.low.x, k}) - glm::vec2(0.02, 0),
                   {1, 0.5},
                   fmt::format("{:g}", std::pow(10, k))});
  for (const Trial* trial : axes.trials) {
    const TechniqueName& name = name_of(trial->technique);
    all.push_back({axes.place(Axes::logs(trial->convergence.back())) + glm::vec2(0.02, 0),
                   {0, 0.5},
                   name.label,
                   name.colour});
  }
  return all;
}

void Figures::draw_tile(glm::vec2 size, const viewer::Frame& frame) {
  pictures_.draw(viewer::gl::Texture(picture_of(Matrix::Zero(1, 1), ink)), size, frame);
}

void Figures::draw_density(const Vector& values, bool on_line, glm::vec3 colour, glm::vec2 size,
                           const viewer::Frame& frame) {
  if (!on_line) {
    const auto side = static_cast<Index>(std::lround(std::sqrt(values.size())));
    return pictures_.draw(
        viewer::gl::Texture(picture_of(Matrix::Map(values.data(), side, side), colour)), size,
        frame);
  }
  constexpr int levels = 200;
  const Matrix filled = Matrix::NullaryExpr(levels, values.size(), [&](Index y, Index x) {
    return 0.2 * std::clamp(y + 1 - levels * (0.98 - 0.9 * values[x]), 0.0, 1.0) *
           (y < 0.98 * levels ? 1 : 0);
  });
  pictures_.draw(viewer::gl::Texture(picture_of(filled, colour)), size, frame);
  std::vector<Segment> curve;
  viewer::add_path(curve, curve_of(values, size), {colour, 1}, 0.013F * std::sqrt(size.y));
  lines_.draw(curve, frame);
}

void Figures::draw_input(const Results& results, int input, const viewer::Frame& frame) {
  const std::vector<double>& values = results.inputs[input].values;
  draw_density(Vector::Map(values.data(), std::ssize(values)), results.on_line(), ink,
               tile_size(results), frame);
}

void Figures::draw_interpolation(const Results& results, const Trial* trial, double time,
                                 const viewer::Frame& frame) {
  const glm::vec2 size = tile_size(results);
  if (trial == nullptr || trial->frames.empty()) return draw_tile(size, frame);
  const double full = full_mass(results);
  draw_density(trial->at(time) / full, results.on_line(), name_of(trial->technique).colour, size,
               frame);
  std::vector<Segment> ends;
  for (int k = 0; k < results.count() && results.on_line(); ++k)
    viewer::add_path(ends, curve_of(masses_of(results, k) / full, size), {ink, 0.16F}, 0.008F);
  lines_.draw(ends, frame);
}

void Figures::draw_matrix(const Results& results, const Trial& trial, const viewer::Frame& frame) {
  // A runs down the left side, and B along the top.
  constexpr float inner = 0.8F;
  const int bins = std::min(results.side(), 96);
  Matrix plan = Matrix::Zero(bins, bins);
  for (const Shipment& move : trial.coupling.moves) {
    const Eigen::Array2d cell =
        (Eigen::Array2d(move.from[1], move.to[1]) + 0.5) * bins / results.side();
    if ((cell >= 0).all() && (cell < bins).all())
      plan(static_cast<Index>(cell[0]), static_cast<Index>(cell[1])) += move.mass;
  }
  pictures_.draw(
      viewer::gl::Texture(picture_of(1.4 * (plan / (plan.maxCoeff() + 1e-300)).cwiseSqrt(),
                                     name_of(trial.technique).colour)),
      glm::vec2(inner), shifted(frame, glm::vec2((1 - inner) / 2)));
  std::vector<Segment> curves;
  for (const int k : {0, 1}) {
    std::vector<glm::vec2> points =
        curve_of(masses_of(results, k) / full_mass(results), {inner, 1 - inner});
    for (glm::vec2& point : points) {
      point += glm::vec2(1 - inner, -inner) / 2.0F;
      if (k == 0) std::swap(point.x, point.y);
    }
    viewer::add_path(curves, points, {ink, 0.7F}, 0.007F);
  }
  lines_.draw(curves, frame);
}

void Figures::draw_plan(const Results& results, const Trial* trial, double time,
                        const viewer::Frame& frame) {
  draw_tile({1, 1}, frame);
  if (trial == nullptr) return;
  if (results.on_line()) return draw_matrix(results, *trial, frame);
  const Vector first = masses_of(results, 0);
  draw_density(0.09 * (first + masses_of(results, 1)) / full_mass(results), false, ink, {1, 1},
               frame);
  const glm::vec3 colour = name_of(trial->technique).colour;
  const auto on_tile = [&](const auto& cell) {
    return (glm::vec2(cell[1], cell[0]) + 0.5F) / static_cast<float>(results.side()) - 0.5F;
  };
  std::vector<Segment> segments;
  // Cells are drawn where there is mass.
  for (const Polytope& cell : trial->coupling.cells) {
    for (std::size_t k = 0; k < cell.vertices.size(); ++k) {
      const Point way = cell.vertices[(k + 1) % cell.vertices.size()] - cell.vertices[k];
      const int pieces = 1 + static_cast<int>(2 * way.norm());
      for (int j = 0; j < pieces; ++j) {
        const Point start = cell.vertices[k] + way * j / pieces;
        const Eigen::Array3d at =
            (start + way / (2 * pieces)).array().round().max(0).min(results.side() - 1);
        if (first[static_cast<Index>(at[0] * results.side() + at[1])] > 0.1 * first.maxCoeff())
          segments.push_back(
              {on_tile(start), on_tile(Point(start + way / pieces)), {ink, 0.5F}, 0.003F});
      }
    }
  }
  for (const Shipment& move : few_of(trial->coupling.moves, results)) {
    const glm::vec2 from = on_tile(move.from);
    const glm::vec2 to = on_tile(move.to);
    const glm::vec2 back = 0.014F * (from - to) / (glm::distance(from, to) + 1e-6F);
    const glm::vec2 now = glm::mix(from, to, time);
    segments.push_back({from, to, {colour, 0.45F}, 0.004F});
    for (const float side : {-0.5F, 0.5F})
      segments.push_back(
          {to, to + back + side * glm::vec2(-back.y, back.x), {colour, 0.8F}, 0.004F});
    segments.push_back({now, now, {colour, 1}, 0.016F});
  }
  lines_.draw(segments, frame);
}

void Figures::draw_grid(const Results& results, const Trial* trial, const viewer::Frame& frame) {
  const glm::vec2 size = tile_size(results);
  draw_tile(size, frame);
  if (trial == nullptr) return;
  const std::vector<GridPlace> places = grid_weights(results.count());
  for (std::size_t k = 0; k < trial->grid.size(); ++k) {
    const glm::vec2 centre =
        size * ((places[k].place + 0.5F) / static_cast<float>(GridPlace::side) - 0.5F);
    draw_density(trial->grid[k] / full_mass(results), results.on_line(),
                 name_of(trial->technique).colour, size / static_cast<float>(GridPlace::side),
                 shifted(frame, centre));
  }
}

void Figures::draw_plot(const Results& results, const viewer::Frame& frame) {
  draw_tile(plot_size, frame);
  const Axes axes(results);
  std::vector<Segment> segments;
  for (const int axis : {0, 1}) {
    for (int k = static_cast<int>(axes.low[axis]); k <= axes.high[axis]; ++k) {
      std::array ends{axes.low, axes.high};
      ends[0][axis] = ends[1][axis] = k;
      segments.push_back({axes.place(ends[0]), axes.place(ends[1]), {ink, 0.14F}, 0.002F});
    }
  }
  for (const Trial* trial : axes.trials) {
    const glm::vec4 colour(name_of(trial->technique).colour, 1);
    std::vector<glm::vec2> points;
    for (const glm::dvec2 point : trial->convergence) {
      points.push_back(axes.place(Axes::logs(point)));
      segments.push_back({points.back(), points.back(), colour, 0.016F});
    }
    viewer::add_path(segments, points, colour, 0.005F);
  }
  lines_.draw(segments, frame);
}

void Figures::draw_label(std::string_view text, glm::vec2 tile, const viewer::Frame& frame) {
  const float pixels =
      std::abs((frame.projection * frame.view)[0][0]) * static_cast<float>(frame.pixels.x) / 2;
  const Image label =
      viewer::lettering(text, std::clamp(static_cast<int>(tile.x * pixels / 14), 16, 36));
  const glm::vec2 size = glm::vec2(label.width, label.height) / pixels;
  viewer::Frame corner = frame;
  corner.view = glm::translate(frame.view, {(size - tile) / 2.0F, 0});
  pictures_.draw(viewer::gl::Texture(label), size, corner);
}

void Figures::draw_polygon(int corners, const viewer::Frame& frame) {
  const std::vector<glm::vec2> places = viewer::swatch_places(corners);
  std::vector<glm::vec2> outline(places.end() - corners, places.end());
  outline.push_back(outline[0]);
  std::vector<Segment> segments;
  viewer::add_path(segments, outline, {ink, 0.5F}, 0.02F);
  lines_.draw(segments, frame);
}

}  // namespace ot::demo
