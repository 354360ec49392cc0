// Dupuy and Jakob's materials. Colours are stored over a square that the distribution of visible
// normals is warped to fill evenly.

#include <fmt/format.h>

#include "graphics/brdf/angles.hpp"
#include "ot/core/error.hpp"

namespace ot {
namespace {

using namespace brdf;

Knot knot_in(const std::vector<double>& angles, double angle) {
  const int count = static_cast<int>(angles.size());
  if (count == 1) return Knot::clamped(0, 1);
  const auto high = std::upper_bound(angles.begin() + 1, angles.end() - 1, angle);
  return Knot::clamped(
      static_cast<double>(high - angles.begin()) - (*high - angle) / (*high - high[-1]), count);
}

/// Where a point of the unit square lies in an array's last two dimensions.
struct Place {
  Place(const Array& array, double x, double y)
      : rows(static_cast<int>(array.shape.end()[-2])),
        columns(static_cast<int>(array.shape.back())),
        row(Knot::clamped(y * (rows - 1), rows)),
        column(Knot::clamped(x * (columns - 1), columns)) {}

  [[nodiscard]] double in(const Array& array, std::size_t table) const {
    double sum = 0;
    for_corners<2>({row, column}, {rows, columns}, [&](std::size_t at, double weight) {
      sum += weight * array.values[table * rows * columns + at];
    });
    return sum;
  }

  int rows;
  int columns;
  Knot row;
  Knot column;
};

class Rgl final : public Material {
 public:
  explicit Rgl(std::map<std::string, Array> fields) {
    if (fields.contains("spectra") && !fields.contains("rgb"))
      throw InputError("is spectral; use the material's _rgb.bsdf file");
    const auto take = [&](const char* name, const std::vector<std::size_t>& outer,
                          std::size_t rank) {
      Array field = std::move(fields[name]);
      if (field.shape.size() != rank || field.values.empty() ||
          !std::equal(outer.begin(), outer.end(), field.shape.begin()) ||
          (rank > 1 && std::min(field.shape.end()[-2], field.shape.back()) < 2)) {
        throw InputError(fmt::format("its field {} is missing or has the wrong shape", name));
      }
      return field;
    };
    phis_ = take("phi_i", {}, 1).values;
    thetas_ = take("theta_i", {}, 1).values;
    for (const auto* angles : {&phis_, &thetas_}) {
      if (std::ranges::adjacent_find(*angles, std::greater_equal()) != angles->end())
        throw InputError("its incident angles do not rise");
    }
    if (phis_.size() > 2 && phis_.back() - phis_[0] < 1.5 * pi)
      throw InputError("is anisotropic, but its azimuths do not span the full circle");
    ndf_ = take("ndf", {}, 2);
    sigma_ = take("sigma", {}, 2);
    visible_ = take("vndf", {phis_.size(), thetas_.size()}, 4);
    colours_ = take("rgb", {phis_.size(), thetas_.size(), 3}, 5);
    integrate();
  }

  [[nodiscard]] Colour reflect(const Direction& in, const Direction& out) const override {
    const Direction half = in + out;
    const auto x_of = [](double theta) { return std::sqrt(2 * theta / pi); };
    const double theta = theta_of(in);
    const double phi = phi_of(in);
    const double x = x_of(theta_of(half));
    double y = (phi_of(half) - (symmetry() == Symmetry::isotropic ? phi : 0) + pi) / (2 * pi);
    y -= std::floor(y);

    const std::array knots{knot_in(phis_, phi), knot_in(thetas_, theta)};
    const std::array sides{static_cast<int>(phis_.size()), static_cast<int>(thetas_.size())};
    const Place place(visible_, x, y);
    double left = 0;
    double whole = 0;
    double below = 0;
    for_corners(knots, sides, [&](std::size_t table, double weight) {
      const double across = place.column.weight[1];
      const double down = place.row.weight[1];
      std::array<double, 2> totals{};
      for (const int k : {0, 1}) {
        const std::size_t line = (table * place.rows + place.row.at[k]) * place.columns;
        const std::size_t at = line + place.column.at[0];
        const double* density = &visible_.values[at];
        totals[k] = along_rows_[line + place.columns - 1];
        left += weight * place.row.weight[k] *
                (along_rows_[at] + across * std::lerp(density[0], density[1], across / 2));
        whole += weight * place.row.weight[k] * totals[k];
      }
      below += weight * (down_rows_[table * place.rows + place.row.at[0]] +
                         down * std::lerp(totals[0], totals[1], down / 2));
    });

    const Place warped(colours_, whole > 0 ? left / whole : 0, below);
    Colour colour = Colour::Zero();
    for_corners(knots, sides, [&](std::size_t table, double weight) {
      for (int c = 0; c < 3; ++c) colour[c] += weight * warped.in(colours_, 3 * table + c);
    });
    const double area = Place(sigma_, x_of(theta), (phi + pi) / (2 * pi)).in(sigma_, 0);
    const double facets = std::max(Place(ndf_, x, y).in(ndf_, 0), 0.0);
    return colour.max(0) * (area > 0 ? facets / (4 * area) : 0);
  }

  [[nodiscard]] Symmetry symmetry() const override {
    return phis_.size() <= 2 ? Symmetry::isotropic : Symmetry::none;
  }

 private:
  /// Scales each distribution to an integral of 1, in cells, and keeps its running integrals.
  void integrate() {
    const std::size_t rows = visible_.shape[2];
    const std::size_t columns = visible_.shape[3];
    std::vector<double>& density = visible_.values;
    along_rows_.assign(density.size(), 0);
    down_rows_.assign(density.size() / columns, 0);
    for (std::size_t first = 0; first < down_rows_.size(); first += rows) {
      for (std::size_t row = first; row < first + rows; ++row) {
        const std::size_t end = (row + 1) * columns;
        for (std::size_t at = row * columns + 1; at < end; ++at)
          along_rows_[at] = along_rows_[at - 1] + (density[at - 1] + density[at]) / 2;
        if (row > first)
          down_rows_[row] =
              down_rows_[row - 1] + (along_rows_[end - columns - 1] + along_rows_[end - 1]) / 2;
      }
      const double total = down_rows_[first + rows - 1];
      if (!(total > 0)) throw InputError("its field vndf has an empty slice");
      for (std::size_t row = first; row < first + rows; ++row) down_rows_[row] /= total;
      for (std::size_t at = first * columns; at < (first + rows) * columns; ++at) {
        density[at] /= total;
        along_rows_[at] /= total;
      }
    }
  }

  std::vector<double> phis_;
  std::vector<double> thetas_;
  Array ndf_;
  Array sigma_;
  Array visible_;
  Array colours_;
  std::vector<double> along_rows_;
  std::vector<double> down_rows_;
};

}  // namespace

MaterialPointer rgl_material(std::map<std::string, Array> fields) {
  return std::make_shared<Rgl>(std::move(fields));
}

}  // namespace ot
