#include "learned/kernel.hpp"

#include "learned/layout.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learned/kernel.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ot::learned::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, Kernel::group>;
using Vector = hn::Vec<Tag>;
constexpr Tag tag;
constexpr int lanes = hn::MaxLanes(tag);

HWY_INLINE Vector sigmoid(Vector x) {
  const Vector one = hn::Set(tag, 1);
  const Vector bounded = hn::Clamp(hn::Neg(x), hn::Set(tag, -30), hn::Set(tag, 30));
  return hn::Div(one, hn::Add(one, hn::Exp(tag, bounded)));
}

HWY_INLINE Vector tanh(Vector x) {
  return hn::MulSub(sigmoid(hn::Add(x, x)), hn::Set(tag, 2), hn::Set(tag, 1));
}

template <Finish How>
HWY_INLINE void store(Vector sum, float* out) {
  if constexpr (How == Finish::leaky) sum = hn::Max(sum, hn::Mul(sum, hn::Set(tag, leak)));
  if constexpr (How == Finish::gate) {
    const Vector half = hn::Set(tag, 0.5F);
    sum = hn::MulAdd(half, hn::Div(sum, hn::Add(hn::Set(tag, 1), hn::Abs(sum))), half);
  }
  if constexpr (How == Finish::add) sum = hn::Add(sum, hn::LoadU(tag, out));
  hn::StoreU(sum, tag, out);
}

/// `Count` vectors of outputs, whose numbers are `apart`, for `Pixels` pixels.
template <int Count, int Pixels, Finish How>
HWY_INLINE void block(std::span<const Run> runs, std::ptrdiff_t x, const float* numbers,
                      std::ptrdiff_t apart, float* out, int out_step) {
  Vector sums[Pixels * Count];
  HWY_UNROLL(12)
  for (int k = 0; k < Pixels * Count; ++k) sums[k] = hn::LoadU(tag, numbers + k % Count * apart);
  for (const Run& run : runs) {
    const std::ptrdiff_t step = run.step;
    const float* in = run.first + x * step;
    const float* end = in + run.length;
    do {
      numbers += Kernel::group;
      HWY_UNROLL(12)
      for (int k = 0; k < Pixels * Count; ++k) {
        sums[k] = hn::MulAdd(hn::Set(tag, in[k / Count * step]),
                             hn::LoadU(tag, numbers + k % Count * apart), sums[k]);
      }
    } while (++in != end);
  }
  HWY_UNROLL(12)
  for (int k = 0; k < Pixels * Count; ++k)
    store<How>(sums[k], out + (x + k / Count) * out_step + k % Count * lanes);
}

/// `Count` vectors of outputs from `first` on, with twelve sums in registers at a time.
template <int Count, Finish How>
HWY_INLINE void strip(const Kernel& kernel, int first, std::span<const Run> runs, int pixels,
                      float* out) {
  const auto place = [&](int o) {
    return o / Kernel::group * Kernel::group * (kernel.terms + 1) + o % Kernel::group;
  };
  const float* numbers = &kernel.numbers[place(first)];
  const std::ptrdiff_t apart = lanes < Kernel::group ? lanes : place(lanes);
  const int step = kernel.outputs;
  constexpr int most = 12 / Count;
  out += first;
  int x = 0;
  for (; x + most <= pixels; x += most) block<Count, most, How>(runs, x, numbers, apart, out, step);
  for (; x + 2 <= pixels; x += 2) block<Count, 2, How>(runs, x, numbers, apart, out, step);
  for (; x < pixels; ++x) block<Count, 1, How>(runs, x, numbers, apart, out, step);
}

template <Finish How>
void row(const Kernel& kernel, std::span<const Run> runs, int pixels, float* out) {
  int o = 0;
  for (; o + 2 * lanes <= kernel.outputs; o += 2 * lanes)
    strip<2, How>(kernel, o, runs, pixels, out);
  if constexpr (lanes == Kernel::group) {
    if (o < kernel.outputs) strip<1, How>(kernel, o, runs, pixels, out);
  }
}

/// Calls `body` with the finish as a constant.
template <class Body>
HWY_INLINE void with_finish(Finish finish, const Body& body) {
  if (finish == Finish::plain) body.template operator()<Finish::plain>();
  if (finish == Finish::leaky) body.template operator()<Finish::leaky>();
  if (finish == Finish::gate) body.template operator()<Finish::gate>();
  if (finish == Finish::add) body.template operator()<Finish::add>();
}

void multiply(const Kernel& kernel, std::span<const Run> runs, int pixels, Finish finish,
              float* out) {
  with_finish(finish, [&]<Finish How>() { row<How>(kernel, runs, pixels, out); });
}

/// factor × a + b
HWY_INLINE Vector times(float factor, Vector a, Vector b) {
  return hn::MulAdd(hn::Set(tag, factor), a, b);
}

void split(const float* pixels, int tiles, int channels, float* parts, int tile_step,
           int part_step) {
  for (int t = 0; t < tiles; ++t) {
    for (int c = 0; c < channels; c += lanes) {
      Vector d[tile_parts];
      HWY_UNROLL(6)
      for (int k = 0; k < tile_parts; ++k)
        d[k] = hn::LoadU(tag, pixels + (t * tile_pixels + k - 1) * channels + c);
      const Vector even = times(-4, d[2], d[4]);
      const Vector odd = times(-4, d[1], d[3]);
      const Vector outer = hn::Sub(d[4], d[2]);
      const Vector inner = hn::Sub(d[3], d[1]);
      const Vector made[tile_parts]{times(4, d[0], times(-5, d[2], d[4])),
                                    hn::Add(even, odd),
                                    hn::Sub(even, odd),
                                    times(2, inner, outer),
                                    times(-2, inner, outer),
                                    times(4, d[1], times(-5, d[3], d[5]))};
      HWY_UNROLL(6)
      for (int k = 0; k < tile_parts; ++k)
        hn::StoreU(made[k], tag, parts + k * part_step + t * tile_step + c);
    }
  }
}

template <Finish How>
void join_as(const float* parts, int pixels, int channels, int part_step, float* out) {
  for (int x = 0; x < pixels; x += tile_pixels) {
    for (int c = 0; c < channels; c += lanes) {
      Vector m[tile_parts];
      HWY_UNROLL(6)
      for (int k = 0; k < tile_parts; ++k)
        m[k] = hn::LoadU(tag, parts + k * part_step + x / tile_pixels * channels + c);
      const Vector near_sum = hn::Add(m[1], m[2]);
      const Vector near_gap = hn::Sub(m[1], m[2]);
      const Vector far_sum = hn::Add(m[3], m[4]);
      const Vector far_gap = hn::Sub(m[3], m[4]);
      const Vector made[tile_pixels]{hn::Add(m[0], hn::Add(near_sum, far_sum)),
                                     times(2, far_gap, near_gap), times(4, far_sum, near_sum),
                                     times(8, far_gap, hn::Add(near_gap, m[5]))};
      HWY_UNROLL(4)
      for (int k = 0; k < tile_pixels; ++k) {
        if (x + k < pixels) store<How>(made[k], out + (x + k) * channels + c);
      }
    }
  }
}

void join(const float* parts, int pixels, int channels, int part_step, Finish finish, float* out) {
  with_finish(finish, [&]<Finish How>() { join_as<How>(parts, pixels, channels, part_step, out); });
}

void remember(const float* gates, int pixels, int width, float* cells, float* hidden) {
  for (int x = 0; x < pixels; ++x) {
    for (int c = 0; c < width; c += lanes) {
      const float* gate = gates + 4 * x * width + c;
      const int i = x * width + c;
      const Vector kept = hn::Mul(sigmoid(hn::LoadU(tag, gate)), hn::LoadU(tag, cells + i));
      const Vector now = hn::MulAdd(sigmoid(hn::LoadU(tag, gate + width)),
                                    tanh(hn::LoadU(tag, gate + 2 * width)), kept);
      hn::StoreU(now, tag, cells + i);
      hn::StoreU(hn::Mul(sigmoid(hn::LoadU(tag, gate + 3 * width)), tanh(now)), tag, hidden + i);
    }
  }
}

}  // namespace
}  // namespace ot::learned::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ot::learned {

HWY_EXPORT(multiply);
HWY_EXPORT(split);
HWY_EXPORT(join);
HWY_EXPORT(remember);

void Kernel::apply(std::span<const Run> runs, int pixels, Finish finish, float* out) const {
  HWY_DYNAMIC_DISPATCH(multiply)(*this, runs, pixels, finish, out);
}

void split_tiles(const float* pixels, int tiles, int channels, float* parts, int tile_step,
                 int part_step) {
  HWY_DYNAMIC_DISPATCH(split)(pixels, tiles, channels, parts, tile_step, part_step);
}

void join_tiles(const float* parts, int pixels, int channels, int part_step, Finish finish,
                float* out) {
  HWY_DYNAMIC_DISPATCH(join)(parts, pixels, channels, part_step, finish, out);
}

void update_memory(const float* gates, int pixels, int width, float* cells, float* hidden) {
  HWY_DYNAMIC_DISPATCH(remember)(gates, pixels, width, cells, hidden);
}

}  // namespace ot::learned
#endif
