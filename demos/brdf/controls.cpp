#include "brdf/controls.hpp"

namespace ot::demo {

viewer::Description BrdfControls::describe() {
  using viewer::Format;
  return {
      .usage = {.name = "ot-brdf",
                .summary = "Interpolates two materials by moving their highlights, or infers one "
                           "from sparse measurements.",
                .inputs = "A B",
                .inputs_help =
                    "RGL .bsdf, MERL .binary or UTIA .bin files; analytic materials stand in "
                    "for those left out. With --mode infer: the measured one, then a "
                    "database. A mesh or an .hdr panorama among them sets the scene.",
                .output_help =
                    "Write a .png, an .mp4 or .gif of t going there and back, or the material "
                    "as MERL .binary or UTIA .bin. Opens no window.",
                .example = "ot-brdf silk.bsdf paper.bsdf -t 0.3 -o between.binary"},
      .title = "Materials",
      .tagline = "Moves the highlights of one material to those of another.",
      .inputs_title = "Materials, mesh and panorama",
      .input_extensions = brdf_extensions(),
      .formats = {{".png", "A picture of the result.", Format::Kind::picture},
                  {".mp4", "An animation, there and back.", Format::Kind::video},
                  {".gif", "", Format::Kind::video},
                  {".binary", "The material as a MERL table, if it is isotropic.",
                   Format::Kind::data},
                  {".bin", "The material as a UTIA table.", Format::Kind::data}},
  };
}

void BrdfControls::declare(program::Parameters& table, const std::shared_ptr<const Study>& study) {
  declare_method(table);
  sliders[1].turn = 45;
  for (const std::size_t k : {0, 1}) {
    sliders[k].declare(table, "ab"[k], [this, &study, k] {
      return interpolates() && study && BrdfFiles(study->files).materials.size() <= k;
    });
  }
  table.section("Light");
  table.number("--exposure", "Exposure", exposure, -6, 6, "Brightens or darkens the objects.")
      .unit("stops");
  table
      .number("--incidence", "Incidence", incidence, 0, 85,
              "The lobes' incident angle, from the normal.")
      .unit("degrees");
  table
      .number("--azimuth", "Azimuth", azimuth, -180, 180,
              "The lobes' incident direction, around the normal.")
      .unit("degrees")
      .expert();
  table
      .number("--lamp-azimuth", "Lamp across", lamp[0], -180, 180,
              "From the camera. You can also drag the knob.")
      .unit("degrees")
      .expert();
  table.number("--lamp-elevation", "Lamp up", lamp[1], -90, 90, "The lamp's height.")
      .unit("degrees")
      .expert();
  table
      .number("--environment-turn", "Panorama", environment_turn, -180, 180,
              "Turns the surroundings.")
      .unit("degrees")
      .expert();
  table
      .choice("--render", "Export", exported_row,
              {{under_environment, "environment", "Panorama"},
               {under_lamp, "lamp", "Lamp"},
               {as_lobe, "lobe", "Lobe"}},
              "The view of the result that pictures and videos show.")
      .expert();
}

void BrdfControls::declare_method(program::Parameters& table) {
  const auto blending = [this] { return interpolates(); };
  table.section("Method");
  table
      .choice("--mode", "Mode", settings.mode,
              {{Mode::interpolate, "interpolate", "Blend"}, {Mode::infer, "infer", "Infer"}},
              "Go from one material to another, or infer the first from a few of its samples and "
              "a database of the others.")
      .computed();
  table.number("-t,--time", "", time, -0.5, 1.5, "0 is A and 1 is B. Beyond them it extrapolates.");
  table
      .number("--bands", "Bands", settings.interpolation.bands, 1, 4,
              "With 1, all the light moves, and gloss turns to matte by widening. With 3, "
              "highlights move apart from the broad glow.")
      .computed()
      .is_for("--mode interpolate", blending);
  table
      .toggle("--reciprocal", "Reciprocal", reciprocal,
              "Makes the result the same when light and eye change places. MERL files always are.")
      .when(blending);
  table
      .number("--particles", "Particles", settings.interpolation.particles, 100, 10'000,
              "For each slice and channel. Anisotropic slices get half.")
      .logarithmic()
      .expert()
      .computed()
      .is_for("--mode interpolate", blending);
  table
      .number("--remove", "Removed", settings.removed, 0, 0.95,
              "To infer: the share of the first material's samples that is left out.")
      .computed()
      .is_for("--mode infer", std::not_fn(blending));
  table
      .number("--blur", "Blur", blur, 3, 20,
              "To infer: of the barycenter. Less is sharper and slower.")
      .unit("degrees")
      .expert()
      .computed()
      .is_for("--mode infer", std::not_fn(blending));
  table.weights(
      "--weights", settings.weights,
      "To infer: one for each material of the database. By default, those that fit best.");
}

}  // namespace ot::demo
