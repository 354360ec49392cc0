#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ot/core/error.hpp"
#include "ot/graphics/morph_shape.hpp"

namespace ot {
namespace {

constexpr double margin = 5;

void check_detail(int detail) {
  if (detail < 16 || detail > MorphShape::max_detail) {
    throw InputError(
        fmt::format("the detail is from 16 to {}, not {}", MorphShape::max_detail, detail));
  }
}

/// In one layer, with the picture's bottom left corner at 0.
Voxels figure_in(const Image& picture) {
  if (picture.size() == 0 || picture.pixels.size() != 4 * picture.size())
    throw InputError("the picture is empty, or its pixels do not match its size");
  const Lattice lattice{{picture.width, picture.height, 1}, {0.5, 0.5, 0}};
  const auto of_pixels = [&](const auto& value) {
    return tabulate(lattice, [&](const Point& place) {
      return value(picture.at(static_cast<int>(place.x()),
                              picture.height - 1 - static_cast<int>(place.y())));
    });
  };
  const auto alpha = [&](auto pixel) { return picture.has_alpha ? pixel[3] : 1; };
  Voxels figure = of_pixels(alpha);
  if (20 * (figure.values < 0.02F).count() < figure.values.size()) {
    std::array<float, 3> paper{};
    for (int c = 0; c < 3; ++c) {
      std::vector<float> border;
      for (int x = 0; x < picture.width; ++x)
        border.insert(border.end(), {picture.at(x, 0)[c], picture.at(x, picture.height - 1)[c]});
      for (int y = 0; y < picture.height; ++y)
        border.insert(border.end(), {picture.at(0, y)[c], picture.at(picture.width - 1, y)[c]});
      std::ranges::nth_element(border, border.begin() + std::ssize(border) / 2);
      paper[c] = border[border.size() / 2];
    }
    figure = of_pixels([&](auto pixel) {
      return alpha(pixel) * std::max({std::abs(pixel[0] - paper[0]), std::abs(pixel[1] - paper[1]),
                                      std::abs(pixel[2] - paper[2])});
    });
  }
  // Ink is as strong as the palest quarter of what clearly differs from the paper.
  std::vector<float> inks;
  const float faint = std::max(0.15F * figure.values.maxCoeff(), 0.02F);
  std::ranges::copy_if(figure.values, std::back_inserter(inks),
                       [&](float ink) { return ink > faint; });
  std::ranges::nth_element(inks, inks.begin() + std::ssize(inks) / 4);
  figure.values = (figure.values / (inks.empty() ? 1 : inks[inks.size() / 4])).min(1);
  if (!(figure.values.maxCoeff() > 0.5F))
    throw InputError("the picture is blank: it shows no shape");
  return figure;
}

/// Gives lines a width of three samples. `touched` is above one half wherever any ink is.
void widen_lines(Voxels& shares, const Voxels& touched) {
  const Lattice window{{5, 5, 1}};
  const Voxels body = tabulate(shares.lattice, [&](const Point& place) {
    float sum = 0;
    Lattice{{3, 3, 1}}.for_each([&](const Cell& offset, Index) {
      sum += shares[shares.lattice.nearest(place) + offset - Cell(1, 1, 0)];
    });
    return sum / 9;
  });
  shares.lattice.for_each([&](const Cell& cell, Index at) {
    bool thin = touched.values[at] > 0.5F && body.values[at] < 0.8F;
    if (thin)
      window.for_each(
          [&](const Cell& offset, Index) { thin &= body[cell + offset - Cell(2, 2, 0)] < 0.8F; });
    if (!thin) return;
    window.for_each([&](const Cell& offset, Index) {
      const Cell way = offset - Cell(2, 2, 0);
      float& share = shares.values[shares.lattice.index(cell + way)];
      share = std::max(share, std::min(1.2F - way.cast<float>().matrix().norm() / 2, 0.79F));
    });
  });
}

}  // namespace

MorphShape::MorphShape(const MeshSolid& solid, int detail, const Eigen::Matrix3d& rotation,
                       const Progress& progress)
    : solid_(solid) {
  check_detail(detail);
  const Box box = solid.bounds();
  to_own_ = Eigen::Translation3d(box.center()) * rotation * Eigen::Translation3d(-box.center());
  const Box turned = solid.bounds(to_own_);
  const double diagonal = turned.diagonal().norm();
  const double step = std::max(std::sqrt(3) * std::cbrt(turned.volume()), diagonal / 1.6) / detail;
  const Lattice lattice = Lattice::around(turned, step, margin);
  const Voxels shares = solid.voxelize(to_own_, lattice, progress);
  if (!progress.cancelled()) set_up(shares);
}

MorphShape::MorphShape(const Image& picture, int detail, double angle) {
  check_detail(detail);
  const Voxels figure = figure_in(picture);
  Box box = figure.bounds(0.5F);
  box.min().z() = box.max().z() = 0;
  const Eigen::Affine3d turn = Eigen::Translation3d(box.center()) *
                               Eigen::AngleAxisd(angle, Point::UnitZ()) *
                               Eigen::Translation3d(-box.center());
  // Large pictures are averaged over each sample, and small ones lose the steps of their pixels.
  const double step = box.diagonal().norm() / (3 * detail);
  const Lattice lattice =
      Lattice::around(box.transformed(turn), step, margin + 1 / step).in_dimensions(2);
  const Eigen::Affine3d back = turn.inverse();
  const double width = std::max(1.5 * step, 0.8);
  const int taps = static_cast<int>(std::ceil(std::max(1.5 * width, 2.0)));
  Voxels touched{lattice, Eigen::ArrayXf::Zero(lattice.count())};
  Voxels soft = tabulate(lattice, [&](const Point& place) {
    float sum = 0;
    float& most = touched.values[lattice.index(lattice.nearest(place))];
    for (int y = 0; y < taps; ++y) {
      for (int x = 0; x < taps; ++x) {
        const float ink = figure.at(
            back * place + width * Point((x + 0.5) / taps - 0.5, (y + 0.5) / taps - 0.5, 0));
        sum += ink;
        most = std::max(most, ink);
      }
    }
    return sum / static_cast<float>(taps * taps);
  });
  if (step > 0.25) widen_lines(soft, touched);
  const Eigen::ArrayXf steepness = (slope(soft, 0).square() + slope(soft, 1).square()).sqrt();
  set_up({lattice, (0.5F + (soft.values - 0.5F) / (2 * steepness + 1e-6F)).max(0).min(1)});
}

void MorphShape::set_up(const Voxels& shares) {
  const Lattice& lattice = shares.lattice;
  double total = 0;
  Point moment = Point::Zero();
  lattice.for_each([&](const Cell& cell, Index at) {
    total += shares.values[at];
    moment += shares.values[at] * cell.cast<double>().matrix();
  });
  const Box box = shares.bounds(0.5F);
  if (box.isEmpty()) throw InputError("the shape has no inside");
  centre = lattice.origin + lattice.step * moment / total;
  size = lattice.step * std::pow(total, 1.0 / dimension());
  to_own_.pretranslate(-centre).prescale(1 / size);
  bounds_ = {(box.min() - centre) / size, (box.max() - centre) / size};
  if (dimension() == 2) bounds_.min().z() = bounds_.max().z() = 0;
  distances_ = std::make_shared<Voxels>(signed_distances(
      {{lattice.size, (lattice.origin - centre) / size, lattice.step / size}, shares.values}));
}

float MorphShape::distance(const Point& point) const {
  const Lattice& lattice = distances_->lattice;
  const Point within = point.cwiseMax(lattice.origin).cwiseMin(lattice.centre(lattice.size - 1));
  const float known = distances_->at(within);
  return within == point ? known : known + static_cast<float>((point - within).norm());
}

Domain MorphShape::domain(int cells) const {
  const Lattice& lattice = distances_->lattice;
  if (!solid_) {
    const Eigen::ArrayXd shares =
        (0.5 - distances_->values.cast<double>() / lattice.step).max(0).min(1);
    const auto sides = lattice.size.cast<std::size_t>();
    return Domain::grid({{sides.x(), sides.y()}, {shares.begin(), shares.end()}},
                        lattice.bounds().min().head<2>(), lattice.bounds().max().head<2>());
  }
  const double step =
      std::max(std::min(0.8 / std::cbrt(cells), bounds_.diagonal().norm() / 24), lattice.step);
  return Domain::mesh(isosurface(solid_->voxelize(to_own_, Lattice::around(bounds_, step, 3))));
}

MorphShape aligned(MorphShape shape, const MorphShape& to, Alignment alignment) {
  if (alignment != Alignment::none) shape.centre = to.centre;
  if (alignment == Alignment::volume) shape.size = to.size;
  if (alignment == Alignment::size)
    shape.size = to.size * to.bounds().diagonal().norm() / shape.bounds().diagonal().norm();
  return shape;
}

}  // namespace ot
