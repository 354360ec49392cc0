#include "intrinsic/controls.hpp"

#include <algorithm>

namespace ot::demo {

viewer::Description IntrinsicControls::describe() {
  using viewer::Format;
  std::vector<Format> formats = clip_formats();
  formats.back().description =
      "With no extension: a folder of both layers, and of the edited frames.";
  std::rotate(formats.begin(), formats.end() - 1, formats.end());
  formats.push_back({".json", "The strokes, to open again with the clip.", Format::Kind::data});
  std::vector<std::string> extensions = clip_extensions();
  extensions.emplace_back(".json");
  return {
      .usage =
          {.name = "ot-intrinsic",
           .summary = "Splits a photo or a clip into reflectance and shading, and edits them.",
           .inputs = "INPUT [FOREGROUND MATTE] [STROKES.json]",
           .inputs_help = "A picture, a video, numbered pictures or a folder of them. Two more "
                          "are a clip to "
                          "composite over it, and its matte. With none, a sample.",
           .output_help =
               "Write a folder of reflectance and shading pictures, or the edited clip as .mp4, "
               ".mov, .mkv, .webm or pictures. Opens no window.",
           .example = "ot-intrinsic street.mp4 strokes.json -o layers/"},
      .title = "Intrinsic",
      .tagline = "Splits a photo or a clip into paint and light. Draw on it to correct or to edit.",
      .inputs_title = "Clip",
      .input_extensions = extensions,
      .formats = formats,
      .takes_clips = true,
  };
}

void IntrinsicControls::declare(program::Parameters& table) {
  table.section("Brush");
  table.choice("--brush", "Brush", brush,
               {{Brush::reflectance, "reflectance", "Same reflectance"},
                {Brush::shading, "shading", "Same shading"},
                {Brush::paint, "paint", "Repaint"},
                {Brush::soften, "soften", "Soften shadows"}},
               "Draw the first over a shadow that is left in the reflectance, and the second "
               "over a pattern that is left in the shading.");
  table
      .number("--brush-size", "Size", brush_size, 0.2, 15,
              "The brush's radius, as a share of the picture.")
      .unit("%")
      .logarithmic();
  const auto paints = [this] { return brush == Brush::paint; };
  table
      .number("--hue", "Hue", paint.x, 0, 359,
              "Of the paint, in degrees: 0 is red, 120 green and 240 blue.")
      .when(paints);
  table.number("--saturation", "Saturation", paint.y, 0, 1, "Of the paint.").when(paints);
  table.number("--value", "Brightness", paint.z, 0, 1, "Of the paint.").when(paints);
  IntrinsicOptions& options = job.options;
  table.section("Layers");
  table
      .number("--edge", "Edge", options.edge, 0.005, 0.5,
              "Steps of brightness below this are shading. Raise it for sharp shadows, and lower "
              "it for faint patterns.")
      .logarithmic()
      .computed();
  table
      .number("--chroma", "Colour edge", options.chroma, 0.002, 0.3,
              "Steps of colour above this are reflectance.")
      .logarithmic()
      .computed();
  table
      .number("--nonlocal", "Like colours", options.nonlocal, 0, 10,
              "How strongly like colours anywhere are given like reflectance.")
      .computed();
  table
      .number("--temporal", "Steadiness", options.temporal, 0, 10,
              "How strongly the reflectance is held to the frame before.")
      .computed();
  table.section("Edit");
  table
      .number("--soften", "Soften", soften, 0, 5,
              "Blurs the shadows by this share of the picture: everywhere, or under the soften "
              "brush if you have used it.")
      .unit("%")
      .computed();
  table.section("Model");
  table
      .number("--sparsity", "Sparsity", options.sparsity, 0.1, 1,
              "The p of the reflectance's prior. Lower parts the layers more sharply.")
      .expert()
      .computed();
  table
      .number("--smoothness", "Smoothness", options.smoothness, 0, 2,
              "Higher flattens the shading.")
      .expert()
      .computed();
  table
      .number("--reach", "Reach", options.reach, 0, 500,
              "How long a stroke on a layer acts after its own frame.")
      .unit("frames")
      .expert()
      .computed();
  table
      .toggle("--spread", "Spread", options.spreads,
              "Strokes on a layer also act on patches like those under them.")
      .expert()
      .computed();
  files.declare(table);
  table
      .toggle("--float", "Float layers", job.writes_floats,
              "Write the layers as OpenEXR in linear light, in place of 16-bit PNG.")
      .expert();
  playhead.declare(table, false);
}

}  // namespace ot::demo
