#include "viewer/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <map>
#include <numbers>
#include <utility>

#include "viewer/time_bar.hpp"
#include "viewer/widgets.hpp"

namespace ot::viewer {
namespace {

using ui::point;
using ui::px;
using ui::vector;

/// The largest box of the view's shape in `room`. A solid view fills it.
glm::vec2 fit_into(const View& view, glm::vec2 room) {
  if (view.solid) return room;
  return glm::vec2(view.size) * std::min(room.x / view.size.x, room.y / view.size.y);
}

/// The columns and rows that show the views largest.
glm::ivec2 arrange(const View& model, int count, glm::vec2 room, glm::vec2 spacing) {
  glm::ivec2 best{1, count};
  float largest = 0;
  for (int columns = 1; columns <= count; ++columns) {
    const glm::ivec2 grid{columns, (count + columns - 1) / columns};
    const glm::vec2 cell = room / glm::vec2(grid) - spacing;
    const float size = model.solid ? std::min(cell.x, cell.y) : fit_into(model, cell).x;
    if (size > largest) std::tie(best, largest) = std::pair{grid, size};
  }
  return best;
}

void steer(Camera& camera, const View& view, glm::vec2 corner, glm::vec2 size) {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated()) {
    if (view.solid && ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
      camera.orbit(vector(io.MouseDelta), size);
    } else {
      camera.pan(vector(io.MouseDelta), view, size);
    }
  }
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    camera.zoom(std::pow(1.2F, io.MouseWheel), vector(io.MousePos) - corner, view, size);
  }
}

/// Upside down, so that places on the screen count from the top.
glm::vec4 viewport_of(const Frame& frame, glm::vec2 corner) {
  return {corner.x, corner.y + frame.pixels.y, frame.pixels.x, -frame.pixels.y};
}

void paint(Session& session, int index, const Frame& frame, glm::vec2 corner) {
  const glm::vec2 cursor = vector(ImGui::GetMousePos());
  const glm::vec2 way = ImGui::IsItemActivated() ? glm::vec2(0) : vector(ImGui::GetIO().MouseDelta);
  if (way == glm::vec2(0) && !ImGui::IsItemActivated()) return;
  const auto in_view = [&](glm::vec2 place) {
    return glm::vec2(glm::unProject(glm::vec3(place, 0.5F), frame.view, frame.projection,
                                    viewport_of(frame, corner)));
  };
  session.changed(session.demo.paint(index, in_view(cursor - way), in_view(cursor)));
}

void draw_captions(const View& view, const Frame& frame, glm::vec2 corner) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(point(corner), point(corner + glm::vec2(frame.pixels)), true);
  for (const auto& [place, pivot, text, colour] : view.captions) {
    const glm::vec2 at(glm::project(glm::vec3(place, 0), frame.view, frame.projection,
                                    viewport_of(frame, corner)));
    const glm::vec2 size = vector(ImGui::CalcTextSize(text.c_str()));
    // In a small view it would hide the picture.
    if (size.x > 0.8F * viewport_of(frame, corner)[2]) continue;
    const glm::vec2 start = glm::floor(at - pivot * size);
    const glm::vec2 padding(px(3), 0);
    // The backing keeps the text readable over a bright picture.
    list.AddRectFilled(point(start - padding), point(start + size + padding),
                       IM_COL32(0, 0, 0, 210), px(4));
    list.AddText(point(start), ImGui::GetColorU32({colour.r, colour.g, colour.b, 1}), text.c_str());
  }
  list.PopClipRect();
}

void draw_wipe(double wipe, glm::vec2 corner, glm::vec2 size) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const glm::vec2 knob = corner + size * glm::vec2(wipe, 0.5);
  list.PushClipRect(point(corner), point(corner + size), true);
  list.AddLine({knob.x, corner.y}, {knob.x, corner.y + size.y}, IM_COL32(255, 255, 255, 220),
               px(1));
  list.AddCircleFilled(point(knob), px(11), ui::colour::text, 32);
  for (const float side : {-1.0F, 1.0F}) {
    const auto at = [&](float x, float y) { return point(knob + side * glm::vec2(px(x), px(y))); };
    list.AddTriangleFilled(at(2, -4), at(7, 0), at(2, 4), ui::colour::canvas);
    const char* label = side < 0 ? "Before" : "After";
    const glm::vec2 half = vector(ImGui::CalcTextSize(label)) / 2.0F;
    const glm::vec2 padding(px(6), px(2));
    const glm::vec2 centre(knob.x + side * (half.x + px(14)), corner.y + half.y + px(10));
    list.AddRectFilled(point(centre - half - padding), point(centre + half + padding),
                       IM_COL32(0, 0, 0, 130), px(4));
    list.AddText(point(glm::floor(centre - half)), ui::colour::text, label);
  }
  list.PopClipRect();
}

void draw_message(Message& message, ImVec2 position, ImVec2 size) {
  // It covers the views' labels, so good news goes at the next click.
  if (!message.is_error && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) message = {};
  if (message.text.empty()) return;
  ImGui::SetNextWindowPos({position.x + size.x / 2, position.y + px(14)}, ImGuiCond_Always,
                          {0.5, 0});
  ImGui::PushStyleColor(ImGuiCol_WindowBg,
                        message.is_error ? ui::colour::error : ui::colour::hovered);
  ImGui::PushStyleColor(ImGuiCol_Button, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(7));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(12), px(8)});
  ImGui::Begin("message", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PushTextWrapPos(std::clamp(size.x - px(90), px(60), px(620)));
  ImGui::TextUnformatted(message.text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::SameLine();
  if (ImGui::SmallButton("×")) message = {};
  ImGui::End();
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor(2);
}

}  // namespace

glm::vec2 Canvas::move_handle(Session& session, const View& view, int index, const Frame& frame,
                              glm::vec2 corner) {
  const glm::vec4 viewport = viewport_of(frame, corner);
  const glm::vec3 knob = glm::project(*view.handle, frame.view, frame.projection, viewport);
  const glm::vec2 cursor = vector(ImGui::GetMousePos());
  // In a flat view a click anywhere fetches the handle.
  const bool within =
      ImGui::IsItemHovered() && (!view.solid || glm::distance(cursor, glm::vec2(knob)) < px(14));
  if (ImGui::IsItemActivated() && within && ImGui::IsMouseDown(ImGuiMouseButton_Left))
    held_handle_ = index;
  if (held_handle_ == index && !ImGui::IsItemActive()) held_handle_ = -1;
  if (within || held_handle_ == index) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  const bool moved = vector(ImGui::GetIO().MouseDelta) != glm::vec2(0);
  if (held_handle_ == index && (ImGui::IsItemActivated() ? !view.solid : moved)) {
    const glm::vec3 place =
        glm::unProject(glm::vec3(cursor, knob.z), frame.view, frame.projection, viewport);
    session.changed(session.demo.drag(index, place));
  }
  return knob;
}

void Canvas::draw_view(Session& session, const View& view, int index, glm::vec2 corner,
                       glm::vec2 size) {
  Camera& camera = view.solid ? solid_ : flat_;
  ImGui::SetCursorScreenPos(point(corner));
  ImGui::PushID(index);
  ImGui::InvisibleButton("view", point(size),
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  ImGui::PopID();
  const float cursor = ImGui::GetMousePos().x - corner.x;
  if (view.wipe != nullptr) {
    const bool on_line = ImGui::IsItemHovered() && std::abs(cursor - *view.wipe * size.x) < px(14);
    wiping_ = ImGui::IsItemActivated() ? on_line : wiping_ && ImGui::IsItemActive();
    if (on_line || wiping_) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  }
  const glm::vec2 knob =
      view.handle ? move_handle(session, view, index, camera.frame(view, size), corner) : corner;
  if (view.wipe != nullptr && wiping_) {
    *view.wipe = std::round(std::clamp(cursor / size.x, 0.0F, 1.0F) * 1000) / 1000.0;
    session.redraw();
  } else if (view.paintable && !session.exporting() && ImGui::IsItemActive() &&
             ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    paint(session, index, camera.frame(view, size), corner);
  } else if (held_handle_ != index) {
    steer(camera, view, corner, size);
  }
  if (view.solid && ImGui::IsItemActive()) turns_left_ = 0;

  Picture& picture = pictures_[index];
  const glm::ivec2 pixels = size * vector(ImGui::GetIO().DisplayFramebufferScale);
  const bool reshaped = !picture.target || picture.target->size() != pixels ||
                        picture.target->solid() != view.multisampled();
  if (reshaped) picture.target.emplace(pixels, view.multisampled());
  const std::optional<Timeline> timeline = session.timeline();
  const double time = timeline && !view.timeless ? *timeline->time : 0;
  const bool draft = !view.timeless && session.moving() && full_seconds_ > 0.025;
  const bool for_time = picture.time != time || (picture.draft && !draft);
  if (reshaped || for_time || picture.revision != session.revision() || picture.camera != camera ||
      picture.edition != view.edition) {
    picture.edition = view.edition;
    picture.revision = session.revision();
    picture.camera = camera;
    picture.time = time;
    picture.draft = draft;
    const program::Stopwatch clock;
    Frame frame = camera.frame(view, pixels);
    frame.draft = draft;
    frame.live = session.watched();
    picture.target->begin(draft);
    session.demo.draw(index, frame);
    picture.target->end();
    if (for_time && !draft) {
      glFinish();
      drawn_seconds_ += clock.seconds();
    }
  }
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddCallback(
      [](const ImDrawList*, const ImDrawCmd*) { glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA); },
      nullptr);
  list.AddImage(ui::texture_id(picture.target->texture()), point(corner), point(corner + size),
                {0, 1}, {1, 0});
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the macro is a cast.
  list.AddCallback(ImDrawCallback_ResetRenderState, nullptr);

  draw_captions(view, camera.frame(view, size), corner);
  if (view.wipe != nullptr) draw_wipe(*view.wipe, corner, size);
  if (view.handle) {
    list.PushClipRect(point(corner - px(10)), point(corner + size + px(10)), true);
    list.AddCircleFilled(point(knob), px(10), IM_COL32(0, 0, 0, 110), 32);
    list.AddCircleFilled(point(knob), px(8), ui::colour::text, 32);
    list.AddCircleFilled(point(knob), px(5), ui::colour::accent, 32);
    list.PopClipRect();
  }

  const float line = corner.y - ImGui::GetFontSize() - px(7);
  ImGui::PushFont(ui::font(ui::Font::strong));
  const float label_width = ImGui::CalcTextSize(view.label.c_str()).x + px(10);
  list.AddText({corner.x, line}, ui::colour::text, ui::fitted(view.label, size.x).c_str());
  ImGui::PopFont();
  if (label_width + ImGui::CalcTextSize(view.note.c_str()).x <= size.x) {
    list.AddText({corner.x + label_width, line}, ui::colour::quiet, view.note.c_str());
  }
}

void Canvas::draw_band(Session& session, const std::vector<View>& views, int band, glm::vec2 origin,
                       glm::vec2 room) {
  std::vector<int> members;
  for (int k = 0; k < std::ssize(views); ++k) {
    if (views[k].band == band) members.push_back(k);
  }
  const View& model = views[members[0]];
  const float gap = px(14);
  const glm::vec2 label(0, ImGui::GetFontSize() + px(7));
  const glm::ivec2 grid = arrange(model, static_cast<int>(members.size()), room + gap, gap + label);
  // Flat views keep their shape until they are zoomed or moved, and then take all the room.
  glm::vec2 cell = glm::max((room + gap) / glm::vec2(grid) - gap - label, 1.0F);
  if (flat_ == Camera{} && !model.fills) cell = fit_into(model, cell);
  cell = glm::max(glm::floor(cell), 1.0F);
  const glm::vec2 pitch = cell + gap + label;
  const glm::vec2 first =
      glm::floor(origin + (room + gap - pitch * glm::vec2(grid)) / 2.0F) + label;
  for (int k = 0; k < std::ssize(members); ++k) {
    const glm::ivec2 place(k % grid.x, k / grid.x);
    draw_view(session, views[members[k]], members[k], first + pitch * glm::vec2(place), cell);
  }
}

void Canvas::spin(bool allowed) {
  constexpr float seconds_per_turn = 14;
  const float turn =
      spinning_ ? std::min(ImGui::GetIO().DeltaTime / seconds_per_turn, turns_left_) : 0;
  solid_.turn(2 * std::numbers::pi_v<float> * turn);
  turns_left_ -= turn;
  spinning_ = allowed && turns_left_ > 0;
}

void Canvas::draw(Session& session, ImVec2 position, ImVec2 size) {
  ui::begin_region("canvas", position, size,
                   ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus);
  const float margin = px(18);
  const glm::vec2 origin = vector(position) + margin;
  glm::vec2 room = vector(size) - 2 * margin;
  if (const std::optional<Timeline> timeline = session.timeline()) {
    const float height = timeline->film && !timeline->film->plotted.empty()
                             ? std::clamp(room.y * 0.27F, px(90), px(210))
                             : px(36);
    draw_time_bar(session, *timeline, origin + glm::vec2(0, room.y - height), {room.x, height});
    room.y -= height + px(12);
  }
  const std::vector<View> views = session.has_result() ? session.demo.views() : std::vector<View>{};
  pictures_.resize(views.size());
  // Turning waits for computations and dialogs, which a software renderer would slow.
  spin(std::ranges::any_of(views, &View::solid) && !session.activity() && !session.moving() &&
       !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup));
  std::map<int, float> heights;
  float total = 0;
  for (const View& view : views)
    total += view.band >= 0 && heights.emplace(view.band, view.height).second ? view.height : 0;
  const float gap = px(14);
  float top = 0;
  for (const auto& [band, height] : heights) {
    const float pitch = std::floor((room.y + gap) * height / total);
    draw_band(session, views, band, origin + glm::vec2(0, top), {room.x, pitch - gap});
    top += pitch;
  }
  if (drawn_seconds_ > 0) full_seconds_ = std::exchange(drawn_seconds_, 0);
  ImGui::End();
  draw_message(session.message, position, size);
}

}  // namespace ot::viewer
