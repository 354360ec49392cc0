#include "viewer/lettering.hpp"

#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#include <stb_truetype.h>

#include <cmath>

#include "viewer/resources.hpp"

namespace ot::viewer {

Image lettering(std::string_view text, int height) {
  stbtt_fontinfo font;
  stbtt_InitFont(&font,
                 reinterpret_cast<const unsigned char*>(resource("Inter-SemiBold.otf").data()), 0);
  const float scale = stbtt_ScaleForPixelHeight(&font, 0.8F * static_cast<float>(height));
  const int margin = height / 3;
  std::vector<int> starts{margin};
  for (const char letter : text) {
    int advance = 0;
    stbtt_GetCodepointHMetrics(&font, letter, &advance, nullptr);
    starts.push_back(starts.back() +
                     static_cast<int>(std::lround(scale * static_cast<float>(advance))));
  }
  Image image(starts.back() + margin, height);
  constexpr float backing = 0.75F;
  for (std::size_t i = 0; i < image.pixels.size(); ++i) image.pixels[i] = i % 4 == 3 ? backing : 0;
  for (std::size_t k = 0; k < text.size(); ++k) {
    int columns = 0;
    int rows = 0;
    int left = 0;
    int top = 0;
    unsigned char* cover =
        stbtt_GetCodepointBitmap(&font, scale, scale, text[k], &columns, &rows, &left, &top);
    for (int i = 0; i < columns * rows; ++i) {
      const int x = starts[k] + left + i % columns;
      const int y = height * 3 / 4 + top + i / columns;
      if (x < 0 || x >= image.width || y < 0 || y >= height) continue;
      for (float& value : image.at(x, y))
        value = std::lerp(value, 1.0F, static_cast<float>(cover[i]) / 255);
    }
    stbtt_FreeBitmap(cover, nullptr);
  }
  return image;
}

}  // namespace ot::viewer
