// A mask as an integer, for each SIMD target. Include it after hwy/highway.h.

#if defined(OT_SIMD_MASK_SEEN) == defined(HWY_TARGET_TOGGLE)
#ifdef OT_SIMD_MASK_SEEN
#undef OT_SIMD_MASK_SEEN
#else
#define OT_SIMD_MASK_SEEN
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace ot::simd::HWY_NAMESPACE {

/// Bit k is set where lane k is, for up to eight lanes.
template <class Tag>
HWY_INLINE unsigned bits_of(Tag tag, hwy::HWY_NAMESPACE::Mask<Tag> mask) {
  std::array<std::uint8_t, 8> bits{};
  hwy::HWY_NAMESPACE::StoreMaskBits(tag, mask, bits.data());
  std::uint8_t low = bits[0];
  // Keeps the comparison apart from the widening. When g++ 12 joins them for AVX-512, it may spill
  // one byte of the result and load four.
  asm("" : "+r"(low));
  return low;
}

}  // namespace ot::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
