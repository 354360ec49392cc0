// Exponentials and logarithms for each SIMD target. Include it after hwy/highway.h.

#if defined(OT_SIMD_MATH_SEEN) == defined(HWY_TARGET_TOGGLE)
#ifdef OT_SIMD_MATH_SEEN
#undef OT_SIMD_MATH_SEEN
#else
#define OT_SIMD_MATH_SEEN
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <numbers>
#include <type_traits>

HWY_BEFORE_NAMESPACE();
namespace ot::entropic::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Floats carry this factor, as a power of 2, so that numbers up to 1 use more of their range.
template <class T>
constexpr int headroom = std::is_same_v<T, float> ? 48 : 0;

/// exp(x) × 2^headroom for x ≤ 0. What would underflow gives a tiny number instead.
template <class Tag, class V>
HWY_INLINE V raised_exp(Tag tag, V x) {
  if constexpr (std::is_same_v<hn::TFromD<Tag>, double>) {
    return hn::Exp(tag, hn::Max(x, hn::Set(tag, -700)));
  } else {
    const V power =
        hn::Mul(hn::Max(x, hn::Set(tag, -119)), hn::Set(tag, std::numbers::log2e_v<float>));
    const V whole = hn::Round(power);
    const V part = hn::Sub(power, whole);
    V sum = hn::Set(tag, 1.5403530e-4F);  // The series of 2^x.
    for (const float term :
         {1.3333558e-3F, 9.6181291e-3F, 5.5504109e-2F, 0.24022651F, 0.69314718F, 1.0F}) {
      sum = hn::MulAdd(sum, part, hn::Set(tag, term));
    }
    const hn::RebindToSigned<Tag> integers;
    const auto exponent = hn::Add(hn::NearestInt(whole), hn::Set(integers, headroom<float>));
    return hn::BitCast(tag, hn::Add(hn::BitCast(integers, sum), hn::ShiftLeft<23>(exponent)));
  }
}

/// The inverse of `raised_exp`, for positive x.
template <class Tag, class V>
HWY_INLINE V lowered_log(Tag tag, V x) {
  if constexpr (std::is_same_v<hn::TFromD<Tag>, double>) {
    return hn::Log(tag, x);
  } else {
    const hn::RebindToSigned<Tag> integers;
    const auto bits = hn::BitCast(integers, x);
    const auto exponent = hn::ShiftRight<23>(hn::Sub(bits, hn::Set(integers, 0x3F3504F3)));  // √½
    const V mantissa = hn::BitCast(tag, hn::Sub(bits, hn::ShiftLeft<23>(exponent)));
    const V one = hn::Set(tag, 1);
    const V ratio = hn::Div(hn::Sub(mantissa, one), hn::Add(mantissa, one));
    const V square = hn::Mul(ratio, ratio);
    V sum = hn::Set(tag, 2.0F / 7);  // The series of 2 atanh.
    for (const float term : {2.0F / 5, 2.0F / 3, 2.0F})
      sum = hn::MulAdd(sum, square, hn::Set(tag, term));
    const V whole = hn::ConvertTo(tag, hn::Sub(exponent, hn::Set(integers, headroom<float>)));
    return hn::MulAdd(whole, hn::Set(tag, std::numbers::ln2_v<float>), hn::Mul(sum, ratio));
  }
}

/// Stores doubles as T, and loads them back.
template <class Tag, class V, class T>
HWY_INLINE void store_as(Tag tag, V values, T* out) {
  if constexpr (std::is_same_v<T, double>) {
    hn::StoreU(values, tag, out);
  } else {
    const hn::Rebind<float, Tag> floats;
    hn::StoreU(hn::DemoteTo(floats, values), floats, out);
  }
}

template <class Tag, class T>
HWY_INLINE auto load_as(Tag tag, const T* in) {
  if constexpr (std::is_same_v<T, double>) {
    return hn::LoadU(tag, in);
  } else {
    return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<float, Tag>(), in));
  }
}

}  // namespace ot::entropic::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
