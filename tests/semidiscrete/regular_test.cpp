#include <doctest/doctest.h>
#include <hwy/targets.h>

#include "layouts.hpp"
#include "ot/semidiscrete/transport.hpp"

using namespace ot;
using namespace ot::test;

TEST_CASE("on every SIMD target, the search finds the cells of CGAL's regular triangulation") {
  Random random(5);
  for (const int d : {2, 3}) {
    const Domain domain = Domain::unit(d);
    auto all = layouts(random, d);
    all.emplace_back("many", uniform(random, 5000, d).array().square());
    for (const auto& layout : all) {
      const Matrix& sites = layout.second;
      for (const Vector& weights : {Vector(), Vector(0.01 * uniform(random, sites.rows(), 1)),
                                    semidiscrete_transport(domain, {sites}).weights}) {
        const PowerDiagram exact = regular_power_diagram(domain, sites, weights);
        for (const auto target : hwy::SupportedAndGeneratedTargets()) {
          INFO(layout.first, " in ", d, " dimensions on ", hwy::TargetName(target));
          hwy::SetSupportedTargetsForTest(target);
          const PowerDiagram found = power_diagram(domain, sites, weights);
          CHECK((found.masses - exact.masses).lpNorm<1>() < 1e-9);
          CHECK(found.cost == doctest::Approx(exact.cost).epsilon(1e-9));
        }
        hwy::SetSupportedTargetsForTest(0);
      }
    }
  }
}
