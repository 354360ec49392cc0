#pragma once

#include <doctest/doctest.h>

#include <random>

#include "ot/io/clip.hpp"
#include "ot/io/process.hpp"
#include "ot/video/resample.hpp"
#include "ot/video/scene.hpp"

namespace ot::test {

using Frames = std::vector<VideoFrame>;

inline Clip clip_of(Frames frames) {
  const auto count = std::ssize(frames);
  return make_clip(
      "a clip", count,
      [all = std::make_shared<Frames>(std::move(frames))](std::int64_t k) { return (*all)[k]; });
}

/// At most `most`, and reduced to `width` if that is given.
inline Frames frames_of(const Clip& clip, std::size_t most = SIZE_MAX, int width = 0) {
  Frames frames;
  const FrameReader read = clip.open();
  for (VideoFrame frame; frames.size() < most && read(frame);) {
    frames.push_back(width == 0
                         ? frame
                         : VideoFrame{resized(frame.rgb, width, width * clip.height / clip.width)});
  }
  return frames;
}

inline Frames frames_in(const std::filesystem::path& file) {
  return frames_of(io::open_clip(file).clip);
}

inline void write_clip(const std::filesystem::path& file, const Clip& clip) {
  io::ClipWriter writer(file, {{clip}, {clip}, 0});
  const FrameReader read = clip.open();
  for (VideoFrame frame; read(frame);) writer.write(frame);
  writer.commit();
}

inline Clip scene_clip(int frames, int width = 160, int height = 90) {
  return clip_of(frames_of(
      make_clip("", frames, [=](std::int64_t k) { return draw_scene(k, width, height).frame(); })));
}

/// Smooth, coloured noise.
inline VideoFrame clouds(int width, int height, unsigned seed, int grain = 6) {
  std::mt19937 random(seed);
  VideoFrame frame;
  for (Plane& plane : frame.rgb) {
    const Plane coarse = Plane::NullaryExpr(height / grain + 2, width / grain + 2,
                                            [&] { return 0.15F + 0.7F * random() * 0x1p-32F; });
    plane = resized(coarse, width, height);
  }
  return frame;
}

inline VideoFrame part_of(const VideoFrame& frame, int x, int y, int width, int height) {
  VideoFrame part;
  for (int c = 0; c < 3; ++c) part.rgb[c] = frame.rgb[c].block(y, x, height, width);
  return part;
}

/// In levels of 255.
inline double rms(const VideoFrame& a, const VideoFrame& b) {
  double sum = 0;
  for (int c = 0; c < 3; ++c) sum += (a.rgb[c] - b.rgb[c]).square().mean();
  return 255 * std::sqrt(sum / 3);
}

inline double rms(const Frames& a, const Frames& b) {
  REQUIRE(a.size() == b.size());
  double sum = 0;
  for (std::size_t k = 0; k < a.size(); ++k) sum += std::pow(rms(a[k], b[k]), 2);
  return std::sqrt(sum / a.size());
}

inline double decibels(double levels) {
  return 20 * std::log10(255 / levels);
}

/// Runs ffmpeg or ffprobe, and returns what it printed.
inline std::string run_tool(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin() + 1, {"-v", "error"});
  const io::ProcessResult result = io::run(arguments);
  INFO(result.err);
  REQUIRE(result.status == 0);
  return result.out;
}

inline std::string probe(const std::filesystem::path& file, const std::string& streams,
                         const std::string& entries) {
  return run_tool(
      {"ffprobe", "-select_streams", streams, "-show_entries", entries, "-of", "csv=p=0", file});
}

}  // namespace ot::test
