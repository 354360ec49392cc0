#include <hwy/targets.h>

#include <numeric>

#include "ot/io/tensors.hpp"
#include "ot/training/trainer.hpp"
#include "ot/video/trial.hpp"
#include "support/clips.hpp"
#include "support/errors.hpp"
#include "support/programs.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

namespace {

/// A classifier's layout, eight channels wide, with random weights.
Tensors classifier(bool is_vgg) {
  std::mt19937 random(1);
  Tensors weights;
  const auto fill = [&](const std::string& name, const std::vector<std::int64_t>& shape, float low,
                        float high) {
    Tensor& tensor = weights.named[name] = {shape};
    tensor.values.resize(std::reduce(shape.begin(), shape.end(), 1L, std::multiplies()));
    for (float& value : tensor.values) value = low + (high - low) * random() * 0x1p-32F;
  };
  const auto layer = [&](const std::string& name, const std::string& norm, int in, int side) {
    fill(name + ".weight", {8, in, side, side}, -0.8F / side, 0.8F / side);
    fill(norm + ".bias", {8}, 0, 0.2F);
    if (is_vgg) return;
    for (const char* part : {".weight", ".running_var"}) fill(norm + part, {8}, 0.5F, 1);
    fill(norm + ".running_mean", {8}, -0.1F, 0.1F);
  };
  if (is_vgg) {
    for (const int place : {0, 2, 5, 7, 10, 12, 14, 16, 19, 21, 23, 25, 28, 30, 32, 34}) {
      const std::string name = std::string("features.") + std::to_string(place);
      layer(name, name, place == 0 ? 3 : 8, 3);
    }
    return weights;
  }
  layer("conv1", "bn1", 3, 7);
  layer("layer2.0.downsample.0", "layer2.0.downsample.1", 8, 1);
  for (const std::string block : {"layer1.0", "layer1.1", "layer2.0", "layer2.1"}) {
    layer(block + ".conv1", block + ".bn1", 8, 3);
    layer(block + ".conv2", block + ".bn2", 8, 3);
  }
  return weights;
}

std::vector<Snippet> some_snippets(int count, int side = 24) {
  return gather_snippets(std::array{scene_clip(12), clip_of({clouds(90, 70, 1)})}, count, side, 1);
}

double mean_step(const Snippet& frames) {
  double sum = 0;
  for (int t = 1; t < pair_frames; ++t) sum += rms({frames[t]}, VideoFrame{frames[t - 1]});
  return sum / (pair_frames - 1);
}

}  // namespace

TEST_CASE("on every SIMD target and at any size, the fused network is the one that is trained") {
  Tensors strong = ConsistencyModel({32, 1}, 5).weights();
  for (auto& [name, tensor] : strong.named) {
    for (std::size_t k = 0; k < tensor.values.size(); ++k)
      tensor.values[k] = name.ends_with("bias") ? 0.3F * std::sin(k * 1.0F)
                                                : tensor.values[k] * (name[0] == 'o' ? 8 : 1);
  }
  for (const ConsistencyModel& model :
       {slim_model(), ConsistencyModel(strong), ConsistencyModel({16, 0}, 2)}) {
    for (const auto& [width, height] : {std::pair{1, 1}, {101, 83}, {8, 40}}) {
      const Frames originals = frames_of(scene_clip(5, width, height));
      for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        INFO(width, " wide on ", hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        const std::array both{fused_network(model)(), torch_network(model, TorchDevice::cpu)()};
        std::array<Colours, 2> results;
        for (int k = 0; k < 5; ++k) {
          Colours processed = originals[k].rgb;
          apply_trial_flicker(processed, k);
          for (const int form : {0, 1}) both[form](originals[k].rgb, processed, results[form]);
          for (int c = 0; c < 3; ++c)
            CHECK((results[0][c] - results[1][c]).abs().maxCoeff<Eigen::PropagateNaN>() < 2e-5);
        }
      }
      hwy::SetSupportedTargetsForTest(0);
    }
  }
}

TEST_CASE("the perceptual distance is 0 for the same picture, and grows with a change") {
  for (const bool is_vgg : {true, false}) {
    const Features features(classifier(is_vgg));
    CHECK(features.name() == (is_vgg ? "VGG-19" : "ResNet-18"));
    const Colours picture = clouds(47, 33, 1).rgb;
    const auto blurred_by = [&](double sigma) {
      return features.distance(
          {blurred(picture[0], sigma), blurred(picture[1], sigma), blurred(picture[2], sigma)},
          picture);
    };
    CHECK(blurred_by(0) == 0);
    CHECK(blurred_by(1) > 0);
    CHECK(blurred_by(4) > 2 * blurred_by(1));
  }
  CHECK_INPUT_ERROR(Features(slim_model().weights()), "VGG-19 or ResNet-18");
  Tensors broken = classifier(true);
  broken.named["features.2.weight"] = broken.named["features.0.weight"];
  CHECK_INPUT_ERROR(Features(broken), "VGG-19 or ResNet-18");
}

TEST_CASE("snippets hold no cut, and the filters flicker on a still picture") {
  Frames shots(12, VideoFrame{{Plane::Zero(40, 60), Plane::Zero(40, 60), Plane::Zero(40, 60)}});
  shots.insert(shots.end(), 12, clouds(60, 40, 1));
  const std::vector<Snippet> snippets = gather_snippets(std::array{clip_of(shots)}, 20, 32, 1);
  REQUIRE(snippets.size() == 20);
  for (const Snippet& snippet : snippets) CHECK(mean_step(snippet) == 0);
  CHECK_INPUT_ERROR(gather_snippets(std::array{scene_clip(5)}, 20, 32, 1), "no shot has 10 frames");

  for (int k = 0; k < unstable_filters; ++k) {
    const auto filter = static_cast<UnstableFilter>(k);
    for (const VideoFrame& frame : {shots[0], shots[12]}) {
      CAPTURE(k);
      Snippet still;
      still.fill(part_of(frame, 0, 0, 40, 40).rgb);
      apply_unstable(filter, still, clouds(40, 40, 2).rgb, 7);
      CHECK(std::isfinite(mean_step(still)));
      if (frame.rgb[0](0) > 0)
        CHECK((mean_step(still) > 0.2) == (filter != UnstableFilter::steady));
    }
  }
}

TEST_CASE("a pair's flows lead to the frame before, and to the first") {
  Snippet sliding;
  for (int t = 0; t < pair_frames; ++t) sliding[t] = part_of(clouds(80, 64, 1), t, 0, 64, 64).rgb;
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    const TrainingPair pair = make_training_pair({&sliding, 1}, seed);
    const auto length = [](const Flow& flow) {
      return std::hypot(flow.across(32, 32), flow.down(32, 32));
    };
    CHECK(length(pair.to_last[5]) == Approx(1).epsilon(0.05));
    CHECK(length(pair.to_first[8]) == Approx(9).epsilon(0.05));
  }
}

TEST_CASE("training lowers the validation loss, and a resumed run ends as an unbroken one") {
  const Features features(classifier(false));
  const TrainingOptions options{.size = {16, 1}, .steps = 40, .batch = 2, .crop = 16, .rate = 2e-3};
  const std::vector<Snippet> snippets = some_snippets(60);
  ConsistencyTrainer trainer(snippets, features, options);
  const ValidationScores before = trainer.validate();
  while (trainer.steps_done() < 37) trainer.step();
  ConsistencyTrainer resumed(snippets, features, options);
  resumed.resume(io::decode_tensors(io::encode_tensors(trainer.checkpoint())));
  while (trainer.steps_done() < 40) CHECK(trainer.step() == resumed.step());
  CHECK(trainer.model().weights() == resumed.model().weights());
  CHECK(trainer.validate().loss < before.loss);
  CHECK_INPUT_ERROR(resumed.resume(trainer.model().weights()), "not a checkpoint");
  CHECK_INPUT_ERROR(ConsistencyTrainer(snippets, features, {.crop = 20}), "multiple of 8");
}

TEST_CASE("ot-consistency trains on a folder, resumes, and measures a distance") {
  const Scratch scratch;
  std::filesystem::create_directories(scratch / "footage/more");
  const std::string footage = scratch / "footage";
  const std::string clip = scratch / "footage/more/A CLIP.MKV";
  write_clip(clip, scene_clip(12));
  write_clip(scratch / "footage/photo.png", scene_clip(1));
  scratch.write("footage/notes.txt", "Not footage.");
  const std::string features =
      scratch.write("vgg.safetensors", io::encode_tensors(classifier(true)));
  const std::string model = scratch / "model.safetensors";
  const auto train = [&](const Arguments& more) {
    Arguments all{"ot-consistency",
                  "train",
                  footage,
                  "--features",
                  features,
                  "-o",
                  model,
                  "--checkpoint",
                  scratch / "run.safetensors",
                  "--crop",
                  "16",
                  "--snippets",
                  "10",
                  "--batch",
                  "1",
                  "--every",
                  "2",
                  "--quiet"};
    all.insert(all.end(), more.begin(), more.end());
    return all;
  };
  const auto first = report(train({"--steps", "3", "--width", "32"}));
  CHECK(first["features"] == "VGG-19");
  CHECK(first["validation"].size() == 2);
  const auto second = report(train({"--steps", "4", "--width", "32"}));
  CHECK(second["validation"].size() == 1);
  CHECK(second["validation"][0]["step"] == 4);
  CHECK(ConsistencyModel(io::read_tensors(model)).size().width == 32);
  check_refused(train({"--steps", "5"}), {"run.safetensors", "width"});
  check_refused({"ot-consistency", "train", footage, "-o", model}, {"--features"});
  check_refused({"ot-consistency", "train", footage, "--features", features, "-o", features},
                {"would replace"});
  if (!has_cuda()) check_refused(train({"--device", "gpu"}), {"CUDA"});

  const auto distance = [&](const std::string& result) {
    return report({"ot-consistency", "distance", clip, result, "--features",
                   features})["perceptual_distance"];
  };
  write_clip(scratch / "other.mkv", changed(scene_clip(12), [](Colours& colours, std::int64_t) {
               apply_trial_look(colours);
             }));
  CHECK(distance(clip) == 0);
  CHECK(distance(scratch / "other.mkv") > 0.001);
}
