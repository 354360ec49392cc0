#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "graphics/hilbert.hpp"
#include "ot/graphics/stipple_motion.hpp"

namespace ot {

std::string to_svg(std::span<const Mark> marks, float width, float height, double millimetres,
                   bool dark_paper) {
  const double longer = std::max(width, height);
  const double scale = millimetres / longer;
  std::vector<std::pair<std::uint32_t, const Mark*>> route;
  for (const Mark& mark : marks) {
    const auto cell = [&](float position) {
      return static_cast<std::uint32_t>(std::clamp(position / longer + 0.5, 0.0, 1.0) * 65535);
    };
    route.emplace_back(hilbert_index(cell(mark.x), cell(mark.y), 16), &mark);
  }
  std::ranges::sort(route);

  const auto hex = [](const std::array<float, 3>& colour) {
    return fmt::format("#{:02x}{:02x}{:02x}", std::lround(colour[0] * 255),
                       std::lround(colour[1] * 255), std::lround(colour[2] * 255));
  };
  const std::string pen = marks.empty() ? "#000000" : hex(marks[0].colour);
  std::string svg = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:.3f}mm\" height=\"{1:.3f}mm\" "
      "viewBox=\"0 0 {0:.3f} {1:.3f}\"{2}>\n"
      "<g fill=\"none\" stroke=\"{3}\" stroke-linecap=\"round\">\n",
      width * scale, height * scale, dark_paper ? " style=\"background:black\"" : "", pen);
  const auto out = std::back_inserter(svg);
  for (const auto& [place, mark] : route) {
    const double x = (mark->x + width / 2) * scale;
    const double y = (mark->y + height / 2) * scale;
    const double radius = mark->radius * scale;
    if (mark->half_length > 0) {
      const double dx = std::cos(mark->angle) * mark->half_length * scale;
      const double dy = std::sin(mark->angle) * mark->half_length * scale;
      fmt::format_to(
          out, R"(<line x1="{:.3f}" y1="{:.3f}" x2="{:.3f}" y2="{:.3f}" stroke-width="{:.4f}")",
          x - dx, y - dy, x + dx, y + dy, 2 * radius);
    } else {
      // A ring of half the radius, drawn as wide as the radius, is a disc on paper and on screen.
      fmt::format_to(out, R"(<circle cx="{:.3f}" cy="{:.3f}" r="{:.4f}" stroke-width="{:.4f}")", x,
                     y, radius / 2, radius);
    }
    if (const std::string colour = hex(mark->colour); colour != pen) {
      fmt::format_to(out, R"( stroke="{}")", colour);
    }
    svg += "/>\n";
  }
  return svg + "</g>\n</svg>\n";
}

}  // namespace ot
