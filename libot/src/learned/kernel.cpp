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
using Tag = hn::CappedTag<float, Kernel::group / 2>;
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

/// Two vectors of outputs, for so many pixels that the sums fill the registers.
template <int Pixels, Finish How>
HWY_INLINE void block(std::span<const Run> runs, std::ptrdiff_t x, const float* numbers, float* out,
                      int out_step) {
  Vector low[Pixels];
  Vector high[Pixels];
  HWY_UNROLL(6)
  for (int p = 0; p < Pixels; ++p) {
    low[p] = hn::LoadU(tag, numbers);
    high[p] = hn::LoadU(tag, numbers + lanes);
  }
  for (const Run& run : runs) {
    const std::ptrdiff_t step = run.step;
    const float* in = run.first + x * step;
    const float* end = in + run.length;
    do {
      numbers += Kernel::group;
      const Vector first = hn::LoadU(tag, numbers);
      const Vector second = hn::LoadU(tag, numbers + lanes);
      HWY_UNROLL(6)
      for (int p = 0; p < Pixels; ++p) {
        const Vector value = hn::Set(tag, in[p * step]);
        low[p] = hn::MulAdd(value, first, low[p]);
        high[p] = hn::MulAdd(value, second, high[p]);
      }
    } while (++in != end);
  }
  HWY_UNROLL(6)
  for (int p = 0; p < Pixels; ++p) {
    store<How>(low[p], out + (x + p) * out_step);
    store<How>(high[p], out + (x + p) * out_step + lanes);
  }
}

template <Finish How>
void row(const Kernel& kernel, std::span<const Run> runs, int pixels, float* out) {
  for (int o = 0; o < kernel.outputs; o += 2 * lanes) {
    const int within = o % Kernel::group;
    const float* numbers = &kernel.numbers[(o - within) * (kernel.terms + 1) + within];
    int x = 0;
    for (; x + 6 <= pixels; x += 6) block<6, How>(runs, x, numbers, out + o, kernel.outputs);
    for (; x < pixels; ++x) block<1, How>(runs, x, numbers, out + o, kernel.outputs);
  }
}

void multiply(const Kernel& kernel, std::span<const Run> runs, int pixels, Finish finish,
              float* out) {
  if (finish == Finish::leaky) return row<Finish::leaky>(kernel, runs, pixels, out);
  if (finish == Finish::add) return row<Finish::add>(kernel, runs, pixels, out);
  if (finish == Finish::gate) return row<Finish::gate>(kernel, runs, pixels, out);
  row<Finish::plain>(kernel, runs, pixels, out);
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
HWY_EXPORT(remember);

void Kernel::apply(std::span<const Run> runs, int pixels, Finish finish, float* out) const {
  HWY_DYNAMIC_DISPATCH(multiply)(*this, runs, pixels, finish, out);
}

void update_memory(const float* gates, int pixels, int width, float* cells, float* hidden) {
  HWY_DYNAMIC_DISPATCH(remember)(gates, pixels, width, cells, hidden);
}

}  // namespace ot::learned
#endif
