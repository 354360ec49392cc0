#include <cstring>

#include "gui/screen.hpp"
#include "ot/io/image.hpp"
#include "support/clips.hpp"

using namespace ot;
using namespace ot::test;
namespace fs = std::filesystem;

namespace {

/// Version 1 of the format, which every release must read.
constexpr const char* red_paint = R"({"format": "libot strokes", "version": 1, "strokes": [
{"brush":"reflectance","frame":0,"radius":0.01,"points":[[0.7,0.7],[0.8,0.75]]},
{"brush":"paint","frame":1,"radius":0.05,"colour":[1.0,0.0,0.0],"points":[[0.1,0.85],[0.2,0.85]]}
]}
)";

bool is_red(std::span<const float, 4> pixel) {
  return pixel[0] > 0.45F && pixel[1] < 0.32F * pixel[0] && pixel[2] < 0.45F * pixel[0];
}

/// The most that the product of two written layers is off, in levels of 255.
float product_error(const VideoFrame& reflectance, const VideoFrame& shading,
                    const VideoFrame& input) {
  float worst = 0;
  for (int c = 0; c < 3; ++c)
    worst = std::max(
        worst, (reflectance.rgb[c] * shading.rgb[c] - input.rgb[c].max(0).min(1)).abs().maxCoeff());
  return 255 * worst;
}

void check_layers(const fs::path& photo) {
  const Scratch scratch;
  report({"ot-intrinsic", photo, "-o", scratch / "layers"});
  CHECK(io::read_image(scratch / "layers/shading.png").depth == 16);
  CHECK(product_error(frames_in(scratch / "layers/reflectance.png")[0],
                      frames_in(scratch / "layers/shading.png")[0], frames_in(photo)[0]) < 0.01);
}

}  // namespace

TEST_CASE("a photo's written layers multiply to it, at 16 bits and in float") {
  const Scratch scratch;
  VideoFrame frame = draw_scene(0, 160, 90).frame();
  for (Plane& plane : frame.rgb) plane = 2 * plane - 0.5F;
  const fs::path photo = scratch / "photo.png";
  io::write_image(photo, to_image(frame));
  check_layers(photo);

  report({"ot-intrinsic", photo, "--float", "-o", scratch / "floats"});
  const auto green = [&](const char* name) {
    const std::string bytes =
        run_tool({"ffmpeg", "-i", scratch / "floats" / name, "-f", "rawvideo", "-"});
    Plane plane(90, 160);
    REQUIRE(bytes.size() == 3 * sizeof(float) * plane.size());
    std::memcpy(plane.data(), bytes.data(), bytes.size() / 3);
    return plane;
  };
  CHECK((green("reflectance.exr") * green("shading.exr") -
         frames_in(photo)[0].rgb[1].unaryExpr(&srgb_to_linear))
            .abs()
            .maxCoeff() < 1e-5);
}

TEST_CASE("so do those of real photos" * doctest::skip(no_data())) {
  for (const char* name : {"scenes/china.jpg", "awkward/Landscape_6.jpg"})
    check_layers(data("photos") / name);
}

TEST_CASE("a clip takes a file of strokes, and gives layers, an edited clip and a composite") {
  const Scratch scratch;
  const std::string clip = scratch / "clip.mkv";
  write_clip(clip, scene_clip(6));
  const std::string strokes = scratch.write("Strokes.JSON", red_paint);
  const auto fields = report({"ot-intrinsic", clip, strokes, "-o", scratch / "layers"});
  CHECK(fields["frames"] == 6);
  CHECK(fields["strokes"] == 2);
  const Frames input = frames_in(clip);
  CHECK(product_error(frames_in(scratch / "layers/reflectance_%04d.png")[5],
                      frames_in(scratch / "layers/shading_%04d.png")[5], input[5]) < 0.01);
  const Frames edited = frames_in(scratch / "layers/edited_%04d.png");
  CHECK(rms(edited[0], input[0]) < 0.01);
  CHECK(is_red(to_image(edited[5]).at(24, 76)));

  report({"ot-intrinsic", clip, strokes, "-o", scratch / "again.json"});
  CHECK(read_bytes(scratch / "again.json") == red_paint);

  VideoFrame matte;
  matte.rgb.fill(Plane::Ones(90, 160));
  io::write_image(scratch / "matte.png", to_image(matte));
  report({"ot-intrinsic", clip, clip, scratch / "matte.png", "--crf", "0", "-o",
          scratch / "both.mkv"});
  CHECK(rms(frames_in(scratch / "both.mkv"), input) < 0.01);

  const auto refused = [&](std::string_view from, std::string_view to, const Arguments& words) {
    std::string text = red_paint;
    check_refused(
        {"ot-intrinsic", clip,
         scratch.write("bad.json", text.replace(text.find(from), from.size(), to)), "--json"},
        words);
  };
  refused("\"version\": 1", "\"version\": 2", {"bad.json", "version 2"});
  refused("paint", "spray", {"stroke 2", "brush"});
  refused("[0.7,0.7]", "[700,0.7]", {"stroke 1", "700"});
  refused("\"frame\":1", "\"frame\":6", {"frames 0 to 5"});
  refused("\"frame\":1", "\"frame\":1.5", {"whole number"});
  refused("]}\n", "", {"bad.json"});
  check_refused({"ot-intrinsic", clip, clip, "--json"}, {"matte"});
  check_refused({"ot-intrinsic", clip, strokes, "-o", strokes}, {"would replace"});
}

TEST_CASE(
    "the window paints, carries a stroke forward, undoes it, and saves strokes for a headless "
    "run") {
  const Scratch scratch;
  const std::string clip = scratch / "clip.mkv";
  write_clip(clip, scene_clip(8, 320, 180));
  Screen screen({"ot-intrinsic", clip, "--brush", "paint", "--brush-size", "4", "--hue", "0",
                 "--saturation", "1"});
  REQUIRE(screen.comes_to_rest());
  const auto red = [](const Image& image) {
    return find_pixels(image, 790, 580, 1262, 690, is_red);
  };
  CHECK(red(screen.picture()).count == 0);
  screen.drag(330, 340, 400, 340);
  CHECK(screen.shows([&](const Image& image) { return red(image).count > 2000; }));
  screen.drag(650, 340, 740, 340);
  CHECK(screen.shows([&](const Image& image) { return red(image).x > 1000; }));
  screen.xdotool({"key", "ctrl+z"});
  screen.drag(1186, 764, 1186, 764);
  CHECK(screen.copies("--time 7"));
  CHECK(screen.shows(
      [&](const Image& image) { return red(image).count > 1500 && red(image).x < 900; }));
  INFO("with unsaved strokes, it asks before it quits");
  screen.xdotool({"key", "ctrl+q"});
  CHECK(screen.shows([](const Image& image) { return image.at(5, 400)[2] < 0.1; }));
  screen.xdotool({"key", "Escape"});
  CHECK(screen.shows([](const Image& image) { return image.at(5, 400)[2] > 0.1; }));
  screen.enter_path("ctrl+s", scratch / "mine.json");
  REQUIRE(eventually([&] { return fs::exists(scratch / "mine.json"); }));
  CHECK(screen.quit() == 0);
  CHECK(report({"ot-intrinsic", clip, scratch / "mine.json", "-o",
                scratch / "%d.png"})["strokes"] == 1);
  CHECK(find_pixels(io::read_image(scratch / "8.png"), 0, 130, 160, 180, is_red).count > 700);
}
