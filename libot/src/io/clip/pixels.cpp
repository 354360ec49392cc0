#include "io/clip/pixels.hpp"

#include <Eigen/LU>

#include "core/parallel.hpp"

namespace ot::io {
namespace {

using Row = Eigen::Array<float, 1, Eigen::Dynamic>;
using Rows = Eigen::Array<float, 3, Eigen::Dynamic, Eigen::RowMajor>;

/// Where a frame's samples are, and what they mean.
class Layout {
 public:
  explicit Layout(const AVFrame& packed)
      : packed_(packed), format_(*av_pix_fmt_desc_get(static_cast<AVPixelFormat>(packed.format))) {
    const int depth = format_.comp[0].depth;
    const auto top = static_cast<float>((1 << depth) - 1);
    const auto step = static_cast<float>(1 << (depth - 8));
    if ((format_.flags & AV_PIX_FMT_FLAG_RGB) != 0) {
      to_levels = top * Eigen::Matrix3f::Identity();
      return;
    }
    const auto [red, blue] = luma_weights();
    const Eigen::RowVector3f luma(red, 1 - red - blue, blue);
    const bool full = packed.color_range == AVCOL_RANGE_JPEG ||
                      (colours() == 1 && packed.color_range != AVCOL_RANGE_MPEG);
    to_levels << (full ? top : 219 * step) * luma,
        (full ? top : 224 * step) * (Eigen::RowVector3f::UnitZ() - luma) / (2 - 2 * blue),
        (full ? top : 224 * step) * (Eigen::RowVector3f::UnitX() - luma) / (2 - 2 * red);
    zero << (full ? 0 : 16 * step), 128 * step, 128 * step;
  }

  [[nodiscard]] bool has_alpha() const { return (format_.flags & AV_PIX_FMT_FLAG_ALPHA) != 0; }
  [[nodiscard]] int colours() const { return format_.nb_components - (has_alpha() ? 1 : 0); }
  [[nodiscard]] float top(int c) const {
    return static_cast<float>((1 << format_.comp[c].depth) - 1);
  }
  /// The log of the pixels that share a sample.
  [[nodiscard]] int across(int c) const { return c == 1 || c == 2 ? format_.log2_chroma_w : 0; }
  [[nodiscard]] int down(int c) const { return c == 1 || c == 2 ? format_.log2_chroma_h : 0; }

  /// Calls use(samples, step, shift) for the row of a component that pixel row y has.
  template <class Use>
  void with_row(int c, int y, const Use& use) const {
    const AVComponentDescriptor& part = format_.comp[c];
    std::uint8_t* start = packed_.data[part.plane] +
                          std::ptrdiff_t{y >> down(c)} * packed_.linesize[part.plane] + part.offset;
    const auto typed = [&](auto* samples) {
      const int step = part.step / static_cast<int>(sizeof *samples);
      step == 1 ? use(samples, std::integral_constant<int, 1>(), part.shift)
                : use(samples, step, part.shift);
    };
    part.depth > 8 ? typed(reinterpret_cast<std::uint16_t*>(start)) : typed(start);
  }

  void read(int c, int y, float* out) const {
    with_row(c, y,
             [out, width = packed_.width, shared = across(c)](const auto* __restrict samples,
                                                              auto step, int shift) {
               if (shared == 0) {
                 for (int x = 0; x < width; ++x) out[x] = samples[x * step] >> shift;
               } else if (shared == 1) {
                 for (int x = 0; x < width / 2; ++x)
                   out[2 * x] = out[2 * x + 1] = samples[x * step] >> shift;
                 out[width - 1] = samples[(width - 1) / 2 * step] >> shift;
               } else {
                 for (int x = 0; x < width; ++x) out[x] = samples[(x >> shared) * step] >> shift;
               }
             });
  }

  void write(int c, int y, const Row& levels) const {
    const Row held = levels.max(0).min(top(c)) + 0.5F;
    with_row(c, y,
             [values = held.data(), count = held.size()](auto* samples, auto step, int shift) {
               for (int x = 0; x < count; ++x)
                 samples[x * step] = static_cast<int>(values[x]) << shift;
             });
  }

  Eigen::Matrix3f to_levels;
  Eigen::Vector3f zero = Eigen::Vector3f::Zero();

 private:
  [[nodiscard]] std::pair<float, float> luma_weights() const {
    switch (packed_.colorspace) {
      case AVCOL_SPC_BT709:
        return {0.2126F, 0.0722F};
      case AVCOL_SPC_BT2020_NCL:
      case AVCOL_SPC_BT2020_CL:
        return {0.2627F, 0.0593F};
      case AVCOL_SPC_SMPTE240M:
        return {0.212F, 0.087F};
      default:
        return {0.299F, 0.114F};
    }
  }

  const AVFrame& packed_;
  const AVPixFmtDescriptor& format_;
};

}  // namespace

bool is_plain(AVPixelFormat format) {
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(format);
  constexpr auto odd = AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM |
                       AV_PIX_FMT_FLAG_HWACCEL | AV_PIX_FMT_FLAG_FLOAT | AV_PIX_FMT_FLAG_BAYER;
  const AVComponentDescriptor& first = layout.comp[0];
  const bool planar = (layout.flags & AV_PIX_FMT_FLAG_PLANAR) != 0 || layout.nb_components == 1;
  return (layout.flags & odd) == 0 &&
         (first.depth == 8 || first.depth == 16 ||
          (planar && first.depth > 8 && first.depth < 16)) &&
         format != AV_PIX_FMT_UYYVYY411;
}

void unpack(const AVFrame& packed, VideoFrame& frame) {
  const Layout layout(packed);
  const Eigen::Matrix3f to_rgb = layout.to_levels.inverse();
  const Eigen::Vector3f black = to_rgb * layout.zero;
  for (Plane& plane : frame.rgb) plane.resize(packed.height, packed.width);
  frame.alpha.resize(layout.has_alpha() ? packed.height : 0, packed.width);
  parallel_for((packed.height + 31) / 32, 1, [&](int band) {
    Rows levels = layout.zero.replicate(1, packed.width);
    for (int y = 32 * band; y < std::min(32 * band + 32, packed.height); ++y) {
      for (int c = 0; c < layout.colours(); ++c) {
        if (y % (1 << layout.down(c)) == 0) layout.read(c, y, &levels(c, 0));
      }
      for (int c = 0; c < 3; ++c) {
        frame.rgb[c].row(y) = to_rgb(c, 0) * levels.row(0) + to_rgb(c, 1) * levels.row(1) +
                              to_rgb(c, 2) * levels.row(2) - black[c];
      }
      if (!layout.has_alpha()) continue;
      layout.read(layout.colours(), y, &frame.alpha(y, 0));
      frame.alpha.row(y) /= layout.top(layout.colours());
    }
  });
}

void pack(const VideoFrame& frame, AVFrame& packed) {
  const Layout layout(packed);
  parallel_for(packed.height, 32, [&](int y) {
    for (int c = 0; c < layout.colours(); ++c) {
      if (y % (1 << layout.down(c)) != 0) continue;
      const int rows = std::min(1 << layout.down(c), packed.height - y);
      const int shared = 1 << layout.across(c);
      const int count = (packed.width + shared - 1) / shared;
      Row sums = Row::Zero(count * shared);
      for (int v = y; v < y + rows; ++v) {
        sums.head(packed.width) += layout.to_levels(c, 0) * frame.rgb[0].row(v) +
                                   layout.to_levels(c, 1) * frame.rgb[1].row(v) +
                                   layout.to_levels(c, 2) * frame.rgb[2].row(v);
      }
      sums.tail(sums.size() - packed.width) = sums[packed.width - 1];
      if (shared > 1) sums = Row(Eigen::ArrayXXf::Map(sums.data(), shared, count).colwise().sum());
      layout.write(c, y, sums / static_cast<float>(rows * shared) + layout.zero[c]);
    }
    if (!layout.has_alpha()) return;
    const Row alpha = frame.alpha.size() > 0 ? Row(frame.alpha.row(y)) : Row::Ones(packed.width);
    layout.write(layout.colours(), y, alpha * layout.top(layout.colours()));
  });
}

Turn::Turn(const std::optional<DisplayMatrix>& matrix) {
  if (!matrix) return;
  // The stored (x, y) is shown at (m[0] x + m[3] y, m[1] x + m[4] y).
  const DisplayMatrix& m = *matrix;
  transposes = std::abs(1.0 * m[1]) > std::abs(1.0 * m[0]);
  mirrors = m[transposes ? 3 : 0] < 0;
  flips = m[transposes ? 1 : 4] < 0;
}

void Turn::apply(const VideoFrame& from, VideoFrame& to, bool back) const {
  const bool swapped = back && transposes;
  parallel_for(4, 1, [&](int c) {
    const Plane& source = c < 3 ? from.rgb[c] : from.alpha;
    Plane& plane = c < 3 ? to.rgb[c] : to.alpha;
    transposes ? plane = source.transpose() : plane = source;
    if (plane.size() == 0) return;
    if (swapped ? flips : mirrors) plane.rowwise().reverseInPlace();
    if (swapped ? mirrors : flips) plane.colwise().reverseInPlace();
  });
}

}  // namespace ot::io
