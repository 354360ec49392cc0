// ot barycenter and ot coordinates, which read the same histograms.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/radon.hpp"
#include "ot/entropic/coordinates.hpp"
#include "ot/io/array.hpp"
#include "ot/io/grid.hpp"
#include "ot/io/image.hpp"
#include "ot/io/output.hpp"
#include "program/device.hpp"

namespace ot::cli {
namespace {

constexpr const char* barycenter_help =
    "Write the barycenter: .npy, .csv, .tsv or .txt with a sum of 1, or a 16-bit .png scaled to "
    "its largest mass.";

enum class Method { entropic, debiased, radon };

/// The flags that describe a support, and the histograms on it.
class Histograms {
 public:
  Histograms(program::Command& command, bool offers_radon) : command_(command) {
    program::Parameters& table = command.parameters;
    table.section("Method");
    std::vector<program::Option<Method>> methods{{Method::entropic, "entropic"},
                                                 {Method::debiased, "debiased"}};
    std::string help =
        "An entropic barycenter is blurred; a debiased one is about as sharp as its inputs.";
    if (offers_radon) {
      methods.push_back({Method::radon, "radon"});
      help += " A Radon one, of 1 or 2 dimensions, has no blur and is the fastest.";
    }
    table.choice("--method", "", method, methods, help);
    table.number("--blur", "", blur_, 0.05, 10'000, "The kernel is exp(-d^2 / (2 blur^2)).")
        .unit("cells");
    table.toggle("--invert", "", invert_, "Dark is mass, as in a drawing on white.");
    table.file(
        "--matrix", matrix_,
        "In place of a grid: symmetric costs between the places that the histograms are on.");
    table.number("--epsilon", "", epsilon_, 0, 1e100,
                 "With --matrix, the kernel is exp(-cost / epsilon).");
  }

  void read() {
    if (matrix_.empty() != (epsilon_ == 0))
      throw InputError("--matrix and --epsilon go together; grids take --blur");
    program::Paths files = command_.inputs;
    files.push_back(matrix_);
    const bool picture = io::extension(command_.output) == ".png";
    picture ? io::check_output(command_.output, files) : check_array_output(command_.output, files);
    for (const std::filesystem::path& file : command_.inputs) {
      const Grid grid = io::read_grid(file, invert_);
      if (all.empty()) shape_ = grid.shape;
      if (grid.shape != shape_) {
        throw InputError(fmt::format("{}: its shape is {}, but that of {} is {}", file.string(),
                                     fmt::join(grid.shape, "x"), command_.inputs[0].string(),
                                     fmt::join(shape_, "x")));
      }
      all.push_back(normalized_masses(grid, file.string()));
    }
    if (!command_.output.empty() && io::extension(command_.output) != ".npy" &&
        (shape_.size() == 3 || (picture && shape_.size() == 1))) {
      throw InputError(fmt::format("{}: write a grid of {} dimensions as .npy",
                                   command_.output.string(), shape_.size()));
    }
    support = GridSupport{shape_, blur_, device.device()};
    if (matrix_.empty()) return;
    const Array costs = io::read_array(matrix_);
    const Index size = all[0].size();
    if (costs.shape != std::vector<std::size_t>(2, size)) {
      throw InputError(fmt::format("{0}: expected {1}x{1} costs, not {2}", matrix_.string(), size,
                                   fmt::join(costs.shape, "x")));
    }
    support = MatrixSupport{Eigen::Map<const Matrix>(costs.values.data(), size, size), epsilon_};
  }

  void write(const Vector& masses) const {
    if (command_.output.empty() || masses.size() == 0) return;
    if (io::extension(command_.output) != ".png")
      return io::write_array(command_.output, {shape_, {masses.begin(), masses.end()}});
    Image picture(static_cast<int>(shape_[1]), static_cast<int>(shape_[0]));
    picture.depth = 16;
    picture.grey = true;
    const Vector levels = masses / masses.maxCoeff();
    for (Index i = 0; i < levels.size(); ++i) {
      std::fill_n(&picture.pixels[4 * i], 3,
                  static_cast<float>(invert_ ? 1 - levels[i] : levels[i]));
    }
    io::write_image(command_.output, picture);
  }

  Method method = Method::entropic;
  program::DeviceOption device;
  Support support;
  std::vector<Vector> all;

 private:
  const program::Command& command_;
  double blur_ = 1;
  double epsilon_ = 0;
  bool invert_ = false;
  std::filesystem::path matrix_;
  std::vector<std::size_t> shape_;
};

}  // namespace

int barycenter_command(std::span<const std::string> arguments) {
  program::Command command({
      .name = "ot barycenter",
      .summary = "Finds the weighted mean of grids in the sense of optimal transport.",
      .inputs = "G1 G2 ...",
      .inputs_help =
          "Arrays of 1 to 3 dimensions or pictures, all of one shape. Each is scaled to sum to 1.",
      .output_help = barycenter_help,
      .example = "ot barycenter duck.png heart.png --invert --weights 0.3,0.7 -o between.png",
  });
  Histograms histograms(command, has_radon);
  BarycenterOptions options;
  std::vector<double> weights;
  command.parameters.weights("--weights", weights,
                             "One for each grid, scaled to sum to 1. By default they are equal.");
  command.parameters.number(
      "--tolerance", "", options.tolerance, 1e-14, 1,
      "Stop at this L1 error of the marginals, or for radon, this relative residual.");
  command.parameters.number("--max-iterations", "", options.max_iterations, 0, 2e9,
                            "Give up after this many.");
  histograms.device.declare(command.parameters);
  if (!command.parse(arguments)) return 0;
  if (command.inputs.empty()) throw InputError("give at least one grid (see --help)");
  histograms.read();
  options.debiased = histograms.method == Method::debiased;

  const program::Stopwatch clock;
  const Barycenter result = (histograms.method == Method::radon ? radon_barycenter : barycenter)(
      histograms.support, histograms.all, Eigen::Map<Vector>(weights.data(), std::ssize(weights)),
      with_progress(options, command));
  const double seconds = clock.seconds();
  histograms.write(result.masses);
  return command.finish(result.status, seconds,
                        {{"iterations", result.iterations},
                         {"marginal_error", result.error},
                         {"device", histograms.device.used()}},
                        true);
}

int coordinates_command(std::span<const std::string> arguments) {
  program::Command command({
      .name = "ot coordinates",
      .summary = "Finds the weights whose barycenter of P1, P2, ... is closest to Q.",
      .inputs = "Q P1 P2 ...",
      .inputs_help =
          "Arrays of 1 to 3 dimensions or pictures, all of one shape. Each is scaled to sum to 1.",
      .output_help = barycenter_help,
      .example = "ot coordinates between.png duck.png heart.png --invert --loss kl --json",
  });
  Histograms histograms(command, false);
  CoordinatesOptions options;
  command.parameters.choice(
      "--loss", "", options.loss,
      {{Loss::l2, "l2"}, {Loss::l1, "l1"}, {Loss::kl, "kl"}, {Loss::wasserstein, "wasserstein"}},
      "How closeness is measured. wasserstein is the Sinkhorn divergence.");
  command.parameters.number("--tolerance", "", options.tolerance, 1e-8, 1,
                            "Stop when no weight would change by more.");
  command.parameters.number("--max-iterations", "", options.max_evaluations, 0, 2e9,
                            "Give up after this many evaluations of the loss.");
  histograms.device.declare(command.parameters);
  if (!command.parse(arguments)) return 0;
  if (command.inputs.size() < 2) throw InputError("give Q and at least one more grid (see --help)");
  histograms.read();
  options.debiased = histograms.method == Method::debiased;
  const Vector target = std::move(histograms.all.front());
  histograms.all.erase(histograms.all.begin());

  const program::Stopwatch clock;
  const Coordinates result =
      coordinates(histograms.support, histograms.all, target, with_progress(options, command));
  const double seconds = clock.seconds();
  histograms.write(result.barycenter);
  return command.finish(result.status, seconds,
                        {{"weights", std::vector(result.weights.begin(), result.weights.end())},
                         {"loss", result.loss},
                         {"iterations", result.evaluations},
                         {"device", histograms.device.used()}},
                        true);
}

}  // namespace ot::cli
