#include "viewer/time_bar.hpp"

#include <fmt/format.h>

#include <cmath>

#include "viewer/widgets.hpp"

namespace ot::viewer {
namespace {

using ui::point;
using ui::px;

void draw_play_button(Session& session, glm::vec2 centre, float radius) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImGui::SetCursorScreenPos(point(centre - radius));
  if (ImGui::InvisibleButton("play", {2 * radius, 2 * radius})) session.toggle_playback();
  ui::tooltip("Play or pause (Space).");
  list.AddCircleFilled(point(centre), radius,
                       ImGui::IsItemHovered() ? ui::colour::text : ui::colour::accent, 48);
  const auto at = [&](float x, float y) { return point(centre + radius * glm::vec2(x, y)); };
  if (session.playing()) {
    list.AddRectFilled(at(-0.31F, -0.38F), at(-0.09F, 0.38F), ui::colour::canvas);
    list.AddRectFilled(at(0.09F, -0.38F), at(0.31F, 0.38F), ui::colour::canvas);
  } else {
    list.AddTriangleFilled(at(-0.27F, -0.42F), at(0.46F, 0), at(-0.27F, 0.42F), ui::colour::canvas);
  }
}

/// Where times are on the screen.
struct Track {
  const Timeline& timeline;
  float left;
  float right;

  [[nodiscard]] double span() const { return timeline.steps + 2 * timeline.margin; }
  [[nodiscard]] float x_of(double time) const {
    return std::lerp(left, right, static_cast<float>((time + timeline.margin) / span()));
  }
  [[nodiscard]] double time_at(float x) const {
    const double time = (x - left) / (right - left) * span() - timeline.margin;
    const bool on_mark = timeline.film || std::abs(x_of(std::round(time)) - x) < px(4);
    return on_mark ? std::round(time) : std::round(time * 1000) / 1000;
  }
};

ImU32 colour_of(const Curve& curve) {
  return ImGui::GetColorU32({curve.colour.r, curve.colour.g, curve.colour.b, 1});
}

void draw_legend(const Film& film, const Track& track, float top) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  float x = track.left;
  const auto write = [&](const std::string& text, ImU32 colour) {
    const float width = ImGui::CalcTextSize(text.c_str()).x;
    if (x + width <= track.right + px(76)) list.AddText({std::floor(x), top}, colour, text.c_str());
    x += width + px(14);
  };
  ImGui::PushFont(ui::font(ui::Font::strong));
  write(film.plotted, ui::colour::text);
  ImGui::PopFont();
  for (const Curve& curve : film.curves) write(curve.name, colour_of(curve));
  x = std::max(x, track.right - ImGui::CalcTextSize(film.note.c_str()).x);
  write(film.note, ui::colour::quiet);
}

void draw_plot(const Film& film, const Track& track, float top, float bottom) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({track.left, top}, {track.right, bottom}, ui::colour::panel, px(4));
  for (const int cut : film.cuts)
    list.AddLine({track.x_of(cut - 0.5), top}, {track.x_of(cut - 0.5), bottom}, ui::colour::hovered,
                 px(2));
  float low = HUGE_VALF;
  float high = -HUGE_VALF;
  for (const Curve& curve : film.curves) {
    for (const float value : curve.values)
      std::tie(low, high) = std::pair{std::min(low, value), std::max(high, value)};
  }
  if (!(low <= high)) return;
  high = std::max(high, low + 0.01F);
  for (const Curve& curve : film.curves) {
    std::vector<ImVec2> points(curve.values.size());
    for (std::size_t k = 0; k < points.size(); ++k)
      points[k] = {track.x_of(k),
                   std::lerp(bottom - px(8), top + px(8), (curve.values[k] - low) / (high - low))};
    // Joined segments thin out at sharp turns.
    for (std::size_t k = 1; k < points.size(); ++k)
      list.AddLine(points[k - 1], points[k], colour_of(curve), px(1.4F));
    for (const int dot : curve.dots)
      list.AddCircleFilled(points.at(dot), px(4.5F), ui::colour::accent);
  }
  const float x = track.x_of(*track.timeline.time);
  list.AddLine({x, top}, {x, bottom}, IM_COL32(255, 255, 255, 120), px(1));
  list.AddText({track.right + px(20), top}, ui::colour::quiet, fmt::format("{:.3g}", high).c_str());
  list.AddText({track.right + px(20), bottom - ImGui::GetFontSize()}, ui::colour::quiet,
               fmt::format("{:.3g}", low).c_str());
}

}  // namespace

void draw_time_bar(Session& session, const Timeline& timeline, glm::vec2 corner, glm::vec2 size) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float radius = px(16);
  const float y = corner.y + size.y - px(18);
  draw_play_button(session, {corner.x + radius, y}, radius);

  const float left = corner.x + 2 * radius + px(20);
  const Track track{timeline, left, std::max(left + 1, corner.x + size.x - px(76))};
  const std::optional<Film>& film = timeline.film;
  ImGui::SetCursorScreenPos({left - px(10), corner.y});
  ImGui::InvisibleButton("time", {track.right - left + px(20), size.y});
  ui::tooltip(
      fmt::format("Drag to move through time. The marks are the {}.", film ? "cuts" : "inputs"));
  if (ImGui::IsItemActive()) session.set_time(track.time_at(ImGui::GetMousePos().x));
  for (const int frame : film ? film->notches : std::vector<int>()) {
    const float x = track.x_of(frame);
    list.AddTriangleFilled({x - px(4), y - px(16)}, {x + px(4), y - px(16)}, {x, y - px(9)},
                           ui::colour::text);
  }
  if (film && !film->plotted.empty()) {
    draw_legend(*film, track, corner.y);
    draw_plot(*film, track, corner.y + ImGui::GetFontSize() + px(7), y - radius);
  }

  const double shown = timeline.overridden ? 0 : *timeline.time;
  const float knob = track.x_of(shown);
  list.AddRectFilled({left, y - px(2)}, {track.right, y + px(2)}, ui::colour::hovered, px(2));
  list.AddRectFilled({std::min(track.x_of(0), knob), y - px(2)},
                     {std::max(track.x_of(0), knob), y + px(2)}, ui::colour::accent, px(2));
  const auto mark = [&](double time) {
    list.AddCircleFilled({track.x_of(time), y}, px(4),
                         time <= shown ? ui::colour::accent : ui::colour::quiet);
  };
  for (int step = 0; !film && step <= timeline.steps; ++step) mark(step);
  for (std::size_t k = 0; film && k < film->cuts.size(); ++k) mark(film->cuts[k] - 0.5);
  if (timeline.overridden) return;
  list.AddCircleFilled({knob, y}, px(8), ui::colour::text, 32);
  list.AddText(
      {track.right + px(20), y - ImGui::GetFontSize() / 2}, ui::colour::quiet,
      (film ? fmt::format("{:.0f}", film->first + shown) : fmt::format("t = {:.2f}", shown))
          .c_str());
}

}  // namespace ot::viewer
