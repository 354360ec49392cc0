#include "video/colour_field.hpp"

#include "video/rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "video/colour_field.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ot::video::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// `spread` has the offsets and gains along each row of nodes, by pixel.
HWY_FLATTEN void add_row(const ColourField& field, const Plane& spread, int y, int width,
                         int height, std::array<const float*, 3> base, float scale,
                         std::array<const float*, 3> at, std::array<float*, 3> out) {
  const float place = node_place(y, height, field.rows);
  const int above = static_cast<int>(place);
  const float* nodes = &spread(6 * above, 0);
  const std::ptrdiff_t pitch = spread.cols();
  const Eigen::Matrix<float, ColourField::powers, 3> cubic =
      field.coefficients.topRows<ColourField::powers>();
  const auto add = [&](auto tag, int x) HWY_ATTR {
    const auto one = hn::Set(tag, 1.0F);
    const auto variable = [&](int c) HWY_ATTR {
      const auto value = hn::LoadU(tag, at[c] + x);
      return hn::Min(hn::Max(hn::Sub(hn::Add(value, value), one), hn::Neg(one)), one);
    };
    const auto r = variable(0), g = variable(1), b = variable(2);
    // Horner's rule, with the terms numbered as in `factors`.
    const auto channel = [&](int c, auto own) HWY_ATTR {
      const auto k = [&](int term) HWY_ATTR { return hn::Set(tag, cubic(term, c)); };
      const auto local = [&](int kind) HWY_ATTR {
        const auto top = hn::LoadU(tag, nodes + (2 * c + kind) * pitch + x);
        const auto bottom = hn::LoadU(tag, nodes + (6 + 2 * c + kind) * pitch + x);
        return hn::MulAdd(hn::Set(tag, place - above), hn::Sub(bottom, top), top);
      };
      using hn::MulAdd;
      const auto by_rr = MulAdd(r, k(10), MulAdd(g, k(13), MulAdd(b, k(14), k(4))));
      const auto by_rg = MulAdd(g, k(15), MulAdd(b, k(19), k(7)));
      const auto by_r = MulAdd(r, by_rr, MulAdd(g, by_rg, MulAdd(b, MulAdd(b, k(17), k(8)), k(1))));
      const auto by_gg = MulAdd(g, k(11), MulAdd(b, k(16), k(5)));
      const auto by_g = MulAdd(g, by_gg, MulAdd(b, MulAdd(b, k(18), k(9)), k(2)));
      const auto by_b = MulAdd(b, MulAdd(b, k(12), k(6)), k(3));
      const auto sum =
          MulAdd(r, by_r,
                 MulAdd(g, by_g, MulAdd(b, by_b, MulAdd(own, local(1), hn::Add(local(0), k(0))))));
      return MulAdd(sum, hn::Set(tag, scale), hn::LoadU(tag, base[c] + x));
    };
    const auto red = channel(0, r), green = channel(1, g), blue = channel(2, b);
    hn::StoreU(red, tag, out[0] + x);
    hn::StoreU(green, tag, out[1] + x);
    hn::StoreU(blue, tag, out[2] + x);
  };
  const hn::ScalableTag<float> tag;
  const auto lanes = static_cast<int>(hn::Lanes(tag));
  int x = 0;
  for (; x + lanes <= width; x += lanes) add(tag, x);
  for (; x < width; ++x) add(hn::CappedTag<float, 1>(), x);
}

}  // namespace ot::video::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ot::video {
namespace {

HWY_EXPORT(add_row);

constexpr double wanted_cells = 45;

Plane spread_nodes(const ColourField& field, Eigen::Index width) {
  // Rows a power of two apart would fight over one set of the cache.
  Plane spread(6 * field.rows, width / 32 * 32 + 48);
  for (int k = 0; k < spread.rows(); ++k) {
    const float* nodes = &field.coefficients(
        ColourField::powers + k % 2 * field.nodes() + k / 6 * field.columns, k / 2 % 3);
    for (int x = 0; x < width; ++x) {
      const float place = node_place(x, width, field.columns);
      const int left = static_cast<int>(place);
      spread(k, x) = nodes[left] + (place - left) * (nodes[left + 1] - nodes[left]);
    }
  }
  return spread;
}

template <class Planes>
auto row_of(Planes& planes, int y) {
  return std::array{&planes[0](y, 0), &planes[1](y, 0), &planes[2](y, 0)};
}

}  // namespace

ColourField::ColourField(const Plane& picture) {
  const double side = std::max(std::sqrt(static_cast<double>(picture.size()) / wanted_cells), 8.0);
  columns = 1 + static_cast<int>(std::max(std::round(picture.cols() / side), 1.0));
  rows = 1 + static_cast<int>(std::max(std::round(picture.rows() / side), 1.0));
  coefficients.setZero(powers + 2 * nodes(), 3);
}

void ColourField::add_to(const Colours& base, float scale, const Colours& at, Colours& out) const {
  resize_like(out, base[0]);
  const Plane spread = spread_nodes(*this, base[0].cols());
  for_rows(base[0], [&](int y) {
    HWY_DYNAMIC_DISPATCH(add_row)
    (*this, spread, y, static_cast<int>(base[0].cols()), static_cast<int>(base[0].rows()),
     row_of(base, y), scale, row_of(at, y), row_of(out, y));
  });
}

void ColourField::undo(const Colours& colours, Colours& out) const {
  add_to(colours, -0.5F, colours, out);
  add_to(colours, -1, out, out);
}

}  // namespace ot::video
#endif
