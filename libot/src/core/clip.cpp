#include "ot/core/clip.hpp"

#include "ot/core/error.hpp"

namespace ot {
namespace {

using Stride = Eigen::Stride<Eigen::Dynamic, 4>;

template <class Picture>
auto channel(Picture& image, int index) {
  return Plane::Map(image.pixels.data() + index, image.height, image.width,
                    Stride(4 * image.width, 4));
}

}  // namespace

VideoFrame to_frame(const Image& image) {
  return {{channel(image, 0), channel(image, 1), channel(image, 2)},
          image.has_alpha ? Plane(channel(image, 3)) : Plane()};
}

Image to_image(const VideoFrame& frame) {
  Image image(frame.width(), frame.height());
  for (int c = 0; c < 3; ++c) channel(image, c) = frame.rgb[c];
  image.has_alpha = frame.alpha.size() > 0;
  if (image.has_alpha) channel(image, 3) = frame.alpha;
  return image;
}

Clip make_clip(std::string name, std::int64_t frames,
               std::function<VideoFrame(std::int64_t)> make) {
  if (frames < 1) throw InputError(name + ": it has no frames");
  const VideoFrame first = make(0);
  return {std::move(name), first.width(), first.height(), frames, [frames, make = std::move(make)] {
            return [=, next = std::int64_t{0}](VideoFrame& frame) mutable {
              if (next == frames) return false;
              frame = make(next);
              frame.time = next++;
              return true;
            };
          }};
}

}  // namespace ot
