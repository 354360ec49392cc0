#include "ot/geometry/voxels.hpp"

#include <cmath>

#include "core/parallel.hpp"
#include "geometry/separable.hpp"

namespace ot {

Lattice Lattice::around(const Box& box, double step, double margin) {
  const Cell size = (box.sizes().array() / step + 2 * margin - 1e-6).ceil().max(1).cast<int>();
  return {size, box.center() - step / 2 * (size - 1).cast<double>().matrix(), step};
}

Lattice Lattice::grown_to(const Box& box) const {
  if (box.isEmpty()) return *this;
  const Cell low = nearest(box.min().array() + 1e-6 * step).min(0);
  const Cell high = nearest(box.max().array() - 1e-6 * step).max(size - 1);
  return {high - low + 1, centre(low), step};
}

float Voxels::at(const Point& point) const {
  const Eigen::Array3d place = (point - lattice.origin).array() / lattice.step;
  if (!((place > -1).all() && (place < lattice.size.cast<double>()).all())) return 0;
  const Cell low = (place + 1).cast<int>() - 1;
  const Eigen::Array3f t = (place - low.cast<double>()).cast<float>();
  const bool inner = (low >= 0).all() && (low < lattice.size - 1).all();
  const auto mix = [](float a, float b, float share) { return a + share * (b - a); };
  const auto along_z = [&](int x, int y) {
    const Cell cell = low + Cell(x, y, 0);
    if (!inner) return mix((*this)[cell], (*this)[cell + Cell(0, 0, 1)], t.z());
    const float* pair = &values[lattice.index(cell)];
    return mix(pair[0], pair[1], t.z());
  };
  return mix(mix(along_z(0, 0), along_z(0, 1), t.y()), mix(along_z(1, 0), along_z(1, 1), t.y()),
             t.x());
}

Box Voxels::bounds(float level) const {
  Box box;
  lattice.for_each([&](const Cell& cell, Index at) {
    if (values[at] > level) box.extend(lattice.centre(cell));
  });
  if (box.isEmpty()) return box;
  return {box.min().array() - lattice.step / 2, box.max().array() + lattice.step / 2};
}

Voxels tabulate(const Lattice& lattice, const std::function<float(const Point&)>& function) {
  Voxels result{lattice, Eigen::ArrayXf(lattice.count())};
  parallel_for(lattice.size.x() * lattice.size.y(), 64, [&](int line) {
    for (Cell cell(line / lattice.size.y(), line % lattice.size.y(), 0);
         cell.z() < lattice.size.z(); ++cell.z()) {
      result.values[lattice.index(cell)] = function(lattice.centre(cell));
    }
  });
  return result;
}

Voxels resample(const Voxels& voxels, const Eigen::Affine3d& placement, const Lattice& lattice) {
  const Eigen::Affine3d back = placement.inverse();
  const double step = lattice.step * back.linear().col(0).norm();
  const double ratio = step / voxels.lattice.step;
  if (back.linear().isDiagonal() && (back.linear().diagonal().array() > 0).all()) {
    const Lattice there{lattice.size, back * lattice.origin, step};
    if (there == voxels.lattice) return {lattice, voxels.values};
    if (ratio > 1.1) {
      return {lattice,
              geometry::Separable(voxels.lattice, there, 0.45 * ratio).apply(voxels.values)};
    }
  } else if (ratio > 1.1) {
    const Lattice between = Lattice::around(voxels.lattice.bounds(), step, 1);
    return resample(resample(voxels, Eigen::Affine3d::Identity(), between), placement, lattice);
  }
  return tabulate(lattice, [&](const Point& point) { return voxels.at(back * point); });
}

Voxels blurred(const Voxels& voxels, double sigma) {
  return {voxels.lattice,
          geometry::Separable(voxels.lattice, voxels.lattice, sigma).apply(voxels.values)};
}

Eigen::ArrayXf slope(const Voxels& voxels, int axis) {
  const Index stride = voxels.lattice.index(Eigen::Vector3i::Unit(axis));
  const Index length = stride * voxels.lattice.size[axis];
  const auto values = voxels.values.reshaped(length, Eigen::AutoSize);
  Eigen::ArrayXXf result = Eigen::ArrayXXf::Zero(length, values.cols());
  result.topRows(length - stride) += values.bottomRows(length - stride) / 2;
  result.bottomRows(length - stride) -= values.topRows(length - stride) / 2;
  return result.reshaped();
}

Eigen::ArrayXi label_parts(const Voxels& voxels, float level) {
  const Lattice& lattice = voxels.lattice;
  Eigen::ArrayXi labels = Eigen::ArrayXi::Zero(lattice.count());
  int parts = 0;
  std::vector<Cell> waiting;
  const auto reach = [&](const Cell& cell) {
    if (!(voxels[cell] > level) || labels[lattice.index(cell)] != 0) return;
    labels[lattice.index(cell)] = parts;
    waiting.push_back(cell);
  };
  lattice.for_each([&](const Cell& start, Index at) {
    if (!(voxels.values[at] > level) || labels[at] != 0) return;
    ++parts;
    for (reach(start); !waiting.empty();) {
      const Cell cell = waiting.back();
      waiting.pop_back();
      for (int side = 0; side < 6; ++side)
        reach(cell + (side % 2 * 2 - 1) * Eigen::Vector3i::Unit(side / 2).array());
    }
  });
  return labels;
}

}  // namespace ot
