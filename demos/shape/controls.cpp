#include "shape/controls.hpp"

#include <fmt/format.h>

#include "shape/samples.hpp"

namespace ot::demo {

viewer::Description ShapeControls::describe() {
  using viewer::Format;
  return {
      .usage = {.name = "ot-shape",
                .summary = "Completes a damaged shape from the barycenter of similar ones that "
                           "fits what is left of it.",
                .inputs = "PARTIAL SHAPE ...",
                .inputs_help = "The damaged shape, then whole ones or folders of them: .obj, .off, "
                               ".ply, .stl or .npy voxels, in any units. With none, a sample.",
                .output_help = "Write the completed shape in the damaged one's coordinates: .obj, "
                               ".ply, .stl, .off or .npy, or a .png of it. Opens no window.",
                .example = "ot-shape scan.ply chairs/ --resolution 192 -o whole.obj"},
      .title = "Shape",
      .tagline = "Fills in a damaged shape from a family of whole ones.",
      .inputs_title = "Damaged shape and database",
      .input_extensions = shape_extensions(),
      .formats = {{".obj", "The completed shape, as a closed surface.", Format::Kind::data},
                  {".ply", "The same, in a smaller file.", Format::Kind::data},
                  {".stl", "The same, for 3-D printing.", Format::Kind::data},
                  {".off", "", Format::Kind::data},
                  {".npy", "The completed shape, as voxels.", Format::Kind::data},
                  {".png", "A picture of it.", Format::Kind::picture}},
      .uses_device = true,
  };
}

void ShapeControls::declare(program::Parameters& table,
                            const std::shared_ptr<const Completion>& result) {
  declare_damage(table, result);
  table.section("View");
  table.choice("--slice", "Slice", slice_axis,
               {{-1, "none", "Off"}, {0, "side", "Side"}, {2, "front", "Front"}, {1, "top", "Top"}},
               "Shows the density in a plane through each shape. The missing region is hatched.");
  table.number("--slice-at", "Position", slice_at, 0, 1, "Where that plane is, across the shape.")
      .when([this] { return slice_axis >= 0; });
  declare_placement(table);
  table.section("Transport");
  table.weights("--weights", settings.weights,
                "One for each whole shape. By default, those that fit best.");
  table
      .number("--resolution", "Resolution", settings.family.resolution, 16, 1024,
              "Along the longest side. By default 128, or that of voxel grids of one size.")
      .unit("cells")
      .logarithmic()
      .expert()
      .computed();
  table
      .number("--blur", "Blur", settings.family.blur, 0.5, 4,
              "Higher is smoother and faster, and loses thin parts.")
      .unit("cells")
      .logarithmic()
      .expert()
      .computed();
}

void ShapeControls::declare_damage(program::Parameters& table,
                                   const std::shared_ptr<const Completion>& result) {
  Damage& damage = settings.damage;
  const auto cuts = [&result] { return result && result->has_cut; };
  table.section("Damage");
  table.file("--mask", settings.mask,
             "Where PARTIAL was observed: .npy of its shape, or a closed mesh around that region. "
             "With no mask and no cut, the region is estimated.");
  table
      .choice("--cut", "Cut", damage.tool,
              {{Tool::automatic, "auto", "Sample only"},
               {Tool::none, "none", "None"},
               {Tool::plane, "plane", "Plane"},
               {Tool::sphere, "sphere", "Sphere"}},
              "Cuts a part from the first shape, to see how well it is filled in. By default only "
              "the sample is cut.")
      .computed();
  table
      .number("--cut-share", "Share", damage.share, 0.02, 0.7,
              "How much of the volume the cut takes.")
      .computed()
      .when(cuts);
  table.point("--cut-at", damage.at, -2, 2,
              "The sphere's centre, or the side that the plane takes: with y up, from the shape's "
              "centre, in halves of its longest side.");
  table
      .toggle("--blind", "Blind", damage.blind,
              "Keeps the cut and the mask from the fit, which then finds the missing region as "
              "it does for a scan.")
      .computed()
      .expert()
      .when(cuts);
  table
      .number("--sample", "Sample", settings.sample, 1, sample_count,
              "Which chair of the sample is the damaged one.")
      .computed()
      .expert()
      .when([&result] { return result && result->files.empty(); });
}

void ShapeControls::declare_placement(program::Parameters& table) {
  const std::vector<program::Option<Up>> axes = viewer::up_options();
  table.section("Placement");
  table
      .choice("--up", "Up", settings.damage.up, axes,
              "The axis that points up in the damaged shape.")
      .expert()
      .computed();
  table
      .choice("--database-up", "Database up", settings.database_up, axes,
              "The axis that points up in the whole shapes.")
      .expert()
      .computed();
  table
      .number("--turn", "Turn", settings.turn, -180, 180,
              "Turns the database about the vertical, to face as the damaged shape does.")
      .unit("degrees")
      .expert()
      .computed();
  table
      .choice("--align", "Align", settings.family.keeps_coordinates,
              {{false, "fit", "Fit"}, {true, "none", "None"}},
              "Fit the position and scale, or leave every shape where it is.")
      .expert()
      .computed();
  for (int k = 0; k < 3; ++k) {
    const char axis = static_cast<char>('x' + k);
    table
        .number(fmt::format("--move-{}", axis), fmt::format("Move {}", axis), settings.move[k],
                -0.5, 0.5,
                "Corrects the fitted position, with y up, in lengths of the damaged shape.")
        .expert()
        .computed();
  }
  table.number("--resize", "Resize", settings.resize, 0.5, 2, "Corrects the fitted scale.")
      .logarithmic()
      .expert()
      .computed();
}

}  // namespace ot::demo
