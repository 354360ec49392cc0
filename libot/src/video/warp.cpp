#include "ot/video/flow.hpp"
#include "video/rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "video/warp.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ot::video::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Calls body(tag, x) on runs of pixels.
template <class Body>
HWY_INLINE void for_runs(int width, const Body& body) {
  const hn::CappedTag<float, 8> tag;
  const auto lanes = static_cast<int>(hn::Lanes(tag));
  int x = 0;
  for (; x + lanes <= width; x += lanes) body(tag, x);
  for (; x < width; ++x) body(hn::CappedTag<float, 1>(), x);
}

/// Bilinearly, at the places (xs, ys), which it overwrites. Most runs of pixels move nearly
/// together, and there nine plain loads are far quicker than four gathers.
HWY_FLATTEN void fetch_row(float* HWY_RESTRICT xs, float* HWY_RESTRICT ys,
                           std::span<const Plane* const> planes, Plane& out) {
  const auto width = static_cast<int>(planes[0]->cols());
  const auto height = static_cast<int>(planes[0]->rows());
  // For such a run, where its loads start, and its places count from there. For any other, -1.
  Eigen::ArrayXi start_of(width);
  int* HWY_RESTRICT starts = start_of.data();
  float* HWY_RESTRICT inside = &out(out.rows() - 1, 0);
  for_runs(width, [&](auto tag, int x) HWY_ATTR {
    const auto number = [&](float value) HWY_ATTR { return hn::Set(tag, value); };
    const auto wanted_x = hn::LoadU(tag, xs + x), wanted_y = hn::LoadU(tag, ys + x);
    const auto place_x = hn::Min(hn::Max(wanted_x, number(0)), number(width - 1.0F));
    const auto place_y = hn::Min(hn::Max(wanted_y, number(0)), number(height - 1.0F));
    const auto off = hn::Max(hn::AbsDiff(wanted_x, place_x), hn::AbsDiff(wanted_y, place_y));
    hn::StoreU(hn::IfThenElseZero(hn::Lt(off, number(0.5F)), number(1)), tag, inside + x);
    const auto first = hn::Sub(place_x, hn::Iota(tag, 0));
    const auto left = hn::Floor(hn::MinOfLanes(tag, first)),
               top = hn::Floor(hn::MinOfLanes(tag, place_y));
    const auto u = hn::Sub(first, left), v = hn::Sub(place_y, top);
    const auto column = static_cast<int>(hn::GetLane(left)),
               row = static_cast<int>(hn::GetLane(top));
    const bool together = column >= 0 && column + static_cast<int>(hn::Lanes(tag)) + 1 < width &&
                          row + 2 < height && hn::AllTrue(tag, hn::Le(hn::Max(u, v), number(2)));
    starts[x] = together ? row * width + column : -1;
    hn::StoreU(together ? u : place_x, tag, xs + x);
    hn::StoreU(together ? v : place_y, tag, ys + x);
  });

  for (int k = 0; k < std::ssize(planes); ++k) {
    const float* HWY_RESTRICT values = planes[k]->data();
    float* HWY_RESTRICT results = &out(k, 0);
    for_runs(width, [&](auto tag, int x) HWY_ATTR {
      const auto u = hn::LoadU(tag, xs + x), v = hn::LoadU(tag, ys + x);
      const auto mix = [](auto part, auto a, auto b)
                           HWY_ATTR { return hn::MulAdd(part, hn::Sub(b, a), a); };
      if (starts[x] >= 0) {
        hwy::Prefetch(values + std::min(starts[x] + 3 * width, (height - 1) * width));
        const auto of_three = [&](auto place, auto a, auto b, auto c) HWY_ATTR {
          const auto early = hn::Min(place, hn::Set(tag, 1.0F));
          return hn::MulAdd(hn::Sub(place, early), hn::Sub(c, b), mix(early, a, b));
        };
        const auto along = [&](int down) HWY_ATTR {
          const float* row = values + starts[x] + down * width;
          return of_three(u, hn::LoadU(tag, row), hn::LoadU(tag, row + 1), hn::LoadU(tag, row + 2));
        };
        return hn::StoreU(of_three(v, along(0), along(1), along(2)), tag, results + x);
      }
      const hn::RebindToSigned<decltype(tag)> integers;
      const auto column = hn::Min(hn::Floor(u), hn::Set(tag, std::max(width - 2.0F, 0.0F)));
      const auto row = hn::Min(hn::Floor(v), hn::Set(tag, std::max(height - 2.0F, 0.0F)));
      const auto index = hn::Add(hn::Mul(hn::ConvertTo(integers, row), hn::Set(integers, width)),
                                 hn::ConvertTo(integers, column));
      const auto along = [&](const float* first) HWY_ATTR {
        return mix(hn::Sub(u, column), hn::GatherIndex(tag, first, index),
                   hn::GatherIndex(tag, first + (width > 1 ? 1 : 0), index));
      };
      hn::StoreU(mix(hn::Sub(v, row), along(values), along(values + (height > 1 ? width : 0))), tag,
                 results + x);
    });
  }
}

}  // namespace ot::video::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "ot/video/resample.hpp"

namespace ot::video {
HWY_EXPORT(fetch_row);

void fetch(Row& xs, Row& ys, std::span<const Plane* const> planes, Plane& out) {
  HWY_DYNAMIC_DISPATCH(fetch_row)(xs.data(), ys.data(), planes, out);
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
