#include "morph/controls.hpp"

#include <fmt/format.h>

namespace ot::demo {

viewer::Description MorphControls::describe() {
  using viewer::Format;
  constexpr auto data = Format::Kind::data;
  return {
      .usage = {.name = "ot-morph",
                .summary = "Morphs shapes of any genus into each other, along matched power cells.",
                .inputs = "A B [C]",
                .inputs_help = "Meshes in any units (.obj, .off, .ply, .stl), or pictures of flat "
                               "shapes. One alone becomes a ball. With none, a sample.",
                .output_help =
                    "Write the surface at --time in A's units as .obj, .ply, .stl or "
                    ".off, a sequence such as frames/%04d.obj, a .png, or the whole morph "
                    "as .mp4, .gif or frames/%04d.png. Opens no window.",
                .example = "ot-morph cow.obj duck.stl -t 0.4 --cells 20000 -o between.obj"},
      .title = "Morph",
      .tagline = "Moves a shape's volume to another, tearing and joining where it must.",
      .inputs_title = "Shapes",
      .input_extensions = figure_extensions(),
      .formats = {{".obj", "The closed surface. With %04d in the name, a sequence.", data, true},
                  {".ply", "The same, in a smaller file.", data, true},
                  {".stl", "The same, for 3-D printing.", data, true},
                  {".off", "", data, true},
                  {".png", "A picture of the first view.", Format::Kind::picture},
                  {".mp4", "The whole morph.", Format::Kind::video},
                  {".gif", "The whole morph.", Format::Kind::video}},
  };
}

void MorphControls::declare(program::Parameters& table, const ScenePointer& scene) {
  table.section("Morph");
  table
      .choice("--sample", "Sample", settings.sample,
              {{Sample::torus, "torus", "Torus"},
               {Sample::animals, "animals", "Animals"},
               {Sample::knot, "knot", "Knot"},
               {Sample::three, "three", "Three"},
               {Sample::flat, "flat", "Flat"}},
              "What is shown with no files: a sphere and a torus, real models, three shapes, or "
              "flat ones.")
      .computed()
      .when([&scene] { return !scene || scene->files.empty(); });
  table.number("-t,--time", "", time, 0, 3,
               "0 is A and 1 is B; with three shapes 2 is C, and 3 is A again. By default, the "
               "middle of all.");
  table.weights("--weights", weights, "One for each shape. They override --time.");
  table
      .number("--cells", "Cells", settings.cells, 1, 200'000,
              "How many pieces of equal volume travel. More follow thin parts and tears more "
              "closely.")
      .logarithmic()
      .computed();
  table
      .number("--rounds", "Rounds", settings.rounds, 0, 30,
              "How often each shape's cells adapt to the other's. More give cleaner tears.")
      .expert()
      .computed();
  table
      .number("--detail", "Detail", settings.detail, 32, MorphShape::max_detail,
              "Samples of the surface along a shape's diagonal.")
      .logarithmic()
      .expert()
      .computed();
  table
      .number("--frames", "Meshes", frames, 2, 10'000,
              "How many a numbered sequence of meshes has.")
      .logarithmic()
      .expert();
  declare_view(table, scene);
  declare_placement(table, scene);
}

void MorphControls::declare_view(program::Parameters& table, const ScenePointer& scene) {
  const auto has_cells = [this] { return view != 0; };
  table.section("View");
  table.choice("--view", "Show", view,
               {{0, "surface", "Surface"}, {1, "cells", "Cells"}, {2, "both", "Both"}},
               "The smooth surface, or the power cells that carry it.");
  table.number("--explode", "Explode", cell_style.explode, 0, 2, "Parts the cells from each other.")
      .when(has_cells);
  table
      .number("--cut", "Cut away", cell_style.cut, 0, 1,
              "Takes this share of the cells' depth from the front.")
      .when([&scene, has_cells] { return has_cells() && !(scene && scene->flat()); });
  table.toggle("--colours", "Colours", style.coloured,
               "Each piece keeps the colour that it has in the first shape.");
  table.toggle("--tears", "Tears", style.tears,
               "Marks in red the surface that is inside another shape: where it tears or joins.");
  table.toggle("--compare", "Compare", compare,
               "Shows the blend of the shapes' distance fields, in which nothing travels.");
  table
      .choice("--up", "Up", settings.up, viewer::up_options(),
              "The axis that points up in the first shape.")
      .expert()
      .computed();
}

void MorphControls::declare_placement(program::Parameters& table, const ScenePointer& scene) {
  table.section("Placement");
  table
      .choice("--align", "Align", settings.alignment,
              {{Alignment::size, "size", "Same size"},
               {Alignment::volume, "volume", "Same volume"},
               {Alignment::centre, "centre", "Centre only"},
               {Alignment::none, "none", "None"}},
              "Moves the later shapes to the first one's centre and scales them to it, or leaves "
              "them where they are.")
      .computed();
  table
      .number("--apart", "Apart", settings.apart, -4, 4,
              "Then moves each along x, by this many lengths of the first shape.")
      .computed();
  for (int shape = 0; shape < 2; ++shape) {
    for (const int axis : {1, 0, 2}) {
      const std::string which = shape == 0 ? "" : "-c";
      program::Parameter& turn =
          table
              .number(fmt::format("--turn{}-{}", which, "xyz"[axis]),
                      fmt::format("Turn {} {}", "BC"[shape], "xyz"[axis]),
                      settings.turns[shape][axis], -180, 180,
                      fmt::format("Turns the {} shape about this axis. Flat shapes turn about z.",
                                  shape == 0 ? "second" : "third"))
              .unit("degrees")
              .computed()
              .when([=, &scene] {
                return scene && shape + 1 < scene->count() && (axis == 2 || !scene->flat());
              });
      if (shape > 0) turn.expert();
    }
  }
}

}  // namespace ot::demo
