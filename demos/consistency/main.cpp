#include <fmt/format.h>
#include <fmt/ranges.h>
#include <oneapi/tbb/global_control.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "ot/io/clip.hpp"
#include "ot/io/image.hpp"
#include "ot/io/output.hpp"
#include "ot/io/tensors.hpp"
#include "ot/training/trainer.hpp"
#include "ot/video/resample.hpp"
#include "program/folders.hpp"
#include "program/subcommands.hpp"

namespace ot::demo {
namespace {

namespace fs = std::filesystem;

/// Reads the arguments, with --features, which both commands need. Nothing after the help.
std::optional<Features> start(program::Command& command, fs::path& file,
                              std::span<const std::string> arguments) {
  command.parameters.file(
      "--features", file,
      "Needed: model.safetensors of timm/vgg19.tv_in1k, or else of timm/resnet18.a1_in1k, from "
      "Hugging Face.");
  if (!command.parse(arguments)) return {};
  if (file.empty()) throw InputError("give a classifier's weights with --features (see --help)");
  set_torch_threads(static_cast<int>(
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism)));
  const Tensors weights = io::read_tensors(file);
  return program::about_file(file, [&] { return Features(weights); });
}

/// Folders stand for the clips and photos in them, at any depth.
program::Paths footage(const program::Paths& inputs) {
  std::vector<std::string> known = io::video_extensions();
  std::ranges::copy(io::image_extensions(), std::back_inserter(known));
  program::Paths files;
  for (const fs::path& input : inputs) {
    if (!fs::is_directory(input)) {
      files.push_back(input);
      continue;
    }
    const auto first = std::ssize(files);
    std::ranges::copy(program::files_in(input, known), std::back_inserter(files));
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(input)) {
      if (entry.is_directory() && !entry.is_symlink())
        std::ranges::copy(program::files_in(entry, known), std::back_inserter(files));
    }
    if (std::ssize(files) == first) throw InputError(input.string() + ": has no clip or photo");
    std::sort(files.begin() + first, files.end());
  }
  return files;
}

void declare(program::Parameters& table, TrainingOptions& options) {
  table.number("--width", "", options.size.width, 16, 256,
               "Channels at half size, a multiple of 16.");
  table.number("--blocks", "", options.size.blocks, 0, 32, "Residual blocks.");
  table.number("--steps", "", options.steps, 1, 1e7, "In all, with those of a checkpoint.");
  table.number("--batch", "", options.batch, 1, 128, "Runs of ten frames in a step.");
  table.number("--crop", "", options.crop, 16, 512, "The side of a frame, a multiple of 8.")
      .unit("pixels");
  table.number("--rate", "", options.rate, 1e-6, 0.1, "The highest learning rate.");
  table.number("--steadiness", "", options.steadiness, 0, 1000,
               "The weight of the warping losses. Higher is steadier, and blurs more.");
  table.choice("--device", "", options.device,
               {{TorchDevice::cpu, "cpu", ""}, {TorchDevice::cuda, "gpu", ""}},
               "A GPU needs a LibTorch that has CUDA.");
}

int train(std::span<const std::string> arguments) {
  program::Command command({
      .name = "ot-consistency train",
      .summary = "Trains a model for ot-deflicker --method learned, on pairs that it makes itself.",
      .inputs = "FOOTAGE ...",
      .inputs_help = "Clips, photos, and folders of them.",
      .output_help = "Write the model, as .safetensors.",
      .example = "ot-consistency train footage --features vgg19.safetensors "
                 "--checkpoint run.safetensors -o model.safetensors",
  });
  TrainingOptions options{.device = has_cuda() ? TorchDevice::cuda : TorchDevice::cpu};
  int count = 800;
  int every = 250;
  fs::path checkpoint;
  fs::path weights;
  program::Parameters& table = command.parameters;
  declare(table, options);
  table.number("--snippets", "", count, 10, 1e6,
               "Runs of ten frames to keep in memory. Each takes 1.1 MB with the default crop.");
  table.number("--every", "", every, 1, 1e7, "Validate, log and save after so many steps.");
  table.file("--checkpoint", checkpoint,
             "Save the run here as it goes, and go on from it if it is there.");
  const std::optional<Features> features = start(command, weights, arguments);
  if (!features) return 0;
  if (command.output.empty()) throw InputError("name the model to write with -o");
  options.seed = command.seed;
  program::Paths inputs = footage(command.inputs);
  std::vector<Clip> sources(inputs.size());
  std::ranges::transform(inputs, sources.begin(),
                         [](const fs::path& file) { return io::open_clip(file).clip; });
  inputs.push_back(weights);
  for (const fs::path& file : {command.output, checkpoint}) {
    if (file.empty()) continue;
    io::check_extension(file, std::vector<std::string>{".safetensors"});
    io::check_output(file, inputs);
  }
  program::check_distinct(command.output, checkpoint);
  const int side = options.crop * 3 / 2;
  if (const double bytes = 12.0 * pair_frames * side * side * count;
      bytes > program::memory_limit() / 2)
    throw InputError(
        fmt::format("the snippets would take {:.0f} GB; lower --snippets", bytes / 1e9));

  const program::Stopwatch clock;
  ConsistencyTrainer trainer(
      gather_snippets(sources, count, side, options.seed, command.progress()), *features, options);
  if (fs::exists(checkpoint)) {
    const Tensors stored = io::read_tensors(checkpoint);
    program::about_file(checkpoint, [&] { trainer.resume(stored); });
  }
  program::Json log = program::Json::array();
  do {
    while (trainer.steps_done() < options.steps) {
      trainer.step();
      if (trainer.steps_done() % every == 0) break;
    }
    if (!checkpoint.empty()) io::write_file(checkpoint, io::encode_tensors(trainer.checkpoint()));
    const auto [loss, removed, distance] = trainer.validate();
    log.push_back({{"step", trainer.steps_done()},
                   {"loss", loss},
                   {"warping_removed", removed},
                   {"perceptual_distance", distance}});
    if (!command.quiet)
      fmt::print(stderr,
                 "step {} of {}, {:.0f} s: validation loss {:.4f}, added warping error removed "
                 "{:.1f}%, distance by {} {:.4f}\n",
                 trainer.steps_done(), options.steps, clock.seconds(), loss, 100 * removed,
                 features->name(), distance);
  } while (trainer.steps_done() < options.steps);
  io::write_file(command.output, io::encode_tensors(trainer.model().weights()));
  return command.finish(Status::converged, clock.seconds(),
                        {{"features", features->name()}, {"validation", log}}, false);
}

int distance(std::span<const std::string> arguments) {
  program::Command command({
      .name = "ot-consistency distance",
      .summary = "Measures the perceptual distance of a result from the processed clip.",
      .inputs = "PROCESSED RESULT",
      .inputs_help = "Videos, numbered pictures or folders of them.",
      .output_help = "Write each frame's distance, one to a line.",
      .example = "ot-consistency distance processed.mp4 steady.mp4 --features vgg19.safetensors",
  });
  int every = 1;
  fs::path weights;
  command.parameters.number("--every", "", every, 1, 1e6, "Measure one frame in so many.");
  const std::optional<Features> features = start(command, weights, arguments);
  if (!features) return 0;
  if (command.inputs.size() != 2) throw InputError("give two clips (see --help)");
  const std::array files{io::open_clip(command.inputs[0]), io::open_clip(command.inputs[1])};
  program::Paths inputs{weights};
  for (const io::ClipFile& file : files) std::ranges::copy(file.files, std::back_inserter(inputs));
  if (!command.output.empty()) io::check_output(command.output, inputs);

  const Clip& processed = files[0].clip;
  const program::Stopwatch clock;
  const Progress progress = command.progress();
  ClipsReader read({processed, matched(files[1].clip, processed)});
  std::array<VideoFrame, 2> frames;
  std::vector<double> distances;
  for (std::int64_t number = 0; read(frames); ++number) {
    progress.report(std::min(1.0, 1.0 * number / processed.frames), "Measuring");
    if (number % every == 0) distances.push_back(features->distance(frames[1].rgb, frames[0].rgb));
  }
  if (!command.output.empty())
    io::write_file(command.output, fmt::format("{}\n", fmt::join(distances, "\n")));
  const double mean = std::reduce(distances.begin(), distances.end()) / std::ssize(distances);
  return command.finish(Status::converged, clock.seconds(),
                        {{"features", features->name()}, {"perceptual_distance", mean}}, true);
}

}  // namespace
}  // namespace ot::demo

int main(int argc, char** argv) {
  const std::array<ot::program::Subcommand, 2> subcommands{
      {{"train", "Train a model on your own footage", ot::demo::train},
       {"distance", "The perceptual distance between two clips", ot::demo::distance}}};
  return ot::program::run_subcommand(
      {.name = "ot-consistency",
       .summary = "Trains and judges the network of ot-deflicker --method learned.",
       .example = "ot-consistency train footage --features vgg19.safetensors -o model.safetensors"},
      subcommands, argc, argv);
}
