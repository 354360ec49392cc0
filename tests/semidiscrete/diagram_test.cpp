#include <doctest/doctest.h>
#include <oneapi/tbb/global_control.h>

#include "layouts.hpp"
#include "ot/semidiscrete/power_diagram.hpp"
#include "support/errors.hpp"
#include "support/meshes.hpp"

using namespace ot;
using namespace ot::test;

namespace {

Matrix facet_table(const PowerDiagram& diagram) {
  Matrix table = Matrix::Zero(diagram.masses.size(), diagram.masses.size());
  for (const auto& [first, second, mass] : diagram.facets)
    table(second, first) = table(first, second) += mass;
  return table;
}

void check_same(const PowerDiagram& a, const PowerDiagram& b) {
  CHECK((a.masses - b.masses).norm() < 1e-12);
  CHECK((a.masses.asDiagonal() * (a.centroids - b.centroids)).norm() < 1e-12);
  CHECK((a.masses.asDiagonal() * (a.covariances - b.covariances)).norm() < 1e-12);
  CHECK((facet_table(a) - facet_table(b)).norm() < 1e-10);
  CHECK(a.cost == doctest::Approx(b.cost).epsilon(1e-11));
}

}  // namespace

TEST_CASE("the corners and the centre of a cube have their known volumes at any thread count") {
  Matrix sites(9, 3);
  sites << lattice_sites(2, 3), 0.5, 0.5, 0.5;
  for (const int threads : {1, 2, 8}) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    const Vector masses = power_diagram(Domain::unit(3), sites).masses;
    CHECK((masses.head(8).array() - 119.0 / 1024).abs().maxCoeff() < 1e-15);
    CHECK(std::abs(masses[8] - 9.0 / 128) < 1e-15);
  }
}

TEST_CASE("a lattice's cells are cubes, in any units") {
  for (const int d : {2, 3}) {
    const Matrix sites = 50 * lattice_sites(5, d).array() + 1000;
    const Domain box = Domain::box(Vector::Constant(d, 1000), Vector::Constant(d, 1050));
    const PowerDiagram diagram = power_diagram(box, sites);
    CHECK((diagram.centroids - sites).norm() < 1e-10);
    CHECK(diagram.cost == doctest::Approx(d * 100.0 / 12).epsilon(1e-12));
    CHECK(facet_table(diagram)(0, 1) * box.volume() == doctest::Approx(std::pow(10, d - 1)));
    CHECK(facet_table(diagram)(0, 6) * box.volume() < 1e-9);
  }
}

TEST_CASE("cells hold the points that are nearest in power, counted by their density") {
  Random random(1);
  for (const int d : {2, 3}) {
    const Grid grid =
        d == 2 ? random_grid(random, {6, 10}, 0.4) : random_grid(random, {2, 3, 5}, 0.4);
    const Matrix sites = 1.4 * uniform(random, 20, d).array() - 0.2;
    const Vector weights = 0.05 * uniform(random, 20, 1);
    const Matrix points = lattice_sites(d == 2 ? 600 : 90, d);
    Vector masses = Vector::Zero(20);
    Matrix moments = Matrix::Zero(20, d);
    double cost = 0;
    for (const auto& point : points.rowwise()) {
      std::size_t cell = 0;
      for (int k = 0; k < d; ++k)
        cell = cell * grid.shape[k] + static_cast<std::size_t>(point[k] * grid.shape[k]);
      Index owner = 0;
      ((sites.rowwise() - point).rowwise().squaredNorm() - weights).minCoeff(&owner);
      masses[owner] += grid.values[cell];
      moments.row(owner) += grid.values[cell] * point;
      cost += grid.values[cell] * (point - sites.row(owner)).squaredNorm();
    }
    const PowerDiagram diagram = power_diagram(on_unit_box(grid), sites, weights);
    CHECK((diagram.masses - masses / masses.sum()).norm() < 3e-4);
    CHECK((diagram.masses.asDiagonal() * diagram.centroids - moments / masses.sum()).norm() < 3e-4);
    CHECK(diagram.cost == doctest::Approx(cost / masses.sum()).epsilon(1e-4));
  }
}

TEST_CASE("a box, a grid, a polygon and a mesh of one shape agree, on every layout") {
  Random random(2);
  const Matrix ell{{0, 0}, {1, 0}, {1, 0.5}, {0.5, 0.5}, {0.5, 1}, {0, 1}};
  const Matrix square{{0, 0}, {0, 1}, {1, 1}, {1, 0}};
  const Mesh steps = joined(box_mesh({0, 0, 0}, {1, 0.5, 1}), box_mesh({0, 0.5, 0}, {0.5, 1, 0.5}));
  const std::vector<std::pair<Domain, Domain>> pairs{
      {Domain::unit(2), on_unit_box({{3, 7}, std::vector(21, 2.0)})},
      {Domain::unit(2), Domain::polygon({square})},
      {on_unit_box({{2, 2}, {1, 1, 1, 0}}), Domain::polygon({ell})},
      {on_unit_box({{3, 3}, {1, 1, 1, 1, 0, 1, 1, 1, 1}}),
       Domain::polygon({square, (square.array() + 1) / 3})},
      {Domain::unit(3), on_unit_box({{3, 4, 5}, std::vector(60, 2.0)})},
      {Domain::unit(3), Domain::mesh(box_mesh({0, 0, 0}, {1, 1, 1}))},
      {on_unit_box({{2, 2, 2}, {1, 1, 1, 0, 1, 1, 0, 0}}), Domain::mesh(steps)}};
  for (const auto& [one, other] : pairs) {
    for (const auto& layout : layouts(random, one.dimension())) {
      INFO(layout.first, " in ", one.dimension(), " dimensions, volume ", other.volume());
      PowerDiagram a = power_diagram(one, layout.second);
      PowerDiagram b = power_diagram(other, layout.second);
      CHECK(a.masses.sum() == doctest::Approx(1).epsilon(1e-12));
      // A facet that lies in the outline has the density of either side.
      if (layout.first == "lattice") a.facets = b.facets = {};
      check_same(a, b);
    }
  }
}

TEST_CASE("facets give the derivatives of the masses") {
  Random random(3);
  for (const Domain& domain :
       {on_unit_box(random_grid(random, {9, 7}, 0.3)), Domain::polygon({arc(0, 0.3, 1.9, 40)}),
        on_unit_box(random_grid(random, {4, 5, 6}, 0.3)), Domain::mesh(torus_mesh(0.5, 8))}) {
    const Matrix sites = uniform(random, 40, domain.dimension());
    const Vector way = uniform(random, 40, 1);
    Vector slopes = Vector::Zero(40);
    for (const auto& [i, j, mass] : power_diagram(domain, sites).facets) {
      const double flow = mass / (2 * (sites.row(i) - sites.row(j)).norm()) * (way[i] - way[j]);
      slopes[i] += flow;
      slopes[j] -= flow;
    }
    const Vector change = power_diagram(domain, sites, 1e-8 * way).masses -
                          power_diagram(domain, sites, -1e-8 * way).masses;
    CHECK((change / 2e-8 - slopes).norm() < 1e-5 * slopes.norm());
  }
}

TEST_CASE("a mesh has its volume whichever way it faces, and cells to draw tile the box") {
  Mesh torus = torus_mesh(0.4, 10);
  const double volume = volume_of(torus);
  for (Mesh::Triangle& corners : torus.triangles) std::swap(corners[0], corners[1]);
  CHECK(Domain::mesh(torus).volume() == doctest::Approx(volume).epsilon(1e-12));

  Random random(4);
  const Matrix sites = uniform(random, 50, 3);
  const Vector masses = power_diagram(Domain::unit(3), sites).masses;
  const std::vector<Polytope> cells = power_cells(Domain::unit(3), sites);
  for (int i = 0; i < 50; ++i) {
    Mesh mesh{cells[i].vertices};
    for (const std::vector<int>& face : cells[i].faces) {
      for (std::size_t k = 2; k < face.size(); ++k)
        mesh.triangles.push_back({face[0], face[k - 1], face[k]});
    }
    CHECK(volume_of(mesh) == doctest::Approx(masses[i]).epsilon(1e-12));
  }
}

TEST_CASE("bad domains and sites are named") {
  Mesh open = box_mesh({0, 0, 0}, {1, 1, 1});
  open.triangles.pop_back();
  CHECK_INPUT_ERROR(Domain::mesh(open), "not closed");
  CHECK_INPUT_ERROR(Domain::mesh({}), "flat");
  CHECK_INPUT_ERROR(Domain::polygon({Matrix{{0, 0}, {2, 2}, {2, 0}, {0, 1}}}), "crosses itself");
  CHECK_INPUT_ERROR(Domain::unit(4), "2 or 3");
  CHECK_INPUT_ERROR(Domain::polygon({Matrix{{0, 0}, {1, 1}, {2, 2}}}), "no inside");
  CHECK_INPUT_ERROR(on_unit_box({{2, 2}, {0, 0, 0, 0}}), "density");
  CHECK_INPUT_ERROR(on_unit_box({{2, 2}, {0, -1, 2, 0}}), "negative");
  CHECK_INPUT_ERROR(power_diagram(Domain::unit(2), Matrix::Zero(2, 3)), "3 coordinates");
  CHECK_INPUT_ERROR(power_diagram(Domain::unit(2), Matrix{{0, NAN}}), "sites");
  CHECK_INPUT_ERROR(power_diagram(Domain::unit(2), Matrix{{0, 0}}, Vector{{1, 2}}), "2 weights");
  CHECK_INPUT_ERROR(power_diagram(Domain::unit(2), Matrix{{0, 0}}, Vector::Constant(1, NAN)),
                    "weight 0");
}
