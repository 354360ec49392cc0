#include "gui/screen.hpp"
#include "ot/io/tensors.hpp"
#include "ot/learned/model.hpp"
#include "ot/video/trial.hpp"
#include "support/clips.hpp"

using namespace ot;
using namespace ot::test;
namespace fs = std::filesystem;

namespace {

/// A clip with sound, and the same with red and blue frames in turn.
struct Pair {
  Scratch scratch;
  std::string original = scratch / "original.mkv";
  std::string processed = scratch / "processed/%04d.png";
  std::string out = scratch / "out.mkv";
  Frames frames = frames_of(scene_clip(24));

  Pair() {
    write_clip(scratch / "silent.mkv", clip_of(frames));
    run_tool({"ffmpeg", "-i", scratch / "silent.mkv", "-f", "lavfi", "-i", "sine=d=1", "-c:v",
              "copy", "-c:a", "flac", original});
    write_clip(processed, changed(clip_of(frames), [](Colours& colours, std::int64_t k) {
                 colours[0] += k % 2 == 0 ? 0.1F : -0.1F;
                 colours[2] -= k % 2 == 0 ? 0.1F : -0.1F;
               }));
  }
};

/// Red less blue, over a part of the first view.
float warmth(const Image& image, int left) {
  const Colours part = part_of(to_frame(image), left, 120, 200, 200).rgb;
  return (part[0] - part[2]).mean();
}

double peak_kilobytes(Arguments arguments) {
  arguments = built(arguments);
  arguments.insert(arguments.begin(), {"time", "-f", "%M"});
  // AddressSanitizer would hold freed memory back.
  const io::ProcessResult result = io::run(
      arguments,
      {.environment = {"ASAN_OPTIONS=quarantine_size_mb=0:thread_local_quarantine_size_kb=0"}});
  REQUIRE(result.status == 0);
  return std::stod(result.err);
}

}  // namespace

TEST_CASE("ot-deflicker writes the steadied clip with the original's sound, and reports on it") {
  const Pair pair;
  const auto fields =
      report({"ot-deflicker", pair.original, pair.processed, "--crf", "0", "-o", pair.out});
  CHECK(fields["frames"] == 24);
  CHECK(fields["cuts"].empty());
  CHECK(fields["warping_error"]["result"].get<double>() <
        fields["warping_error"]["processed"].get<double>() / 20);
  CHECK(fields["psnr"].get<double>() == doctest::Approx(21.8).epsilon(0.03));
  CHECK(rms(frames_in(pair.out), pair.frames) < 3);
  CHECK(probe(pair.out, "a", "stream=codec_name") == "flac\n");

  CHECK_FALSE(
      report({"ot-deflicker", pair.processed, "-o", pair.scratch / "alone"})["warping_error"]
          .contains("original"));
  CHECK(rms(frames_in(pair.scratch / "alone"), pair.frames) < 4);
  report({"ot-deflicker", pair.original, pair.original, pair.original, pair.processed, "--crf", "0",
          "-o", pair.out});
  CHECK(rms(frames_in(pair.scratch / "out-2.mkv"), pair.frames) < 2);

  check_refused({"ot-deflicker", pair.original, pair.processed, "-o", pair.original},
                {"would replace"});
  check_refused({"ot-deflicker", pair.original, pair.processed, "-o", pair.scratch / "processed"},
                {"would replace"});
  check_refused({"ot-deflicker", pair.original, pair.processed, pair.original, "--json"},
                {"not 3 clips"});
  const auto frame = [&](const char* name) { return pair.scratch / "processed" / name; };
  check_refused({"ot-deflicker", frame("0001.png"), frame("0002.png"), frame("0003.png"),
                 frame("0004.png"), "--json"},
                {"name their folder"});
  fs::remove(pair.scratch / "processed/0024.png");
  check_refused({"ot-deflicker", pair.original, pair.processed, "-o", pair.scratch / "short.mp4"},
                {"ends after 23 frames"});
  CHECK_FALSE(fs::exists(pair.scratch / "short.mp4"));
}

TEST_CASE("--method learned runs the slim model, or the user's own") {
  const Pair pair;
  const Arguments learned{"ot-deflicker", pair.original, pair.processed, "--method", "learned"};
  const auto with = [&](const Arguments& more) {
    Arguments all = learned;
    all.insert(all.end(), more.begin(), more.end());
    return all;
  };
  const auto fields = report(learned);
  CHECK(fields["warping_error"]["result"].get<double>() <
        fields["warping_error"]["processed"].get<double>() / 5);
  REQUIRE(run(with({"--crf", "0", "-o", pair.out})).status == 0);
  CHECK(rms(frames_in(pair.out).back(), pair.frames.back()) < 8);
  const std::string model =
      pair.scratch.write("own.safetensors", io::encode_tensors(ConsistencyModel({}, 1).weights()));
  CHECK(report(with({"--model", model}))["psnr"] != fields["psnr"]);
  check_refused(with({"--model", pair.original, "--json"}), {"original.mkv", "safetensors"});
  check_refused(with({"--smoothing", "3", "--json"}), {"--smoothing", "--method poisson"});
  check_refused({"ot-deflicker", pair.original, "--device", "gpu", "--json"}, {"--method learned"});
  check_refused({"ot-deflicker", pair.original, "--model", model, "--json"}, {"--method learned"});
  check_refused({"ot-deflicker", pair.original, "--method", "learned", "--json"}, {"original"});
}

TEST_CASE("--filter runs a program on the frames that need it, with no shell") {
  const Pair pair;
  const fs::path log = pair.scratch / "a $log; here";
  const fs::path script = pair.scratch.write("my filter", "echo \"$3\" >>\"$4\"; cp \"$1\" \"$2\"");
  const std::string filter =
      "sh '" + script.string() + "' {in} {out} {frame} \"" + log.string() + "\"";
  report({"ot-deflicker", pair.original, pair.original, "--filter", filter, "--every", "8",
          "--passes", "2", "--crf", "0", "-o", pair.out});
  CHECK(std::ranges::count(read_bytes(log), '\n') == 2 * (24 + 3));
  CHECK(rms(frames_in(pair.scratch / "out-2.mkv"), pair.frames) < 1);

  INFO("frames that are not filtered take the look from those that are");
  report({"ot-deflicker", pair.original, pair.original, "--filter",
          "ffmpeg -y -i {in} -vf negate {out}", "--every", "12", "--crf", "0", "-o", pair.out});
  CHECK(frames_in(pair.scratch / "out-1.mkv")[5].rgb[0].mean() ==
        doctest::Approx(1 - pair.frames[5].rgb[0].mean()).epsilon(0.01));
  CHECK(rms(frames_in(pair.scratch / "out-2.mkv"), frames_in(pair.scratch / "out-1.mkv")) < 1);

  check_refused({"ot-deflicker", pair.original, "--filter", "false {in} {out}", "--json"},
                {"frame 0", "status 1"});
  check_refused({"ot-deflicker", pair.original, "--filter", "true {in} {out}", "--json"},
                {"wrote nothing"});
  check_refused({"ot-deflicker", pair.original, "--filter", "cp {in}", "--json"}, {"{out}"});
  check_refused({"ot-deflicker", pair.original, "--filter", "cp '{in} {out}", "--json"}, {"quote"});
}

TEST_CASE("a thousand frames take the memory of a hundred, and an interrupt leaves nothing") {
  const Scratch scratch;
  const std::string out = scratch / "out.mp4";
  const auto make = [&](const std::string& frames) {
    std::string file = scratch / (frames + ".mp4");
    run_tool({"ffmpeg", "-f", "lavfi", "-i", "testsrc=s=129x73", "-frames:v", frames, file});
    return file;
  };
  const std::string few = make("100");
  const std::string many = make("1000");
  for (const auto& [program, flag] : {std::pair{"ot-deflicker", "--method=poisson"},
                                      {"ot-deflicker", "--method=learned"},
                                      {"ot-grade", "--strength=1"}}) {
    const double usual = peak_kilobytes({program, few, few, "-o", out, "--quiet", flag});
    CHECK(peak_kilobytes({program, many, many, "-o", out, "--quiet", flag}) < 1.1 * usual);
    CHECK(probe(out, "v", "stream=width,height,nb_frames,duration") == "129,73,40.000000,1000\n");
  }
  const Scratch empty;
  io::Process process(built({"ot-deflicker", many, many, "-o", empty / "out.mp4"}));
  REQUIRE(eventually([&] { return !fs::is_empty(empty.path()); }));
  process.kill(SIGINT);
  CHECK(process.wait().status == 128 + SIGINT);
  CHECK(fs::is_empty(empty.path()));
}

TEST_CASE("ot-grade writes a clip, and a table for each shot that grades as it does") {
  const Pair pair;
  Frames frames = pair.frames;
  frames.insert(frames.end(), 10, clouds(160, 90, 1, 20));
  const std::string input = pair.scratch / "two shots.mkv";
  const std::string model = pair.scratch / "processed/0002.png";
  write_clip(input, clip_of(frames));
  const auto fields =
      report({"ot-grade", input, model, "--no-remove-halos", "--crf", "0", "-o", pair.out});
  CHECK(fields["cuts"] == nlohmann::json{24});
  CHECK(fields["keyframes"].size() == 2);
  const Frames graded = frames_in(pair.out);
  CHECK(rms(graded[1], frames_in(model)[0]) < 0.3 * rms(frames[1], frames_in(model)[0]));

  report({"ot-grade", input, model, "-o", pair.scratch / "look.cube"});
  CHECK(fs::exists(pair.scratch / "look-1.cube"));
  run_tool({"ffmpeg", "-i", input, "-vf", "lut3d=" + (pair.scratch / "look-2.cube").string(),
            "-c:v", "ffv1", pair.scratch / "lut.mkv"});
  CHECK(rms(frames_in(pair.scratch / "lut.mkv").back(), graded.back()) < 1);

  report({"ot-grade", input, model, "--strength", "0", "--matte", model, "--crf", "0", "-o",
          pair.out});
  CHECK(rms(frames_in(pair.out), frames_in(input)) == 0);
  check_refused({"ot-grade", input, "--json"}, {"model"});
  check_refused({"ot-grade", input, model, "-o", pair.scratch / "one.png"}, {"34 frames"});
}

TEST_CASE("the deflicker window plays both clips in step behind a wipe, and exports") {
  const Pair pair;
  Screen screen({"ot-deflicker", pair.original});
  screen.enter_path("ctrl+o", pair.processed);
  REQUIRE(screen.copies("processed"));
  REQUIRE(screen.comes_to_rest());
  const Image even = screen.picture();
  screen.xdotool({"key", "Right"});
  CHECK(screen.shows([&](const Image& odd) {
    return warmth(odd, 400) < warmth(even, 400) - 0.3F &&
           std::abs(warmth(odd, 900) - warmth(even, 900)) < 0.03F;
  }));
  screen.drag(784, 300, 1240, 300);
  CHECK(screen.shows(
      [&](const Image& image) { return warmth(image, 900) < warmth(even, 900) - 0.15F; }));
  screen.drag(1186, 680, 1186, 680);
  CHECK(screen.copies("--time 23"));
  screen.enter_path("ctrl+o", pair.scratch.write("broken.mp4", "not a video"));
  CHECK(screen.shows(has_error));
  screen.enter_path("ctrl+s", pair.out);
  REQUIRE(eventually([&] { return fs::exists(pair.out); }));
  CHECK(rms(frames_in(pair.out), pair.frames) < 8);
  CHECK(screen.quit() == 0);
}

TEST_CASE("the grade window follows its strength slider, and exports") {
  const Pair pair;
  Screen screen({"ot-grade", pair.original, pair.scratch / "processed/0002.png"});
  REQUIRE(screen.comes_to_rest());
  const float graded = warmth(screen.picture(), 820);
  screen.drag(260, 270, 50, 270);
  CHECK(screen.copies("--strength 0"));
  CHECK(screen.shows([&](const Image& image) { return warmth(image, 820) > graded + 0.1F; }));
  screen.enter_path("ctrl+s", pair.scratch / "look.cube");
  CHECK(eventually([&] { return fs::exists(pair.scratch / "look.cube"); }));
  CHECK(screen.quit() == 0);
}
