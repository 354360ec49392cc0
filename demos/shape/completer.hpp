#pragma once

#include "shape/files.hpp"
#include "shape/scene.hpp"
#include "viewer/file_cache.hpp"

namespace ot::demo {

enum class Tool { automatic, none, plane, sphere };
using viewer::Up;

/// The settings that the automatic fit depends on, beside the files and the family.
struct Damage {
  Tool tool = Tool::automatic;
  /// Upright, from the shape's centre, in halves of its longest side.
  std::array<double, 3> at{0.2, 1, -0.25};
  double share = 0.3;
  bool blind = false;
  Up up = Up::y;

  bool operator==(const Damage&) const = default;
};

struct ShapeSettings {
  program::Paths files;  ///< The damaged shape, and then the database.
  int sample = 1;
  std::filesystem::path mask;
  Damage damage;
  FamilyOptions family;
  Up database_up = Up::y;
  double turn = 0;
  std::array<double, 3> move{};  ///< Upright, in longest sides.
  double resize = 1;
  std::vector<double> weights;
  viewer::Request request;
};

struct Completion {
  program::Paths files;
  std::vector<viewer::Card> cards;
  bool has_cut = false;
  bool complete = false;
  ShapeFit fit;
  Voxels solid;
  /// With the cut tool: how well ours, the Euclidean projection and the nearest shape fill the cut.
  std::optional<std::array<double, 3>> overlaps;
  std::shared_ptr<const Scene> scene;  ///< If views are wanted.
};

/// Computes completions, and keeps what the next one can use again.
class Completer {
 public:
  using Publish = std::function<void(std::shared_ptr<const Completion>)>;

  Status run(const ShapeSettings& settings, viewer::JobContext& context, const Publish& publish);

 private:
  friend class CompletionJob;
  using Shapes = viewer::FileCache<Shape>::Items;
  using Masks = viewer::FileCache<Region>::Items;

  struct Database {
    Shapes shapes;
    FamilyOptions options;
    ShapeFamily family;
    Gallery gallery;
  };

  /// A damaged shape, and what has been found of it.
  struct Case {
    Shapes::value_type whole;
    Masks masks;
    Damage damage;
    Shape damaged;
    Region given;                  ///< By the mask and the cut tool.
    std::optional<Region> region;  ///< What the fit is told.
    std::optional<ShapeFit> fit;
    bool settled = false;
    Box box;  ///< What the views fit.
  };

  viewer::FileCache<Shape> shapes_{read_shape};
  viewer::FileCache<Region> masks_{read_region};
  std::optional<Database> database_;
  std::optional<Case> case_;
};

}  // namespace ot::demo
