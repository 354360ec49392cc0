#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "ot/io/array.hpp"
#include "ot/io/image.hpp"
#include "ot/io/output.hpp"
#include "stipple/renderer.hpp"

namespace ot::demo {
namespace {

using viewer::Format;

void write_csv(const std::filesystem::path& file, std::span<const Mark> marks, glm::vec2 sheet,
               double scale) {
  const std::vector<std::string> names{"x",     "y",   "radius", "length",
                                       "angle", "red", "green",  "blue"};
  Array table{{marks.size(), names.size()}};
  for (const Mark& mark : marks) {
    for (const double value :
         {(mark.x + sheet.x / 2) * scale, (mark.y + sheet.y / 2) * scale, mark.radius * scale,
          2 * mark.half_length * scale, std::remainder(mark.angle * 180 / std::numbers::pi, 180),
          1.0 * mark.colour[0], 1.0 * mark.colour[1], 1.0 * mark.colour[2]}) {
      table.values.push_back(std::round(value * 1e4) / 1e4);
    }
  }
  io::write_array(file, table, names);
}

class StippleDemo final : public viewer::Demo {
 public:
  [[nodiscard]] viewer::Description describe() const override {
    return {
        .usage = {.name = "ot-stipple",
                  .summary = "Draws pictures in dots, and moves the dots from each picture to the "
                             "next by optimal transport.",
                  .inputs = "A B ...",
                  .inputs_help = "Pictures of any sizes, or a folder of them, played as a loop. "
                                 "With none, a sample.",
                  .output_help = "Write .png, .svg or .csv at --time, or the whole loop as .gif, "
                                 ".mp4 or frames/%04d.png. Opens no window.",
                  .example = "ot-stipple a.jpg b.png --points 20000 -o morph.mp4"},
        .title = "Stipple",
        .tagline = "Dots travel from picture to picture with the least total effort.",
        .inputs_title = "Pictures",
        .input_extensions = io::image_extensions(),
        .formats = {{".png", "The picture at the current time.", Format::Kind::picture},
                    {".svg", "The marks at the current time, ready for a pen plotter.",
                     Format::Kind::data},
                    {".csv", "A row for each mark at the current time.", Format::Kind::data},
                    {".gif", "The whole loop.", Format::Kind::video},
                    {".mp4", "The whole loop.", Format::Kind::video}},
    };
  }

  void declare(program::Parameters& table) override {
    StippleOptions& options = settings_.options;
    table.section("Marks");
    table
        .number("--points", "Dots", options.count, 1, max_stipple_dots,
                "How many dots draw each picture.")
        .logarithmic()
        .computed();
    table.choice("--marks", "Shape", style_.strokes,
                 {{false, "dots", "Dots"}, {true, "strokes", "Strokes"}},
                 "Strokes follow the picture's contours, and turn as they travel.");
    table.choice("--colour", "Colour", style_.coloured,
                 {{false, "ink", "Ink"}, {true, "photo", "Photo"}},
                 "One ink, or the picture's own colours.");
    table.number("--mark-size", "Size", style_.size, 0.2, 3, "Larger marks give a darker picture.");
    table
        .number("--variation", "Variation", style_.variation, 0, 2,
                "Shrinks the marks in light areas, which adds contrast. At 0 all are one size, as "
                "from a pen.")
        .expert()
        .when([this] { return !style_.coloured; });
    table
        .choice("--spacing", "Spacing", options.spacing,
                {{Spacing::blue_noise, "blue-noise", "Blue noise"},
                 {Spacing::voronoi, "voronoi", "Voronoi"}},
                "Blue noise gives each dot the same share of the ink. Secord's Voronoi stippling "
                "is faster.")
        .expert()
        .computed();
    table
        .number("--iterations", "Relaxation", options.iterations, 0, 200,
                "Rounds of spacing the dots evenly. Few look grainy; many form a honeycomb.")
        .expert()
        .computed();

    table.section("Tone");
    table
        .number("--brightness", "Brightness", options.tone.brightness, -1, 1,
                "Lightens the pictures first. The dots leave what turns white.")
        .computed();
    table
        .number("--contrast", "Contrast", options.tone.contrast, 0.25, 4,
                "Pushes light and dark apart first.")
        .logarithmic()
        .computed();
    table
        .number("--gamma", "Gamma", options.tone.gamma, 0.25, 4,
                "Above 1, dots gather in the darkest areas; below 1, they spread out.")
        .logarithmic()
        .computed();
    table
        .toggle("--invert", "Dark paper", options.tone.invert,
                "Light marks on black: dots go where the picture is bright.")
        .computed();

    table.section("Motion");
    table.number(
        "-t,--time", "", time_, 0, 200,
        "0 is the first picture, 1 the second, and so on until the loop is back at the first.");
    table
        .choice("--cost", "Cost", settings_.cost,
                {{Cost::sqeuclidean, "sqeuclidean", "Squared"},
                 {Cost::euclidean, "euclidean", "Euclidean"}},
                "Squared distance moves the dots smoothly, and no two ever meet. Euclidean "
                "distance gives "
                "paths that never cross.")
        .computed();
    table.number("--trails", "Trails", trails_, 0, 1,
                 "Streaks behind the dots, as a share of the way that they have come.");
    table.toggle("--compare", "Compare", compare_, "Shows the other matching beside the main one.");
    table
        .choice("--matching", "Main view", random_,
                {{false, "optimal", "Optimal"}, {true, "random", "Random"}},
                "The matching that comes first, and that is exported.")
        .expert();

    table.section("Export");
    table
        .number("--size", "Pixels", size_, 0, 8192,
                "The longer side of pictures and videos; 0 suits the number of dots.")
        .expert();
    table.number("--paper", "Paper", paper_, 10, 2000, "The longer side of an SVG.")
        .unit("mm")
        .logarithmic()
        .expert();
  }

  viewer::Job compute(const viewer::Request& request) override {
    LoopSettings settings = settings_;
    settings.files = request.inputs;
    settings.options.seed = request.seed;
    settings.wants_preview = request.wants_preview;
    return [this, settings](viewer::JobContext& context) {
      return builder_.build(settings, context, [&](const std::shared_ptr<const Loop>& loop) {
        context.publish([this, loop] { loop_ = loop; });
      });
    };
  }

  std::optional<viewer::Timeline> timeline() override {
    return viewer::Timeline{&time_, loop_ ? static_cast<int>(loop_->optimal.size()) : 0, true};
  }

  [[nodiscard]] std::vector<viewer::View> views() const override {
    const glm::vec3 size(loop_->sheet, 0);
    if (loop_->optimal.empty())
      return {{"Stipple", "add a second picture to set it moving", false, size}};
    std::vector<viewer::View> views;
    for (const bool random : {random_, !random_}) {
      const double cost = (random ? loop_->random : loop_->optimal)[step()].cost;
      views.push_back({random ? "Random matching" : "Optimal transport",
                       fmt::format("mean cost {:.3g}", cost), false, size});
    }
    views.resize(compare_ ? 2 : 1);
    return views;
  }

  void draw(int view, const viewer::Frame& frame) override {
    if (!renderer_) renderer_.emplace();
    renderer_->draw(scene(random_ != (view == 1)), time_in_step(), static_cast<float>(trails_),
                    frame);
  }

  [[nodiscard]] std::vector<viewer::Card> cards() const override { return loop_->cards; }

  void report(program::Json& fields) const override {
    fields["points"] = loop_->stipples[0].dots.size();
    fields["costs"] = fields["random_costs"] = program::Json::array();
    for (const Matching& matching : loop_->optimal) fields["costs"].push_back(matching.cost);
    for (const Matching& matching : loop_->random) fields["random_costs"].push_back(matching.cost);
  }

  [[nodiscard]] glm::ivec2 export_size(const Format& format) const override {
    const double most = format.extension == ".gif"           ? 600
                        : format.kind == Format::Kind::video ? 1920
                                                             : 8192;
    const double suited = std::clamp(8 * std::sqrt(settings_.options.count), 1280.0, 8192.0);
    const auto longer = static_cast<float>(size_ > 0 ? size_ : std::min(suited, most));
    const glm::vec2 size = loop_->sheet * longer / std::max(loop_->sheet.x, loop_->sheet.y);
    // Many players need even sides.
    const float grain = format.kind == Format::Kind::video ? 2 : 1;
    return glm::max(glm::round(size / grain), 1.0F) * grain;
  }

  [[nodiscard]] std::function<void(const Progress&)> save(
      const std::filesystem::path& file) const override {
    const glm::vec2 sheet = loop_->sheet;
    const glm::ivec2 pixels = export_size({".png", "", Format::Kind::picture});
    const double scale = std::max(pixels.x, pixels.y) / std::max(sheet.x, sheet.y);
    return [=, shown = scene(random_), time = time_in_step(), paper = paper_](const Progress&) {
      std::vector<Mark> marks;
      for (const Move& move : shown.moves()) marks.push_back(move.at(time));
      if (io::extension(file) == ".csv") return write_csv(file, marks, sheet, scale);
      io::write_file(file, to_svg(marks, sheet.x, sheet.y, paper, shown.loop->dark_paper));
    };
  }

 private:
  [[nodiscard]] std::size_t step() const {
    return std::min(static_cast<std::size_t>(time_), loop_->stipples.size() - 1);
  }

  [[nodiscard]] float time_in_step() const {
    return static_cast<float>(std::min(time_ - static_cast<double>(step()), 1.0));
  }

  [[nodiscard]] Scene scene(bool random) const {
    Scene scene{loop_, random, step(), style_};
    scene.style.ink =
        loop_->dark_paper ? std::array{1.0F, 1.0F, 1.0F} : std::array{0.0F, 0.0F, 0.0F};
    return scene;
  }

  LoopSettings settings_;
  MarkStyle style_;
  double time_ = 0.5;
  double trails_ = 0;
  bool compare_ = true;
  bool random_ = false;
  int size_ = 0;
  double paper_ = 200;

  LoopBuilder builder_;  ///< Only jobs touch it.
  std::shared_ptr<const Loop> loop_;
  std::optional<StippleRenderer> renderer_;
};

}  // namespace
}  // namespace ot::demo

int main(int argc, char** argv) {
  return ot::viewer::run(std::make_unique<ot::demo::StippleDemo>(), argc, argv);
}
