#include "morph/renderer.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "viewer/polygon.hpp"

namespace ot::demo {
namespace {

/// In triangles: of a frame that must be quick, one at rest, and an exported one.
double budget_of(const viewer::Frame& frame) {
  return frame.draft ? 16'000 : frame.live ? 110'000 : 400'000;
}

}  // namespace

LookPointer MorphRenderer::make(int place, const Order& order) {
  return place == blend ? order.scene->blend(order.weights, order.budget)
                        : order.scene->transport(order.weights, order.style, order.budget);
}

void MorphRenderer::start_work() {
  if (worker_.activity()) return;
  std::vector<std::pair<int, Order>> orders;
  for (int place = 0; place < places; ++place) {
    if (slots_[place].wanted != slots_[place].made)
      orders.emplace_back(place, slots_[place].wanted);
  }
  if (orders.empty()) return;
  worker_.start([this, orders](viewer::JobContext& context) {
    std::vector<LookPointer> looks;
    looks.reserve(orders.size());
    for (const auto& [place, order] : orders) looks.push_back(make(place, order));
    context.publish([this, orders, looks] {
      for (std::size_t k = 0; k < orders.size(); ++k) {
        Slot& slot = slots_[orders[k].first];
        slot.made = orders[k].second;
        slot.look = looks[k];
        ++slot.edition;
      }
    });
    return Status::converged;
  });
}

void MorphRenderer::refresh() {
  const viewer::Worker::News news = worker_.poll();
  if (news.outcome && news.outcome->error) std::rethrow_exception(news.outcome->error);
  start_work();
}

void MorphRenderer::draw(int place, const Order& order, const viewer::Frame& frame) {
  Slot& slot = slots_[place];
  slot.wanted = order;
  if (frame.live) {
    start_work();
  } else if (slot.made != order) {
    slot.look = make(place, order);
    slot.made = order;
  }
  if (!slot.look || slot.made.scene->flat() != order.scene->flat()) return;
  const Look& look = *slot.look;
  const bool moves = !look.places.empty() && slot.made.scene == order.scene;
  const std::pair shown(slot.look, moves ? order.weights : look.weights);
  const bool is_new = std::exchange(slot.uploaded, shown) != shown;
  if (order.scene->flat()) {
    if (is_new) slot.texture.emplace(look.picture);
    viewer::Frame moved = frame;
    moved.view = glm::translate(frame.view, viewer::to_glm(look.picture_box.center()));
    return pictures_.draw(*slot.texture, viewer::to_glm(look.picture_box.sizes()), moved);
  }
  if (is_new) {
    viewer::Surface surface = look.surface;
    for (std::size_t k = 0; k < look.places.size(); ++k)
      surface.vertices[k].position += look.places[k] * (shown.second - look.weights);
    slot.mesh.upload(surface, place < first_input ? std::optional<float>(order.scene->box.min().y())
                                                  : std::nullopt);
  }
  slot.mesh.draw(frame);
}

void MorphRenderer::draw_transport(const ScenePointer& scene, glm::vec3 weights, Style style,
                                   const viewer::Frame& frame) {
  draw(transport, {scene, weights, style, budget_of(frame)}, frame);
}

void MorphRenderer::draw_blend(const ScenePointer& scene, glm::vec3 weights,
                               const viewer::Frame& frame) {
  draw(blend, {scene, weights, {}, budget_of(frame) / 2}, frame);
}

void MorphRenderer::draw_input(const ScenePointer& scene, int shape, Style style,
                               const viewer::Frame& frame) {
  glm::vec3 weights(0);
  weights[shape] = 1;
  draw(first_input + shape, {scene, weights, style, 30'000}, frame);
}

void MorphRenderer::draw_cells(const ScenePointer& scene, glm::vec3 weights, Style style,
                               CellStyle cells, const viewer::Frame& frame) {
  const Order order{scene, weights, style, budget_of(frame)};
  if (order != cells_order_ || cells != cell_style_) {
    cells_order_ = order;
    cell_style_ = cells;
    const viewer::Surface surface = cell_surface(*scene, weights, style, cells, frame.draft);
    if (scene->flat()) {
      flat_vertices_.upload(surface.vertices);
      flat_vertices_.upload_indices(surface.triangles);
    } else {
      cells_.upload(surface, static_cast<float>(scene->box.min().y()));
    }
  }
  if (!scene->flat()) return cells_.draw(frame, &facets_);
  flat_.set("view", frame.view).set("projection", frame.projection);
  flat_vertices_.draw(GL_TRIANGLES);
}

void MorphRenderer::draw_triangle(const Scene& scene, const viewer::Frame& frame) {
  std::vector<viewer::Segment> segments;
  constexpr int steps = 4;
  for (int corner = 0; corner < 3; ++corner) {
    for (int level = steps - 1; level >= 0; --level) {
      std::array<glm::vec2, 2> ends;
      for (int end = 0; end < 2; ++end) {
        std::vector<double> weights(3, 0);
        weights[corner] = level;
        weights[(corner + 1 + end) % 3] = steps - level;
        ends[end] = viewer::place_of(weights);
      }
      viewer::add_path(segments, ends, {0.6F, 0.62F, 0.68F, level == 0 ? 0.9F : 0.25F},
                       level == 0 ? 0.02F : 0.012F);
    }
  }
  lines_.draw(segments, frame);
  for (int corner = 0; corner < 3; ++corner) {
    std::vector<double> weights(3, 0);
    weights[corner] = 1;
    const glm::vec2 place = viewer::place_of(weights);
    viewer::Frame moved = frame;
    moved.view = glm::translate(
        frame.view,
        {place + glm::vec2(corner == 1 ? -0.42F : 0.42F, corner == 0 ? 0.08F : -0.12F), 0});
    pictures_.draw(viewer::gl::Texture(*scene.cards[corner].thumbnail), {0.56F, 0.42F}, moved);
  }
}

}  // namespace ot::demo
