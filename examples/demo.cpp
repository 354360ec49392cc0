// The least that a demo needs: a parameter, a computation and a drawing.

#include <cmath>
#include <glm/gtc/constants.hpp>

#include "viewer/mesh_renderer.hpp"

namespace {

using namespace ot::viewer;

Surface make_ring(float thickness) {
  constexpr int steps = 48;
  const auto index = [](int u, int v) { return u % steps * steps + v % steps; };
  Surface ring;
  for (int u = 0; u < steps; ++u) {
    for (int v = 0; v < steps; ++v) {
      const glm::vec2 angles = glm::vec2(u, v) * glm::two_pi<float>() / float{steps};
      const glm::vec3 spine(std::cos(angles.x), std::sin(angles.x), 0);
      const glm::vec3 normal = spine * std::cos(angles.y) + glm::vec3(0, 0, std::sin(angles.y));
      ring.vertices.push_back({spine + thickness * normal, normal, {0.95, 0.55, 0.3}});
      ring.triangles.emplace_back(index(u, v), index(u + 1, v), index(u + 1, v + 1));
      ring.triangles.emplace_back(index(u, v), index(u + 1, v + 1), index(u, v + 1));
    }
  }
  return ring;
}

class RingDemo final : public Demo {
 public:
  [[nodiscard]] Description describe() const override {
    return {.usage = {.name = "example-demo", .summary = "Draws a ring."},
            .title = "Ring",
            .formats = {{".png", "A picture.", Format::Kind::picture}}};
  }

  void declare(ot::program::Parameters& table) override {
    table.number("--thickness", "Thickness", thickness_, 0.05, 0.6, "The tube's radius.")
        .computed();
  }

  Job compute(const Request& /*request*/) override {
    return [this, thickness = thickness_](JobContext& context) {
      context.publish([this, ring = make_ring(thickness)] {
        ring_ = ring;
        renderer_.reset();
      });
      return ot::Status::converged;
    };
  }

  [[nodiscard]] std::vector<View> views() const override {
    return {{.label = "Ring", .solid = true, .size = {3, 3, 1}}};
  }

  void draw(int /*view*/, const Frame& frame) override {
    if (!renderer_) renderer_.emplace().upload(ring_);
    renderer_->draw(frame);
  }

 private:
  float thickness_ = 0.35F;
  Surface ring_;
  std::optional<MeshRenderer> renderer_;
};

}  // namespace

int main(int argc, char** argv) {
  return run(std::make_unique<RingDemo>(), argc, argv);
}
