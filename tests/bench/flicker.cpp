// Writes a clip at one size into a folder, without loss: as it is, with the trial's steady look,
// and with its flicker too.

#include <nlohmann/json.hpp>

#include "ot/io/clip.hpp"
#include "ot/video/resample.hpp"
#include "ot/video/scene.hpp"
#include "ot/video/trial.hpp"
#include "program/command.hpp"

int main(int argc, char** argv) {
  using namespace ot;
  return program::guarded_main("bench-flicker", argc, argv, [](auto arguments) {
    program::Command command({.name = "bench-flicker", .inputs = "[CLIP]"});
    program::Size size{1024, 576};
    int frames = 120;
    command.parameters.size("--size", size, 16, 8192, "Of the frames.");
    command.parameters.number("--frames", "", frames, 1, 1e6, "The most to write.");
    if (!command.parse(arguments)) return 0;
    const Clip source =
        command.inputs.empty()
            ? make_clip("scene", frames,
                        [](std::int64_t k) { return draw_scene(k, 1024, 576).frame(); })
            : io::open_clip(command.inputs[0]).clip;
    const io::ClipFile shape{{.width = size.width, .height = size.height}};
    std::vector<io::ClipWriter> writers;
    for (const char* name : {"original.mkv", "steady.mkv", "flickering.mkv"})
      writers.emplace_back(command.output / name, io::ClipOutput{shape, shape, 0});
    const FrameReader read = source.open();
    VideoFrame given;
    for (int k = 0; k < frames && read(given); ++k) {
      VideoFrame frame{.rgb = resized(given.rgb, size.width, size.height), .time = k};
      writers[0].write(frame);
      apply_trial_look(frame.rgb);
      writers[1].write(frame);
      apply_trial_flicker(frame.rgb, k);
      writers[2].write(frame);
    }
    for (io::ClipWriter& writer : writers) writer.commit();
    return command.finish(Status::converged, 0, program::Json::object(), false);
  });
}
