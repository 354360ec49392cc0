#include "clips/samples.hpp"

#include "ot/video/resample.hpp"
#include "ot/video/scene.hpp"

namespace ot::demo {

Source source_of(Clip clip, double fps) {
  return std::make_shared<io::ClipFile>(io::ClipFile{std::move(clip), fps});
}

Source sample_clip() {
  constexpr int frames = 120;
  const auto file = viewer::find_sample("cockatoo.mp4");
  if (!file)
    return source_of(make_clip("Drawn scene", frames, [](std::int64_t number) {
      return draw_scene(number, 640, 360).frame();
    }));
  const io::ClipFile whole = io::open_clip(*file);
  return source_of({"Cockatoo", 640, 360, frames,
                    [open = whole.clip.open] {
                      return [read = open(), large = VideoFrame(),
                              next = 0](VideoFrame& frame) mutable {
                        if (next == frames || !read(large)) return false;
                        frame = {.rgb = resized(large.rgb, 640, 360), .time = next++};
                        return true;
                      };
                    }},
                   whole.fps);
}

}  // namespace ot::demo
