#include "ot/io/video.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "io/fixtures.hpp"
#include "ot/io/image.hpp"
#include "ot/io/process.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

using namespace ot;
using namespace ot::test;
namespace fs = std::filesystem;

namespace {

constexpr int frame_count = 6;

Levels colour(int frame) {
  return {220 - 30 * frame, 40 + 25 * frame, frame % 2 * 200, 255};
}

// The colour on top, and black in the last few rows.
std::vector<std::uint8_t> make_frame(int width, int height, int frame) {
  std::vector<std::uint8_t> rgba(4 * width * height);
  for (int i = 0; i < 4 * width * height; ++i) {
    rgba[i] = i % 4 == 3 || i < 4 * width * 16 ? colour(frame)[i % 4] : 0;
  }
  return rgba;
}

void write_clip(const fs::path& path, int width = 32, int height = 32, double fps = 25) {
  io::VideoWriter writer(path, width, height, fps);
  for (int frame = 0; frame < frame_count; ++frame) writer.write(make_frame(width, height, frame));
  writer.finish();
}

void check_clip(const fs::path& path, int width, int height, int tolerance) {
  const std::string rgba =
      io::run({"ffmpeg", "-i", fmt::format("file:{}", path.string()), "-sws_flags",
               "accurate_rnd+full_chroma_int", "-pix_fmt", "rgba", "-f", "rawvideo", "-"})
          .out;
  const int size = 4 * width * height;
  REQUIRE(rgba.size() == size * frame_count);
  const auto pixel = [&](int at) {
    return Levels{rgba[at] & 255, rgba[at + 1] & 255, rgba[at + 2] & 255, rgba[at + 3] & 255};
  };
  for (int frame = 0; frame < frame_count; ++frame) {
    CHECK(distance(pixel(frame * size), colour(frame)) <= tolerance);
    CHECK(distance(pixel((frame + 1) * size - 4), {0, 0, 0, 255}) <= tolerance);
  }
}

std::string probe(const fs::path& path, const std::string& entries) {
  return io::run({"ffprobe", "-show_entries", entries, "-of", "csv=p=0",
                  fmt::format("file:{}", path.string())})
      .out;
}

// Makes a folder the only place where programs are found.
class OnlyPath {
 public:
  explicit OnlyPath(const fs::path& folder) { setenv("PATH", folder.c_str(), 1); }
  OnlyPath(const OnlyPath&) = delete;
  OnlyPath& operator=(const OnlyPath&) = delete;
  ~OnlyPath() { setenv("PATH", before_.c_str(), 1); }

 private:
  std::string before_ = std::getenv("PATH");
};

}  // namespace

TEST_CASE("MP4 keeps size, rate and colour") {
  const Scratch scratch;
  const fs::path path = scratch / "-a: 'b' \"%d\".MP4";
  const std::string entries = "stream=codec_name,width,height,pix_fmt,color_space,r_frame_rate";
  write_clip(path, 32, 32, 30000.0 / 1001);
  CHECK(probe(path, entries) == "h264,32,32,yuv420p,bt709,30000/1001\n");
  check_clip(path, 32, 32, 3);
  const std::string file = read_bytes(path);
  CHECK(file.find("moov") < file.find("mdat"));
  write_clip(path, 33, 31);
  CHECK(probe(path, entries) == "h264,33,31,yuv444p,bt709,25/1\n");
  check_clip(path, 33, 31, 3);
  CHECK(count_entries(scratch.path()) == 1);
}

TEST_CASE("GIF loops and keeps a few colours exactly") {
  const Scratch scratch;
  fs::create_directory(scratch / "-a: %d");
  const fs::path path = scratch / "-a: %d/b c.gif";
  write_clip(path, 33, 17);
  check_clip(path, 33, 17, 0);
  CHECK(read_bytes(path).find("NETSCAPE2.0") != std::string::npos);
  CHECK(levels(io::read_image(path), 0, 0) == colour(0));
  CHECK(count_entries(path.parent_path()) == 1);
  write_clip(path, 33, 17, 100);
  CHECK(probe(path, "packet=duration") == "2\n2\n2\n");
}

TEST_CASE("numbered pictures") {
  const Scratch scratch;
  write_clip(scratch / "50%/new/f%03d.png");
  CHECK(count_entries(scratch / "50%/new") == frame_count);
  CHECK(levels(io::read_image(scratch / "50%/new/f001.png"), 0, 0) == colour(0));
  CHECK(levels(io::read_image(scratch / "50%/new/f006.png"), 0, 0) == colour(5));
  CHECK(io::is_numbered("%d.jpg"));
  CHECK_FALSE(io::is_numbered("100%.png"));
  CHECK_FALSE(io::is_numbered("%04d/a.png"));
}

TEST_CASE("an unfinished video leaves nothing") {
  const Scratch scratch;
  for (const char* name : {"a.mp4", "a.gif", "a/b/%04d.png"}) {
    {
      io::VideoWriter writer(scratch / name, 32, 32, 25);
      writer.write(make_frame(32, 32, 0));
      CHECK_INPUT_ERROR(writer.write(make_frame(16, 16, 0)), "frame 2");
    }
    CHECK_INPUT_ERROR(io::VideoWriter(scratch / name, 32, 32, 25).finish(), "no frames");
  }
  CHECK_INPUT_ERROR(write_clip(scratch / "a.png"), "must end in .mp4");
  CHECK_INPUT_ERROR(write_clip(scratch / "a.mp4", 32, 32, 0), "frame rate");
  CHECK(count_entries(scratch.path()) == 0);
}

TEST_CASE("a missing or failing ffmpeg is named") {
  const Scratch programs;
  const Scratch scratch;
  const OnlyPath only(programs.path());
  CHECK_INPUT_ERROR(write_clip(scratch / "a.mp4"), "a.mp4: cannot start ffmpeg");
  fs::permissions(programs.write("ffmpeg", "#!/bin/sh\necho Unknown encoder >&2\nexit 1\n"),
                  fs::perms::owner_all);
  for (const int side : {16, 512}) {
    CHECK_INPUT_ERROR(write_clip(scratch / "a.mp4", side, side), "status 1: Unknown encoder");
  }
  CHECK(count_entries(scratch.path()) == 0);
}
