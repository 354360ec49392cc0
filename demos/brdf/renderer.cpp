#include "brdf/renderer.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "brdf/quadrature.hpp"

namespace ot::demo {

using viewer::gl::Texture;

Reflect Coat::from(const Direction& in) const {
  return [*this, in](const Direction& out) -> Colour {
    const Colour light = first->reflect(in, out);
    return second ? Colour((light + share * (second->reflect(in, out) - light)).max(0)) : light;
  };
}

void BrdfRenderer::set_stage(const Stage& stage) {
  if (stage.environment != stage_.environment) {
    environment_.bind(0);
    int level = 0;
    for (const std::vector<glm::vec4>& texels : stage.environment->levels) {
      const int side = Environment::side >> level;
      glTexImage2D(GL_TEXTURE_2D, level++, GL_RGBA32F, side, side, 0, GL_RGBA, GL_FLOAT,
                   texels.data());
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, level - 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  }
  if (stage.environment != stage_.environment ||
      stage.environment_turn != stage_.environment_turn) {
    for (Uploaded& entry : tables_) entry.sphere.reset();
  }
  if (stage.object && stage.object != stage_.object) object_.upload(*stage.object);
  stage_ = stage;
  tables_.remove_if([](const Uploaded& entry) { return entry.table.expired(); });
}

BrdfRenderer::Uploaded& BrdfRenderer::uploaded(const TablePointer& table) {
  for (Uploaded& entry : tables_) {
    if (entry.table.lock() == table) return entry;
  }
  tables_.emplace_back().table = table;
  return tables_.back();
}

const Texture& BrdfRenderer::texels_of(const TablePointer& table) {
  std::optional<Texture>& texels = uploaded(table).texels;
  if (texels) return *texels;
  const MaterialGrid::Size& size = table->grid().size();
  texels.emplace(GL_TEXTURE_3D);
  glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA32F, size.side, size.side, size.elevations * size.azimuths,
               0, GL_RGBA, GL_FLOAT, table->texels().data());
  return *texels;
}

const Texture& BrdfRenderer::sphere_of(const TablePointer& table, const viewer::Frame& frame) {
  const int pixels = std::min(frame.pixels.x, frame.pixels.y);
  // Only a large picture is worth waiting for.
  const bool large = pixels > 900;
  const glm::ivec2 size(large ? 1024 : std::clamp(pixels, 32, frame.draft ? 72 : 360));
  std::optional<viewer::gl::Target>& sphere = uploaded(table).sphere;
  if (sphere && (sphere->size() == size || frame.draft)) return sphere->texture();

  Quadrature quadrature = quadrature_of(*table, large ? 240 : frame.draft ? 32 : 96);
  for (glm::vec4& node : quadrature.nodes)
    node.w =
        std::log2(std::hypot(node.w, 2.5F / static_cast<float>(size.x)) / Environment::sharpest);
  const int count = static_cast<int>(quadrature.nodes.size());
  const GLboolean had_depth = glIsEnabled(GL_DEPTH_TEST);
  sphere.emplace(size, false, GL_RGBA16F);
  weights_.bind(1);
  glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA32F, count, table->grid().size().elevations,
               quadrature.azimuths, 0, GL_RGBA, GL_FLOAT, quadrature.weights.data());
  glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_WRAP_R, GL_REPEAT);
  environment_.bind(0);
  sphere->begin();
  reflection_.set("view", glm::mat4(1)).set("projection", glm::ortho(-1.02F, 1.02F, 1.02F, -1.02F));
  reflection_.set("environment", 0)
      .set("weights", 1)
      .set("nodes", quadrature.nodes)
      .set("count", count)
      .set("turn", stage_.environment_turn);
  quad_.draw();
  sphere->end();
  if (had_depth == GL_TRUE) glEnable(GL_DEPTH_TEST);
  return sphere->texture();
}

void BrdfRenderer::draw_object(const Coat& coat, const Stage& stage, bool under_lamp,
                               const viewer::Frame& frame) {
  set_stage(stage);
  const std::array tables{coat.first, coat.second ? coat.second : coat.first};
  // Making a sphere binds textures of its own, so both are made first.
  const std::array spheres{&sphere_of(tables[0], frame), &sphere_of(tables[1], frame)};
  for (const int k : {1, 0}) {
    if (under_lamp) texels_of(tables[k]).bind(k);
  }
  const viewer::gl::Program& program = stage.object ? on_mesh_ : on_disc_;
  for (const int k : {0, 1}) {
    spheres[k]->bind(k + 2);
    const MaterialGrid::Size& size = tables[k]->grid().size();
    program.set(
        k == 0 ? "first_layout" : "second_layout",
        glm::vec3(size.elevations, size.azimuths, size.symmetry == Symmetry::half_turn ? 2 : 1));
  }
  program.set("first_table", 0)
      .set("second_table", 1)
      .set("first_sphere", 2)
      .set("second_sphere", 3);
  program.set("share", static_cast<float>(coat.share))
      .set("has_lamp", under_lamp ? 1 : 0)
      .set("lamp", stage.lamp);
  program.set("is_disc", stage.object ? 0 : 1).set("exposure", stage.exposure);
  if (stage.object) return object_.draw(frame, &program);
  program.set("view", frame.view).set("projection", frame.projection);
  quad_.draw();
}

void BrdfRenderer::draw_lobe(int slot, const Coat& coat, const Direction& in,
                             const viewer::Frame& frame) {
  Lobe& lobe = lobes_[slot];
  if (lobe.coat != coat || lobe.in != in || lobe.draft != frame.draft) {
    lobe.coat = coat;
    lobe.in = in;
    lobe.draft = frame.draft;
    lobe.mesh.upload(lobe_of(coat.from(in), in, frame.draft), 0);
  }
  lobe.mesh.draw(frame);
}

}  // namespace ot::demo
