#pragma once

#include "field/morph.hpp"
#include "field/samples.hpp"
#include "viewer/demo.hpp"

namespace ot::demo {

enum class Sample { control, signal, picture, panorama };
enum class Domain { automatic, flat, sphere };
enum class Common { automatic, moves, stays };

struct Settings {
  viewer::Request request;
  Sample sample = Sample::control;
  Domain domain = Domain::automatic;
  Common common = Common::automatic;
  int bands = 0;
  int particles = 8000;
  int size = 1024;
  bool invert = false;
  std::array<std::array<double, 2>, 2> goals{{{0.82, 0.2}, {0.82, 0.8}}};
  std::array<std::array<double, 2>, 2> obstacles{{{0.5, 0.3}, {0.5, 0.7}}};

  [[nodiscard]] bool steers() const { return request.inputs.empty() && sample == Sample::control; }
  [[nodiscard]] Course course(int end) const {
    return {Eigen::Array2d(goals[end].data()), Eigen::Array2d(obstacles[end].data())};
  }
};

struct Result {
  Settings settings;
  std::vector<viewer::Card> cards;
  std::shared_ptr<const FieldMorph> morph;
  std::shared_ptr<const FieldMorph> draft;  ///< With few particles, in the window.
  bool complete;
};

/// What the user can give and set.
struct FieldControls {
  static viewer::Description describe();
  /// `result` is the result that is shown, if any. It decides which widgets are.
  void declare(program::Parameters& table, const std::optional<Result>& result);

  Settings settings;
  double time = 0.5;
};

}  // namespace ot::demo
