#pragma once

#include <list>

#include "brdf/environment.hpp"
#include "brdf/lobe.hpp"
#include "ot/graphics/material_table.hpp"

namespace ot::demo {

using TablePointer = std::shared_ptr<const MaterialTable>;

/// A material, or the linear blend of two.
struct Coat {
  TablePointer first;
  TablePointer second;
  double share = 0;

  [[nodiscard]] Reflect from(const Direction& in) const;
  bool operator==(const Coat&) const = default;
};

/// Lights stay with the camera, so turning an object changes no sum over the environment.
struct Stage {
  std::shared_ptr<const Environment> environment;
  std::shared_ptr<const viewer::Surface> object;  ///< Null for a sphere in a flat view.
  float environment_turn = 0;
  glm::vec3 lamp{0, 0, 1};
  float exposure = 1;
};

class BrdfRenderer {
 public:
  void draw_object(const Coat& coat, const Stage& stage, bool under_lamp,
                   const viewer::Frame& frame);
  void draw_lobe(int slot, const Coat& coat, const Direction& in, const viewer::Frame& frame);

 private:
  /// What OpenGL holds of a table.
  struct Uploaded {
    std::weak_ptr<const MaterialTable> table;
    std::optional<viewer::gl::Texture> texels;
    std::optional<viewer::gl::Target> sphere;
  };
  struct Lobe {
    Coat coat;
    Direction in;
    bool draft = false;
    viewer::MeshRenderer mesh;
  };

  void set_stage(const Stage& stage);
  Uploaded& uploaded(const TablePointer& table);
  const viewer::gl::Texture& texels_of(const TablePointer& table);
  const viewer::gl::Texture& sphere_of(const TablePointer& table, const viewer::Frame& frame);

  Stage stage_;
  std::list<Uploaded> tables_;
  std::array<Lobe, 5> lobes_;
  viewer::gl::Texture environment_;
  viewer::gl::Texture weights_{GL_TEXTURE_3D};
  viewer::MeshRenderer object_;
  viewer::gl::Quad quad_;
  viewer::gl::Program reflection_{"material_sphere", "material_reflection"};
  viewer::gl::Program on_disc_{"material_sphere", "material"};
  viewer::gl::Program on_mesh_{"mesh", "material"};
};

}  // namespace ot::demo
