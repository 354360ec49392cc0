#include "ot/video/flow.hpp"
#include "video/rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "video/warp.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ot::video::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Bilinearly, at the places (xs, ys).
HWY_FLATTEN void fetch_row(const Row& xs, const Row& ys, std::span<const Plane* const> planes,
                           Plane& out) {
  const auto width = static_cast<int>(planes[0]->cols());
  const auto height = static_cast<int>(planes[0]->rows());
  const int right = width > 1 ? 1 : 0;
  const int below = height > 1 ? width : 0;
  const auto fetch = [&](auto tag, int x) HWY_ATTR {
    const hn::RebindToSigned<decltype(tag)> integers;
    const auto split = [&](const Row& places, int size, auto& part, auto& off) HWY_ATTR {
      const auto wanted = hn::LoadU(tag, &places[x]);
      const auto place = hn::Min(hn::Max(wanted, hn::Zero(tag)), hn::Set(tag, size - 1.0F));
      const auto whole = hn::Min(hn::Floor(place), hn::Set(tag, std::max(size - 2.0F, 0.0F)));
      part = hn::Sub(place, whole);
      off = hn::Max(off, hn::Abs(hn::Sub(wanted, place)));
      return hn::ConvertTo(integers, whole);
    };
    auto u = hn::Zero(tag), v = u, off = u;
    const auto column = split(xs, width, u, off);
    const auto index =
        hn::Add(hn::Mul(split(ys, height, v, off), hn::Set(integers, width)), column);
    // Most runs of pixels move together, and plain loads are far quicker than gathers.
    const int first = hn::GetLane(index);
    const bool together = hn::AllTrue(integers, hn::Eq(index, hn::Iota(integers, first)));
    for (int k = 0; k < std::ssize(planes); ++k) {
      const auto corner = [&](int offset) HWY_ATTR {
        const float* values = planes[k]->data() + offset;
        return together ? hn::LoadU(tag, values + first) : hn::GatherIndex(tag, values, index);
      };
      const auto a = corner(0), b = corner(right), c = corner(below), d = corner(below + right);
      const auto top = hn::MulAdd(u, hn::Sub(b, a), a);
      const auto bottom = hn::MulAdd(u, hn::Sub(d, c), c);
      hn::StoreU(hn::MulAdd(v, hn::Sub(bottom, top), top), tag, &out(k, x));
    }
    hn::StoreU(hn::IfThenElseZero(hn::Lt(off, hn::Set(tag, 0.5F)), hn::Set(tag, 1.0F)), tag,
               &out(out.rows() - 1, x));
  };
  const hn::CappedTag<float, 8> tag;
  const auto lanes = static_cast<int>(hn::Lanes(tag));
  int x = 0;
  for (; x + lanes <= width; x += lanes) fetch(tag, x);
  for (; x < width; ++x) fetch(hn::CappedTag<float, 1>(), x);
}

}  // namespace ot::video::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "ot/video/resample.hpp"

namespace ot::video {
HWY_EXPORT(fetch_row);

void fetch(const Row& xs, const Row& ys, std::span<const Plane* const> planes, Plane& out) {
  HWY_DYNAMIC_DISPATCH(fetch_row)(xs, ys, planes, out);
}
}  // namespace ot::video

void ot::warp_rows(const Flow& flow, std::span<const Plane* const> planes,
                   const std::function<void(const WarpedRow&)>& take, int stride) {
  using namespace video;
  const auto width = static_cast<int>(planes[0]->cols());
  const auto height = static_cast<int>(planes[0]->rows());
  const auto rows = static_cast<int>(flow.down.rows());
  const Plane across = resized(flow.across * (1.0F * width / flow.across.cols()), width, rows);
  const Plane down = resized(flow.down * (1.0F * height / rows), width, rows);
  const Row columns = Row::LinSpaced(width, 0, width - 1.0F);
  for_bands(*planes[0], [&](int first, int end) {
    WarpedRow row{0, Plane(planes.size() + 1, width)};
    Row xs;
    Row ys;
    for (row.y = (first + stride - 1) / stride * stride; row.y < end; row.y += stride) {
      const auto [above, part] = between_pixels(row.y, height, rows);
      xs = columns + (1 - part) * across.row(above) + part * across.row(above + 1);
      ys = static_cast<float>(row.y) + (1 - part) * down.row(above) + part * down.row(above + 1);
      fetch(xs, ys, planes, row.values);
      take(row);
    }
  });
}
#endif
