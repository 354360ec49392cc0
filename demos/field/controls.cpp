#include "field/controls.hpp"

#include <fmt/format.h>

namespace ot::demo {

viewer::Description FieldControls::describe() {
  using viewer::Format;
  return {
      .usage = {.name = "ot-field",
                .summary = "Interpolates two sampled functions by moving their features.",
                .inputs = "A B",
                .inputs_help = "Two pictures, .hdr panoramas, or arrays of 1 to 6 dimensions. B is "
                               "stretched to the shape of A. With none, a sample.",
                .output_help =
                    "Write the result as .npy, .csv or .hdr, a .png of it, or an .mp4 or "
                    ".gif of t going there and back. Opens no window.",
                .example = "ot-field dawn.hdr noon.hdr -t 0.4 -o morning.hdr"},
      .title = "Fields",
      .tagline = "Moves the features of one function to those of another.",
      .inputs_title = "A and B",
      .input_extensions = field_extensions(),
      .formats = {{".png", "A picture of the result.", Format::Kind::picture},
                  {".npy", "Its values.", Format::Kind::data},
                  {".csv", "The same as text, for an array of 1 or 2 dimensions.",
                   Format::Kind::data},
                  {".hdr", "A picture with its full range.", Format::Kind::data},
                  {".mp4", "An animation, there and back.", Format::Kind::video},
                  {".gif", "", Format::Kind::video}},
  };
}

void FieldControls::declare(program::Parameters& table, const std::optional<Result>& result) {
  table.section("Method");
  table
      .choice("--sample", "Sample", settings.sample,
              {{Sample::control, "control", "Value functions"},
               {Sample::signal, "signal", "Signals"},
               {Sample::picture, "picture", "Pictures"},
               {Sample::panorama, "panorama", "Panoramas"}},
              "What to show without files. Value functions steer pucks to a goal, in four "
              "dimensions.")
      .computed()
      .when([&result] { return result && result->cards.empty(); });
  table.number("-t,--time", "", time, -0.5, 1.5, "0 is A and 1 is B. Beyond them it extrapolates.");
  table
      .number("--bands", "Bands", settings.bands, 1, 6,
              "With 1, everything moves. With 2, an offset stays and only what differs from it "
              "moves. "
              "More move finer detail on its own. By default 1 for files.")
      .computed();
  table.toggle("--invert", "Dark is mass", settings.invert, "For drawings on white.").computed();
  table
      .choice("--common", "What both have", settings.common,
              {{Common::automatic, "auto", "Auto"},
               {Common::moves, "moves", "Moves"},
               {Common::stays, "stays", "Stays"}},
              "The lesser of A and B can stay, as a background. By default it does in panoramas.")
      .expert()
      .computed();
  table
      .choice("--space", "Space", settings.domain,
              {{Domain::automatic, "auto", "Auto"},
               {Domain::flat, "flat", "Flat"},
               {Domain::sphere, "sphere", "Sphere"}},
              "A sphere wraps a panorama around. By default, .hdr pictures twice as wide as high "
              "are on one.")
      .expert()
      .computed();
  table
      .number("--particles", "Particles", settings.particles, 100, 100'000,
              "The most for each channel, band and sign. More are sharper and slower.")
      .logarithmic()
      .expert()
      .computed();
  table
      .number("--size", "Pixels", settings.size, 16, 8192,
              "Pictures with a longer side are reduced to this.")
      .logarithmic()
      .expert()
      .computed();
  table.section("Value functions");
  for (const int end : {0, 1}) {
    table.point(fmt::format("--goal-{}", "ab"[end]), settings.goals[end], 0.05, 0.95,
                "In the unit square, from its top left. You can also drag the knob.");
    table.point(fmt::format("--obstacle-{}", "ab"[end]), settings.obstacles[end], 0, 1,
                "Likewise.");
  }
}

}  // namespace ot::demo
