#pragma once

#include "morph/looks.hpp"
#include "morph/samples.hpp"

namespace ot::demo {

struct MorphSettings {
  viewer::Request request;
  Sample sample = Sample::torus;
  int cells = 5000;
  int rounds = 3;
  int detail = MorphShape::usual_detail;
  Alignment alignment = Alignment::size;
  /// Of the second and third shapes, in degrees about x, y and z.
  std::array<std::array<double, 3>, 2> turns{};
  double apart = 0;
  viewer::Up up = viewer::Up::y;
};

std::vector<std::string> figure_extensions();

/// Reads the shapes and matches them. It keeps what the next run can use again.
class SceneBuilder {
 public:
  using Publish = std::function<void(const std::shared_ptr<const Scene>&)>;

  SceneBuilder();
  Status run(const MorphSettings& settings, viewer::JobContext& context, const Publish& publish);

 private:
  using Figures = viewer::FileCache<Figure>::Items;

  /// What a shape was made from.
  struct Recipe {
    Figures::value_type figure;
    int detail;
    std::array<double, 3> turn;

    bool operator==(const Recipe&) const = default;
  };
  struct Solution {
    std::vector<Recipe> recipes;
    std::vector<MorphShape> shapes;
    std::tuple<int, int, std::uint32_t> options;
    std::shared_ptr<const CellMatching> matching;
  };

  Figures load(const MorphSettings& settings, viewer::JobContext& context);
  static Solution plan(const Figures& figures, const MorphSettings& settings);
  Status solve(Solution& solution, const Progress& progress) const;

  viewer::FileCache<Figure> cache_;
  std::array<Figures::value_type, 2> round_;  ///< The disc and the ball, once they are needed.
  Solution last_;
};

}  // namespace ot::demo
