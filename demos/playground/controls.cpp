#include "playground/controls.hpp"

#include <fmt/format.h>

#include "ot/io/image.hpp"

namespace ot::demo {

viewer::Description PlaygroundControls::describe() {
  using viewer::Format;
  std::vector<std::string> extensions = io::image_extensions();
  extensions.insert(extensions.end(), {".npy", ".csv", ".tsv", ".txt"});
  return {
      .usage = {.name = "ot-playground",
                .summary = "Interpolates distributions by every method, side by side.",
                .inputs = "A B [C [D]]",
                .inputs_help = "Pictures, or arrays of masses with 1 or 2 dimensions. With none, "
                               "those that --a to --d pick.",
                .output_help = "Write the methods' views as .png, .mp4 or .gif, or their masses "
                               "as .npy, with a first axis for the "
                               "methods. Opens no window.",
                .example = "ot-playground duck.png star.png --methods linear,exact,fluid -t 0.3 "
                           "-o between.png"},
      .title = "Playground",
      .tagline = "Draw two distributions, and see how each method gets from one to the other.",
      .inputs_title = "Distributions",
      .input_extensions = extensions,
      .formats = {{".png", "The methods' views, side by side.", Format::Kind::picture},
                  {".npy", "Each method's masses.", Format::Kind::data},
                  {".mp4", "The views through time.", Format::Kind::video},
                  {".gif", "The views through time.", Format::Kind::video}},
      .uses_device = true,
  };
}

void PlaygroundControls::declare(program::Parameters& table,
                                 const std::optional<Results>& results) {
  declare_inputs(table, results);
  table.section("Methods");
  program::Parameter::Several methods{&settings.techniques};
  for (const TechniqueName& name : technique_names) {
    methods.names.emplace_back(name.flag);
    methods.labels.emplace_back(name.label);
  }
  table
      .several(
          "--methods", "Methods", methods,
          "Which to compare. Cells are semi-discrete transport. The last three move the "
          "Gaussians that fit the inputs: by "
          "transport, the Fisher metric and the e-connection. Fluid and Fisher need two inputs.")
      .computed();
  table
      .choice("--show", "Show", settings.show,
              {{Show::interpolation, "interpolation", "Interpolation"},
               {Show::plan, "plan", "Plan from A to B"},
               {Show::convergence, "convergence", "Convergence"},
               {Show::grid, "grid", "Grid of barycenters"}},
              "The distribution on the way, where each method sends the mass, how fast it "
              "settles, or many weights at once.")
      .computed();
  table.number("-t,--time", "", time, 0, 1, "Between two distributions.");
  table.weights("--weights", settings.weights, "For three or four. By default they are equal.");
  table
      .number("--blur", "Blur", settings.options.blur, 0.5, 20,
              "Of the entropic and debiased methods.")
      .unit("cells")
      .logarithmic()
      .computed();
  table
      .number("--points", "Points", settings.options.points, 10, 50'000,
              "How many the sliced and semi-discrete methods move.")
      .logarithmic()
      .expert()
      .computed();
  table
      .number("--size", "Size", settings.size, 8, 1024,
              "Along a side: at most 256 in the plane. By default 64, or 256 on a line, or that "
              "of small files.")
      .unit("cells")
      .logarithmic()
      .expert()
      .computed();
}

void PlaygroundControls::declare_inputs(program::Parameters& table,
                                        const std::optional<Results>& results) {
  table.section("Pick and draw");
  const auto has_file = [&results](std::size_t slot) {
    return results && results->files.size() > (slot < 2 ? slot : 0);
  };
  table
      .choice("--dimension", "Space", settings.dimension, {{1, "1", "Line"}, {2, "2", "Plane"}},
              "Of the picked distributions. Changing it wipes what you drew.")
      .computed()
      .when([has_file] { return !has_file(0); });
  for (int slot = 0; slot < 4; ++slot) {
    std::vector<program::Option<Preset>> presets{
        {Preset::bump, "bump", "Narrow bump"},    {Preset::wide, "wide", "Wide bump"},
        {Preset::slant, "slant", "Slanted bump"}, {Preset::twins, "twins", "Two bumps"},
        {Preset::disc, "disc", "Disc"},           {Preset::ring, "ring", "Ring"},
        {Preset::cross, "cross", "Cross"},        {Preset::star, "star", "Star"},
        {Preset::blank, "blank", "Blank"}};
    if (slot >= 2) presets.insert(presets.begin(), {Preset::none, "none", "None"});
    table
        .choice(fmt::format("--{:c}", 'a' + slot), letter_of(slot), settings.presets[slot], presets,
                "A shape to start from. Picking one wipes what you drew.")
        .computed()
        .when([has_file, slot] { return !has_file(slot); });
  }
  table.choice("--tool", "Tool", erases, {{false, "draw", "Draw"}, {true, "erase", "Erase"}},
               "What a drag on a distribution does.");
  table.number("--brush", "Brush", brush, 0.01, 0.2, "Its radius, as a share of the side.")
      .logarithmic();
  table.weights("--strokes", settings.strokes,
                "What is drawn. Each stroke is its distribution from 0, x and y of both ends "
                "from 0 to 1, its radius, and 1 to draw or 0 to erase.");
}

}  // namespace ot::demo
