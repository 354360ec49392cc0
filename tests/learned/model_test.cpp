#include "ot/learned/model.hpp"

#include <oneapi/tbb/task_arena.h>

#include "ot/io/tensors.hpp"
#include "ot/video/trial.hpp"
#include "support/clips.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

using namespace ot;
using namespace ot::test;

namespace {

struct Steadied {
  Frames frames;
  DeflickerReport report;
};

Steadied steadied(const Clip& original, const Clip& processed, bool measures = true,
                  const ConsistencyModel& model = slim_model()) {
  Frames frames;
  DeflickerReport report =
      deflicker(std::array{CameraClips{original, processed}},
                [&](const Deflickered& done) { frames.push_back(done.result); },
                {.network = fused_network(model), .measures_warping = measures});
  return {std::move(frames), std::move(report)};
}

Clip flickering(const Clip& clip) {
  return changed(clip, [](Colours& colours, std::int64_t k) { apply_trial_flicker(colours, k); });
}

double share_removed(const DeflickerReport& report) {
  const auto [original, processed, result] = report.warping_error;
  return (processed - result) / (processed - original);
}

std::string stored(const std::string& header, std::size_t bytes) {
  return std::string{static_cast<char>(header.size()), 0, 0, 0, 0, 0, 0, 0} + header +
         std::string(bytes, 0);
}

}  // namespace

TEST_CASE("tensors come back as they were stored, and a damaged file is refused") {
  const Tensors tensors{{{"é \"a\"", {{2, 1}, {1.5F, -2}}}, {"one", {{}, {3}}}}, {{"by", "us"}}};
  const std::string bytes = io::encode_tensors(tensors);
  CHECK(io::decode_tensors(bytes) == tensors);
  for (std::size_t length = 0; length < bytes.size(); ++length)
    CHECK_THROWS_AS(io::decode_tensors(bytes.substr(0, length)), InputError);
  CHECK(io::decode_tensors(stored(R"({"n":{"dtype":"I64"}})", 0)).named.empty());
  const auto entry = [](const std::string& shape, const std::string& offsets) {
    return stored(
        R"({"n":{"dtype":"F32","shape":)" + shape + R"(,"data_offsets":)" + offsets + "}}", 8);
  };
  CHECK(io::decode_tensors(entry("[2]", "[0,8]")).named.at("n").values.size() == 2);
  CHECK_INPUT_ERROR(io::decode_tensors(entry("[3]", "[0,8]")), "does not match");
  CHECK_INPUT_ERROR(io::decode_tensors(entry("[-2]", "[0,8]")), "past the end");
  CHECK_INPUT_ERROR(io::decode_tensors(entry("[2]", "[0,800000000000]")), "past the end");
  CHECK_INPUT_ERROR(io::decode_tensors(entry("[2]", "7")), "damaged");
  CHECK_INPUT_ERROR(io::decode_tensors(io::encode_tensors({{{"n", {{1}, {NAN}}}}})), "not finite");
}

TEST_CASE("a model knows its size from its tensors, and refuses others") {
  Tensors weights = ConsistencyModel({32, 3}, 1).weights();
  CHECK(ConsistencyModel(weights).size().width == 32);
  CHECK(ConsistencyModel(weights).size().blocks == 3);
  CHECK(io::encode_tensors(slim_model().weights()).size() < 2'000'000);
  CHECK_INPUT_ERROR(ConsistencyModel({24, 1}, 0), "multiple of 16");
  weights.named["merge.bias"] = weights.named["output.bias"];
  CHECK_INPUT_ERROR(ConsistencyModel(weights), "wrong shape");
  weights.named.erase("merge.bias");
  CHECK_INPUT_ERROR(ConsistencyModel(weights), "lacks");
  weights.notes["version"] = "2";
  CHECK_INPUT_ERROR(ConsistencyModel(weights), "version");
  CHECK_INPUT_ERROR(ConsistencyModel(Tensors{}), "not a consistency model");
}

TEST_CASE("the slim model removes most of the warping error that a filter added, with no flow") {
  const Clip scene = scene_clip(30);
  const Steadied measured = steadied(scene, flickering(scene));
  CHECK(share_removed(measured.report) > 0.8);
  const Steadied quick =
      tbb::task_arena(1).execute([&] { return steadied(scene, flickering(scene), false); });
  CHECK(std::isnan(quick.report.warping_error.result));
  CHECK(rms(quick.frames, measured.frames) == 0);
}

TEST_CASE("at any size a still clip stays exactly as it is, and flicker is lessened") {
  for (const auto& [width, height] : {std::pair{1, 1}, {7, 9}, {131, 2}, {65, 33}}) {
    CAPTURE(width);
    const Frames still(8, clouds(width, height, 1));
    const Clip clip = clip_of(still);
    CHECK(rms(steadied(clip, clip).frames, still) == 0);
    const Frames before = frames_of(flickering(clip));
    const Frames after = steadied(clip, clip_of(before)).frames;
    CHECK(rms(after[6], after[7]) < rms(before[6], before[7]));
  }
}

TEST_CASE("after a cut the network starts afresh") {
  const Frames second(8, clouds(160, 90, 1, 20));
  Frames both = frames_of(scene_clip(10));
  both.insert(both.end(), second.begin(), second.end());
  const Frames processed = frames_of(flickering(clip_of(both)));
  const Steadied whole = steadied(clip_of(both), clip_of(processed));
  CHECK(whole.report.cuts == std::vector<std::int64_t>{10});
  CHECK(rms({whole.frames.begin() + 10, whole.frames.end()},
            steadied(clip_of(second), clip_of({processed.begin() + 10, processed.end()})).frames) ==
        0);
}

TEST_CASE("it does not drift over a thousand frames, and no weights can make it") {
  const Frames scene = frames_of(scene_clip(21, 64, 36));
  // The scene goes to and fro, so every 40 frames the network is given the same.
  const auto place = [](std::int64_t k) { return std::abs(k % 40 - 20); };
  const Clip original = make_clip("", 1001, [&](std::int64_t k) { return scene[place(k)]; });
  const Clip processed = changed(
      original, [](Colours& colours, std::int64_t k) { apply_trial_flicker(colours, k % 40); });
  const Frames results = steadied(original, processed, false).frames;
  // The LSTM's slowest cells take a few hundred frames to settle.
  CHECK(rms(results[1000], results[520]) < 0.1);
  CHECK(rms(results[1000], scene[20]) < rms(results[120], scene[20]) + 0.1);
  CHECK(rms(results, frames_of(original)) < 0.7 * rms(frames_of(processed), frames_of(original)));

  Tensors wild = ConsistencyModel({}, 3).weights();
  for (float& value : wild.named["output.weight"].values) value *= 1000;
  CHECK(rms(steadied(original, processed, false, ConsistencyModel(wild)).frames[1000], scene[20]) <
        100);
}

TEST_CASE("the learned method refuses what it cannot do") {
  const Clip clip = scene_clip(2);
  DeflickerOptions options{.network = fused_network(slim_model())};
  const auto run = [&](const std::vector<CameraClips>& cameras) {
    return deflicker(
        cameras, [](const Deflickered&) {}, options);
  };
  CHECK_INPUT_ERROR(run({{{}, clip}}), "one original");
  CHECK_INPUT_ERROR(run({{clip, clip}, {clip, clip}}), "one original");
  options.reference = 1;
  CHECK_INPUT_ERROR(run({{clip, clip}}), "no reference");
}

TEST_CASE("on real clips that it was not trained on, it calms flicker and grain" *
          doctest::skip(no_data())) {
  for (const char* name : {"video/bottles.mp4", "video/cockatoo.mp4", "video/realshort.mp4"}) {
    CAPTURE(name);
    const Clip clip = clip_of(frames_of(io::open_clip(data(name)).clip, 36, 320));
    CHECK(share_removed(steadied(clip, flickering(clip)).report) > 0.8);
    const Clip blotched = changed(clip, [&](Colours& colours, std::int64_t k) {
      const VideoFrame blots = clouds(clip.width, clip.height, k, 3);
      for (int c = 0; c < 3; ++c) colours[c] += 0.4F * (blots.rgb[c] - 0.5F);
    });
    CHECK(share_removed(steadied(clip, blotched).report) > 0.5);
  }
}
