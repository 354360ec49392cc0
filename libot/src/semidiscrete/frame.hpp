#pragma once

// Between a caller's sites and weights, and a `Diagram`.

#include "ot/semidiscrete/power_diagram.hpp"
#include "semidiscrete/diagram.hpp"

namespace ot::semidiscrete {

double median(Vector values);

/// Moving and scaling the sites, like the domain, changes the weights of a diagram and not its
/// cells. So sites are centred and scaled too, which keeps the precision of distant ones.
class Frame {
 public:
  /// Throws InputError unless the sites suit the region.
  Frame(const Region& region, const MatrixView& sites);

  [[nodiscard]] Point place(Index site) const;
  /// Heights and weights are both free up to a constant, and these two are each other's inverse.
  [[nodiscard]] double height(Index site, double weight) const;
  [[nodiscard]] double weight(Index site, double height) const;

  /// Throws InputError unless there is a finite weight for each site.
  void check(const Vector& weights) const;

  /// In `kd_order`, with the number of each site among the caller's. Its cells are not computed.
  [[nodiscard]] std::pair<Diagram, std::vector<int>> diagram(std::vector<int> numbers,
                                                             const Vector& weights) const;
  /// Of all the sites.
  [[nodiscard]] std::pair<Diagram, std::vector<int>> diagram(const Vector& weights) const;

  /// Sites that are not in `numbers` get empty cells.
  [[nodiscard]] PowerDiagram cells(const Diagram& diagram, const std::vector<int>& numbers) const;

  /// Of a cell that has its mass, centroid and covariance.
  [[nodiscard]] double cost(const PowerDiagram& cells, Index site) const;

 private:
  [[nodiscard]] double base_weight(Index site) const;

  const Region& region_;
  MatrixView sites_;
  Point centre_ = Point::Zero();
  double scale_ = 1;
};

}  // namespace ot::semidiscrete
