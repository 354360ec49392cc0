#include "support/files.hpp"
#include "ot/io/image.hpp"
#include "support/clips.hpp"
#include "support/errors.hpp"

using namespace ot;
using namespace ot::test;
namespace fs = std::filesystem;

namespace {

using Words = std::vector<std::string>;

/// Twelve frames of FFmpeg's test card.
fs::path make_video(const fs::path& file, const std::string& size, const Words& options) {
  Words words{"ffmpeg", "-y", "-f", "lavfi", "-i", "testsrc=r=24:d=0.5:s=" + size};
  words.insert(words.end(), options.begin(), options.end());
  words.push_back(file);
  run_tool(words);
  return file;
}

fs::path rewrite(const fs::path& from, const fs::path& to, int crf = 0) {
  const io::ClipFile file = io::open_clip(from);
  io::ClipWriter writer(to, {file, file, crf, file.files});
  const FrameReader read = file.clip.open();
  for (VideoFrame frame; read(frame);) writer.write(frame);
  writer.commit();
  return to;
}

std::string hash_of(const fs::path& file, const Words& options = {"-map", "0:v"}) {
  Words words{"ffmpeg", "-i", file};
  words.insert(words.end(), options.begin(), options.end());
  words.insert(words.end(), {"-f", "md5", "-"});
  return run_tool(words);
}

std::vector<std::int64_t> times_of(const fs::path& file) {
  std::vector<std::int64_t> times;
  for (const VideoFrame& frame : frames_in(file)) times.push_back(frame.time);
  return times;
}

const std::string traits =
    "stream=width,height,pix_fmt,color_range,color_space,color_primaries,sample_aspect_ratio";

}  // namespace

TEST_CASE("a video that is not changed comes back bit for bit, with its size, depth and tags") {
  const Scratch scratch;
  for (const auto& [size, format] : {std::pair{"64x48", "yuv420p"},
                                     {"33x17", "yuv420p"},
                                     {"35x21", "yuv422p10le"},
                                     {"64x48", "yuv444p16le"},
                                     {"40x30", "yuva420p"},
                                     {"40x30", "gbrp12le"},
                                     {"40x30", "bgr0"}}) {
    CAPTURE(format);
    const Words tags{"-color_range", "pc", "-colorspace", "bt2020nc", "-color_primaries", "bt2020"};
    Words options{"-c:v", "ffv1", "-pix_fmt", format, "-vf", "setsar=4/3"};
    if (format[0] == 'y') options.insert(options.end(), tags.begin(), tags.end());
    const fs::path in = make_video(scratch / "in.mkv", size, options);
    const fs::path out = rewrite(in, scratch / "out.mkv");
    CHECK(hash_of(out) == hash_of(in));
    if (format[0] == 'y') CHECK(probe(out, "v", traits) == probe(in, "v", traits));
  }
}

TEST_CASE("colours are read as FFmpeg reads them, in any range, matrix and pixel format") {
  const Scratch scratch;
  for (const Words& options : {Words{"-pix_fmt", "yuv444p"},
                               {"-pix_fmt", "yuv444p", "-colorspace", "bt709"},
                               {"-pix_fmt", "yuvj444p"},
                               {"-pix_fmt", "gray", "-c:v", "png"},
                               {"-pix_fmt", "pal8", "-c:v", "png"},
                               {"-pix_fmt", "rgb48be", "-c:v", "png"}}) {
    CAPTURE(options[1]);
    const fs::path in = make_video(scratch / "in.mov", "64x48", options);
    run_tool(
        {"ffmpeg", "-y", "-i", in, "-frames:v", "1", "-pix_fmt", "rgb24", scratch / "first.png"});
    VideoFrame ours = frames_in(in)[0];
    for (Plane& plane : ours.rgb) plane = plane.max(0).min(1);
    CHECK(rms(ours, frames_in(scratch / "first.png")[0]) < 1);
  }
}

TEST_CASE("uneven timing, sound and ten bits are kept, in every container") {
  const Scratch scratch;
  const fs::path in = make_video(scratch / "in.mp4", "64x48",
                                 {"-f", "lavfi", "-i", "sine=d=1", "-vf", "setpts=PTS+N*N/4",
                                  "-vsync", "vfr", "-pix_fmt", "yuv420p10le"});
  const fs::path out = rewrite(in, scratch / "it's -100%d \"out\".MP4", 14);
  CHECK(times_of(out) == times_of(in));
  CHECK(hash_of(out, {"-map", "0:a"}) == hash_of(in, {"-map", "0:a"}));
  for (const char* name : {"a.mov", "a.mkv", "a.webm"}) {
    CAPTURE(name);
    const fs::path other = rewrite(in, scratch / name, 10);
    CHECK(probe(other, "v", "stream=pix_fmt") == "yuv420p10le\n");
    CHECK(probe(other, "a", "stream=codec_type").starts_with("audio"));
    CHECK(rms(frames_in(other), frames_in(in)) < 4);
  }
  CHECK(probe(rewrite(scratch / "a.webm", scratch / "back.mp4"), "a", "stream=codec_name") ==
        "aac\n");
  CHECK(probe(rewrite(
                  make_video(scratch / "odd.mkv", "33x17", {"-c:v", "ffv1", "-pix_fmt", "yuv420p"}),
                  scratch / "odd.mp4"),
              "v", "stream=width,height") == "33,17\n");
}

TEST_CASE("a phone's rotation is undone on reading, and kept on writing") {
  const Scratch scratch;
  const fs::path flat = make_video(scratch / "flat.mp4", "64x48", {"-pix_fmt", "yuv444p"});
  for (const std::string degrees : {"90", "180", "270"}) {
    CAPTURE(degrees);
    const fs::path turned = scratch / "turned.mp4";
    // FFmpeg 6 renamed the option.
    if (io::run({"ffmpeg", "-y", "-display_rotation", degrees, "-i", flat, "-c", "copy", turned})
            .status != 0)
      run_tool(
          {"ffmpeg", "-y", "-i", flat, "-c", "copy", "-metadata:s:v", "rotate=" + degrees, turned});
    run_tool({"ffmpeg", "-y", "-i", turned, "-c:v", "ffv1", scratch / "upright.mkv"});
    CHECK(rms(frames_in(turned), frames_in(scratch / "upright.mkv")) == 0);
    const std::string side = "stream=width:stream_side_data=rotation";
    CHECK(probe(rewrite(turned, scratch / "out.mp4"), "v", side) == probe(turned, "v", side));
    CHECK(hash_of(scratch / "out.mp4") == hash_of(turned));
    CHECK(hash_of(rewrite(turned, scratch / "out.mkv")) == hash_of(turned));
  }
}

TEST_CASE(
    "numbered pictures keep their depth and alpha, and a folder is read in the numbers' order") {
  const Scratch scratch;
  Frames frames;
  for (int k = 0; k < 11; ++k) {
    VideoFrame& frame = frames.emplace_back(clouds(20, 10, k));
    frame.alpha = frame.rgb[0];
    Image image = to_image(frame);
    image.depth = 16;
    io::write_image(scratch / (std::to_string(k).insert(0, 1, 'f') + ".png"), image);
  }
  CHECK(rms(frames_in(scratch.path()), frames) < 0.01);
  rewrite(scratch / "f%d.png", scratch / "new/%03d.png");
  for (const fs::path& out : {scratch / "new", rewrite(scratch / "new", scratch / "out.mkv")}) {
    CHECK(rms(frames_in(out), frames) < 0.01);
    CHECK((frames_in(out)[4].alpha - frames[4].alpha).abs().maxCoeff() < 1e-4);
  }
  CHECK_INPUT_ERROR(rewrite(scratch / "f%d.png", scratch / "f%d.png"), "would replace");
  CHECK_INPUT_ERROR(rewrite(scratch / "f%d.png", scratch / "one.png"), "11 frames");
  io::write_image(scratch / "f7.png", Image(5, 5));
  CHECK_INPUT_ERROR(frames_in(scratch / "f%d.png"), "f7.png: it is 5×5");
  fs::remove(scratch / "f7.png");
  CHECK_INPUT_ERROR(io::open_clip(scratch / "f%d.png"), "f7.png is missing");
}

TEST_CASE("a video that is cut short gives a named error or all its frames") {
  const Scratch scratch;
  for (const auto& [name, options] : {std::pair{"a.mp4", Words{"-movflags", "+faststart"}},
                                      {"a.mov", {}},
                                      {"a.mkv", {}},
                                      {"a.webm", {}}}) {
    const std::string bytes = read_bytes(make_video(scratch / name, "32x32", options));
    const Frames whole = frames_in(scratch / name);
    for (std::size_t size = 0; size < bytes.size(); size += 7) {
      CAPTURE(name);
      CAPTURE(size);
      try {
        const Frames part = frames_in(scratch.write(name, bytes.substr(0, size)));
        CHECK((part.size() == whole.size() && rms(part, whole) == 0));
      } catch (const InputError& error) {
        CHECK(std::string_view(error.what()).find(name) != std::string::npos);
      }
    }
  }
  CHECK_INPUT_ERROR(io::open_clip(scratch.write("notes.txt", std::string(3000, 'a'))), "notes.txt");
  CHECK_INPUT_ERROR(io::open_clip(scratch / "absent.mp4"), "No such file");
}

TEST_CASE("an output that is not committed leaves nothing") {
  const Scratch scratch;
  const io::ClipFile file{scene_clip(2, 32, 32)};
  for (const char* name : {"out.mp4", "frames/%04d.png"}) {
    io::ClipWriter writer(scratch / name, {file, file});
    writer.write(frames_of(file.clip)[0]);
    writer.finish();
  }
  CHECK(fs::is_empty(scratch.path()));
}

TEST_CASE("every real clip is copied whole" * doctest::skip(no_data())) {
  const Scratch scratch;
  for (const char* name : {"bottles.mp4", "cockatoo.mp4", "flower.mp4", "realshort.mp4",
                           "sign_book.mkv", "tears_of_steel.webm"}) {
    CAPTURE(name);
    const fs::path in = data("video") / name;
    const fs::path out = rewrite(in, scratch / "out.mkv", 30);
    CHECK(io::open_clip(out).clip.frames == io::open_clip(in).clip.frames);
    CHECK(probe(out, "v", "stream=width,height,pix_fmt") ==
          probe(in, "v", "stream=width,height,pix_fmt"));
    CHECK(probe(out, "a", "stream=codec_name") == probe(in, "a", "stream=codec_name"));
    CHECK(rms(frames_of(io::open_clip(out).clip, 5), frames_of(io::open_clip(in).clip, 5)) < 8);
  }
}
