#include "ot/video/deflicker.hpp"

#include <oneapi/tbb/task_arena.h>

#include "ot/io/image.hpp"
#include "ot/video/trial.hpp"
#include "support/clips.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

using namespace ot;
using namespace ot::test;

namespace {

struct Steadied {
  DeflickerReport report;
  std::vector<Frames> cameras;
};

Steadied steady(const std::vector<CameraClips>& cameras, const DeflickerOptions& options = {}) {
  Steadied all{{}, std::vector<Frames>(cameras.size())};
  all.report = deflicker(
      cameras, [&](const Deflickered& done) { all.cameras[done.camera].push_back(done.result); },
      options);
  return all;
}

Frames steady(const std::optional<Clip>& original, const Clip& processed,
              const DeflickerOptions& options = {}) {
  return steady({{original, processed}}, options).cameras[0];
}

Clip with_look(const Clip& clip) {
  return clip_of(
      frames_of(changed(clip, [](Colours& colours, std::int64_t) { apply_trial_look(colours); })));
}

Clip with_flicker(const Clip& clip) {
  return clip_of(frames_of(
      changed(clip, [](Colours& colours, std::int64_t k) { apply_trial_flicker(colours, k); })));
}

Clip still_clip(int frames) {
  return clip_of(Frames(frames, draw_scene(0, 96, 54).frame()));
}

Clip joined(const Clip& first, const Clip& second) {
  Frames frames = frames_of(first);
  for (VideoFrame& frame : frames_of(second)) frames.push_back(std::move(frame));
  return clip_of(frames);
}

/// Another gain, gamma and mixture of the channels for each seed.
void filter_at_random(Colours& colours, unsigned seed) {
  std::mt19937 random(seed);
  const auto draw = [&](float low, float high) { return low + (high - low) * random() * 0x1p-32F; };
  const Colours given = colours;
  for (int c = 0; c < 3; ++c) {
    const float mixed = draw(0, 0.3F);
    const float gamma = draw(0.6F, 1.6F);
    colours[c] =
        draw(0.5F, 0.85F) * ((1 - mixed) * given[c] + mixed * given[(c + 1) % 3]).max(0).pow(gamma);
    colours[c] += draw(0, 0.15F);
  }
}

/// Against a known look, the plain equation and FFmpeg's deflicker filter.
void check_trial(const Clip& original) {
  const Clip look = with_look(original);
  const Clip flickering = with_flicker(look);
  const Frames wanted = frames_of(look);
  const Steadied result = steady({{original, flickering}});
  const double error = rms(result.cameras[0], wanted);
  CHECK(error < rms(frames_of(flickering), wanted) / 3);
  CHECK(error < rms(steady(original, flickering, {.plain = true}), wanted) / 2);
  CHECK(result.report.warping_error.result < result.report.warping_error.processed / 3);
  CHECK(result.report.psnr ==
        doctest::Approx(decibels(rms(result.cameras[0], frames_of(flickering)))).epsilon(0.01));
  CHECK(decibels(rms(steady(original, look), wanted)) > 40);

  const Scratch scratch;
  write_clip(scratch / "in.mkv", flickering);
  run_tool({"ffmpeg", "-i", scratch / "in.mkv", "-vf", "format=yuv444p,deflicker=size=25", "-c:v",
            "ffv1", scratch / "out.mkv"});
  CHECK(error < rms(frames_in(scratch / "out.mkv"), wanted));
}

}  // namespace

TEST_CASE("flicker falls to a third, and a steady look comes back above 40 dB") {
  check_trial(scene_clip(100));
}

TEST_CASE("the same on real clips" * doctest::skip(no_data())) {
  for (const char* name : {"cockatoo.mp4", "tears_of_steel.webm", "sign_book.mkv"}) {
    CAPTURE(name);
    check_trial(clip_of(frames_of(io::open_clip(data("video") / name).clip, 105, 256)));
  }
}

TEST_CASE("the cuts of a real film are found, and fast motion is none" * doctest::skip(no_data())) {
  for (const auto& [name, cuts] :
       {std::pair{"tears_of_steel.webm", std::vector<std::int64_t>{52, 122, 158, 221, 309}},
        {"cockatoo.mp4", {}}}) {
    const Clip clip = clip_of(frames_of(io::open_clip(data("video") / name).clip, 330, 96));
    CHECK(steady({{{}, with_flicker(clip)}}).report.cuts == cuts);
  }
}

TEST_CASE("frames that alternate by ten levels settle on the middle, or on the reference") {
  const Clip original = still_clip(60);
  const Clip processed = changed(original, [](Colours& colours, std::int64_t k) {
    for (Plane& plane : colours) plane += (k % 2 == 0 ? 10 : -10) / 255.0F;
  });
  const Frames given = frames_of(processed);
  const VideoFrame middle = frames_of(original, 1)[0];
  for (const VideoFrame& frame : steady(original, processed)) CHECK(rms(frame, middle) < 1);
  for (const VideoFrame& frame : steady({}, processed)) CHECK(rms(frame, middle) < 1);
  CHECK(rms(steady(original, processed, {.plain = true}).back(), given[0]) < 0.5);
  for (const bool plain : {false, true}) {
    const Frames held = steady(original, processed, {.plain = plain, .reference = 31});
    CHECK(rms(held[31], given[31]) == 0);
    for (const VideoFrame& frame : held) CHECK(rms(frame, given[31]) < 1);
  }
}

TEST_CASE("two shots joined by a cut are as each alone") {
  const std::array originals{scene_clip(20, 96, 54), clip_of(Frames(15, clouds(96, 54, 1, 12)))};
  const std::array processed{with_flicker(originals[0]), with_flicker(originals[1])};
  const Steadied both =
      steady({{joined(originals[0], originals[1]), joined(processed[0], processed[1])}});
  CHECK(both.report.cuts == std::vector<std::int64_t>{20});
  CHECK(rms(both.cameras[0], frames_of(joined(clip_of(steady(originals[0], processed[0])),
                                              clip_of(steady(originals[1], processed[1]))))) == 0);
}

TEST_CASE("a flash of one frame is no cut, and real changes of light survive") {
  for (const float flash : {0.3F, 1.0F}) {
    const Clip original = changed(still_clip(40), [&](Colours& colours, std::int64_t k) {
      for (Plane& plane : colours)
        plane = k == 10 ? Plane((plane + flash).min(1)) : k >= 25 ? Plane(0.7F * plane) : plane;
    });
    const Clip processed = changed(original, [](Colours& colours, std::int64_t) {
      colours[0] = 0.9F * colours[0].square() + 0.1F;
    });
    const Steadied result = steady({{original, processed}});
    CHECK(result.report.cuts.empty());
    const Frames wanted = frames_of(processed);
    for (std::size_t k = 0; k < wanted.size(); ++k) CHECK(rms(result.cameras[0][k], wanted[k]) < 1);
  }
}

TEST_CASE("a pan of 500 frames keeps its mean colour and its borders") {
  const VideoFrame wide = clouds(1100, 60, 2, 9);
  const Clip original = make_clip("pan", 500, [&](std::int64_t k) {
    return part_of(wide, static_cast<int>(2 * k), 0, 96, 54);
  });
  const Clip processed = changed(original, [](Colours& colours, std::int64_t) {
    colours[0] = colours[0].sqrt();
    colours[2] *= 0.7F;
  });
  const CameraClips camera{original, processed};
  float worst = 0;
  CHECK(deflicker({&camera, 1}, [&](const Deflickered& done) {
          for (int c = 0; c < 3; ++c) {
            const Plane change = 255 * (done.result.rgb[c] - done.processed.rgb[c]);
            worst =
                std::max({worst, std::abs(change.mean()), change.leftCols(2).abs().maxCoeff(),
                          change.rightCols(2).abs().maxCoeff(), change.topRows(2).abs().maxCoeff(),
                          change.bottomRows(2).abs().maxCoeff()});
          }
        }).frames == 500);
  CHECK(worst < 1);
}

TEST_CASE("flicker that is too local for a colour field is left to the Poisson solve") {
  const Clip original = still_clip(40);
  const Clip processed = changed(original, [](Colours& colours, std::int64_t k) {
    colours[1].block(20, 40, 4, 4) += k % 2 == 0 ? 0.1F : -0.1F;
  });
  const Frames wanted = frames_of(original);
  CHECK(rms(steady(original, processed), wanted) <
        0.5 * rms(steady(original, processed, {.lambda = 0}), wanted));
}

TEST_CASE("a clip with no original loses most of its flicker") {
  const Clip original = scene_clip(80);
  const Clip flickering = with_flicker(original);
  CHECK(rms(steady({}, flickering), frames_of(original)) <
        0.5 * rms(frames_of(flickering), frames_of(original)));
  CHECK(decibels(rms(steady({}, original), frames_of(original))) > 40);
}

TEST_CASE("other cameras take the anchor's look, whether filtered at random or not at all") {
  const Frames wide = frames_of(scene_clip(12, 180, 90));
  const auto from = [&](int left) {
    return make_clip("", 12,
                     [&wide, left](std::int64_t k) { return part_of(wide[k], left, 0, 160, 90); });
  };
  const auto look = [](Colours& colours, std::int64_t) { filter_at_random(colours, 99); };
  const Steadied result = steady(
      {{from(0),
        changed(from(0), [](Colours& colours, std::int64_t k) { filter_at_random(colours, k); })},
       {from(8), changed(from(8), look)},
       {from(18), from(18)}},
      {.anchor = 1});
  CHECK(decibels(rms(result.cameras[0], frames_of(changed(from(0), look)))) > 40);
  CHECK(decibels(rms(result.cameras[2], frames_of(changed(from(18), look)))) > 40);
}

TEST_CASE("random filters on one view of a real stereo pair are undone" *
          doctest::skip(no_data())) {
  const Clip left = io::open_clip(data("video/stereo/motorcycle_left.png")).clip;
  const Clip right = io::open_clip(data("video/stereo/motorcycle_right.png")).clip;
  for (unsigned seed = 0; seed < 4; ++seed) {
    const Clip filtered =
        changed(right, [&](Colours& colours, std::int64_t) { filter_at_random(colours, seed); });
    CHECK(decibels(rms(frames_of(filtered), frames_of(right))) < 23);
    const Steadied result = steady({{left, left}, {right, filtered}},
                                   {.matching = seed == 0 ? Matching::patchmatch : Matching::flow});
    CHECK(decibels(rms(result.cameras[1], frames_of(right))) > 40);
    CHECK(rms(result.cameras[0], frames_of(left)) == 0);
  }
}

TEST_CASE("any size and any colours work, the same at any thread count") {
  for (const auto& [width, height] : {std::pair{1, 1}, {33, 17}, {700, 3}, {2, 400}, {1058, 793}}) {
    CAPTURE(width);
    const Clip original = clip_of(Frames(3, clouds(width, height, 1)));
    const Clip processed =
        changed(original, [](Colours& colours, std::int64_t k) { colours[1] *= 1 - 0.1F * k; });
    const Frames result = steady(original, processed, {.matching = Matching::patchmatch});
    CHECK(rms(result[0], result[2]) < 0.1 * rms(frames_of(processed)[0], frames_of(processed)[2]));
    CHECK(rms(tbb::task_arena(1).execute(
                  [&] { return steady(original, processed, {.matching = Matching::patchmatch}); }),
              result) == 0);
  }
  for (const float level : {0.0F, 1.0F}) {
    const Plane flat = Plane::Constant(20, 30, level);
    const Frames frames(5, {{flat, flat, flat}});
    CHECK(rms(steady(clip_of(frames), clip_of(frames)), frames) < 1e-3);
    CHECK(rms(steady({}, clip_of(frames)), frames) < 0.2);
  }
}

TEST_CASE("a stop is a status, and clips that do not go together are named") {
  const Clip clip = still_clip(10);
  std::stop_source stop;
  const Progress cancels{stop.get_token(),
                         [&](double done, std::string_view) { done > 0.3 && stop.request_stop(); }};
  CHECK(steady({{clip, clip}}, {.progress = cancels}).report.status == Status::cancelled);
  CHECK_INPUT_ERROR(steady(still_clip(9), clip), "ends after 9 frames");
  CHECK_INPUT_ERROR(steady(still_clip(50), clip), "has 50 frames");
  CHECK_INPUT_ERROR(steady(scene_clip(10, 54, 96), clip), "another shape");
  CHECK_INPUT_ERROR(steady(clip, clip, {.reference = 10}), "frames 0 to 9");
  CHECK_INPUT_ERROR(steady({}, clip, {.plain = true}), "original");
  CHECK(steady(scene_clip(10, 48, 27), clip)[0].width() == 96);
}

TEST_CASE("fine texture that slides by parts of a pixel is not taken for a change of contrast") {
  const VideoFrame wide = clouds(400, 180, 1, 24);
  const VideoFrame specks = clouds(400, 180, 2, 2);
  const auto view = [](const VideoFrame& frame, std::int64_t k) {
    return resized(part_of(frame, static_cast<int>(k), 0, 320, 180).rgb, 160, 90);
  };
  const Clip original =
      make_clip("", 30, [&](std::int64_t k) { return VideoFrame{view(wide, k)}; });
  const Clip inked = changed(original, [&](Colours& colours, std::int64_t k) {
    const Plane ink = (view(specks, k)[0] > 0.55F).cast<float>();
    for (Plane& plane : colours) plane = 0.5F * (plane + ink);
  });
  CHECK(decibels(rms(steady(original, inked, {.lambda = 0}), frames_of(inked))) > 35);
}
