#include "brdf/quadrature.hpp"

#include <oneapi/tbb/parallel_for.h>

namespace ot::demo {

Quadrature quadrature_of(const MaterialTable& table, int most_nodes) {
  const MaterialGrid& grid = table.grid();
  const std::vector<Direction>& halves = grid.half_vectors();
  const int area = static_cast<int>(halves.size());
  const int slices = static_cast<int>(grid.slices().size());
  const int turns = table.symmetry() == Symmetry::half_turn ? 2 : 1;
  const auto for_light = [&](int s, const auto& visit) {
    const MaterialGrid::Slice& slice = grid.slices()[s];
    const Eigen::Array4f* texels = &table.texels()[static_cast<std::size_t>(s) * area];
    for (Index k = 0; k < std::ssize(slice.cells); ++k)
      visit(slice.cells[k],
            Eigen::Array4f(texels[slice.cells[k]] * (slice.solid_angles[k] / slice.to_stored[k])));
  };

  // Slices count by how much of a sphere is seen at their angle.
  Eigen::ArrayXd light = Eigen::ArrayXd::Zero(area);
  for (int s = 0; s < slices; ++s) {
    const double say = 0.05 + grid.slices()[s].in.z();
    for_light(s, [&](int cell, const Eigen::Array4f& some) {
      light[cell] += say * (some.head<3>().sum() + 1e-9 * some[3]);
    });
  }
  if (turns == 2) light += light.reverse().eval();
  Matrix places(area, 2);
  Eigen::ArrayXd roots(area);
  for (int cell = 0; cell < area; ++cell) {
    places.row(cell) = halves[cell].head<2>() * 2 / (1 + halves[cell].z());
    roots[cell] = std::sqrt(light[cell] * std::pow(places.row(cell).norm(), 4.0 / 3));
  }
  const Vector importance = roots / roots.sum() + light / light.sum();

  Quadrature result{.azimuths = turns * grid.size().azimuths};
  std::vector<int> owners(area, 0);
  for (const std::vector<int>& cells : split_evenly(places, importance, most_nodes)) {
    Direction sum = Direction::Zero();
    double total = 0;
    for (const int cell : cells) {
      owners[cell] = static_cast<int>(result.nodes.size());
      sum += light[cell] * halves[cell];
      total += light[cell];
    }
    const double spread = std::sqrt(std::max(2 - 2 * sum.norm() / total, 0.0));
    sum.normalize();
    result.nodes.emplace_back(sum.x(), sum.y(), sum.z(), 2.8 * spread);
  }
  const std::size_t count = result.nodes.size();
  result.weights.assign(count * slices * turns, glm::vec4(0));
  tbb::parallel_for(0, slices * turns, [&](int s) {
    for_light(s % slices, [&](int cell, const Eigen::Array4f& some) {
      result.weights[s * count + owners[s < slices ? cell : area - 1 - cell]] +=
          glm::vec4(some[0], some[1], some[2], 0);
    });
  });
  return result;
}

}  // namespace ot::demo
