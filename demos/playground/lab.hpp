#pragma once

#include <array>
#include <map>

#include "ot/graphics/comparison.hpp"
#include "playground/distributions.hpp"
#include "viewer/file_cache.hpp"

namespace ot::demo {

struct TechniqueName {
  const char* flag;
  const char* label;
  glm::vec3 colour;
};

/// In the order of `Technique`.
inline constexpr std::array<TechniqueName, 11> technique_names{{
    {"linear", "Linear", {0.72F, 0.75F, 0.82F}},
    {"exact", "Exact", {1.0F, 0.62F, 0.25F}},
    {"entropic", "Entropic", {0.4F, 0.65F, 1.0F}},
    {"debiased", "Debiased", {0.3F, 0.85F, 0.95F}},
    {"sliced", "Sliced", {0.45F, 0.88F, 0.5F}},
    {"radon", "Radon", {0.85F, 0.88F, 0.35F}},
    {"semidiscrete", "Cells", {1.0F, 0.45F, 0.5F}},
    {"fluid", "Fluid", {0.72F, 0.55F, 1.0F}},
    {"gaussian", "Gaussian", {1.0F, 0.55F, 0.85F}},
    {"fisher", "Fisher", {0.35F, 0.85F, 0.72F}},
    {"e-connection", "e-path", {0.9F, 0.75F, 0.55F}},
}};

enum class Show { interpolation, plan, convergence, grid };

struct Settings {
  viewer::Request request;
  int dimension = 2;
  std::array<Preset, 4> presets{Preset::ring, Preset::cross, Preset::none, Preset::none};
  std::vector<double> strokes;
  int size = 0;                ///< Cells a side, or 0 for what suits.
  unsigned techniques = 0xFF;  ///< A bit for each.
  std::vector<double> weights;
  Show show = Show::interpolation;
  InterpolatorOptions options;
};

/// What one method made of the inputs. Parts that were not asked for are empty.
struct Trial {
  Technique technique;
  Status status = Status::converged;
  double seconds = 0;  ///< To set up, and to find the middle.
  Coupling coupling;
  std::vector<Vector>
      frames;  ///< At equal steps of time between two inputs, or else one at the weights.
  std::vector<Vector> grid;  ///< At `grid_weights`.
  /// Seconds, and the L1 distance of the middle from that of a much longer run.
  std::vector<glm::dvec2> convergence;

  [[nodiscard]] Vector at(double time) const;
};

struct Results {
  program::Paths files;
  std::vector<viewer::Card> cards;
  std::vector<Grid> inputs;
  std::vector<int> slots;  ///< Of each input.
  std::vector<double> weights;
  InterpolatorOptions options;
  bool has_blank = false;  ///< An input has no mass yet, so nothing was tried.
  std::vector<Technique> techniques;
  std::map<Technique, std::shared_ptr<const Trial>> trials;  ///< Those that have ended.

  [[nodiscard]] int count() const { return static_cast<int>(inputs.size()); }
  [[nodiscard]] bool on_line() const { return inputs[0].shape.size() == 1; }
  [[nodiscard]] int side() const { return static_cast<int>(inputs[0].shape.back()); }
};

/// A place in the grid of barycenters, from 0 to `side` − 1 on both axes, and its weights.
struct GridPlace {
  static constexpr int side = 5;
  glm::vec2 place;
  Vector weights;
};
/// A square of four inputs or a triangle of three, anticlockwise from the top, or for two, rows
/// that are read like text.
std::vector<GridPlace> grid_weights(int inputs);

/// Runs the methods one after another, so that their times are their own, and keeps what it can.
class Lab {
 public:
  using Publish = std::function<void(const Results&)>;

  Status run(const Settings& settings, viewer::JobContext& context, const Publish& publish);

 private:
  struct Kept {
    std::unique_ptr<Interpolator> solver;
    std::stop_source stop;  ///< The solver outlives jobs, so it has its own.
    Trial trial;
    std::vector<double> weights;
  };

  Results gather(const Settings& settings, viewer::JobContext& context);
  static void complete(Kept& kept, const Results& results, const Settings& settings,
                       const Progress& progress);

  viewer::FileCache<Grid> files_{read_distribution, thumbnail_of};
  Results last_;
  std::map<Technique, Kept> kept_;
};

}  // namespace ot::demo
