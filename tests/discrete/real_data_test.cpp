#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "ot/discrete/exact.hpp"
#include "ot/io/grid.hpp"
#include "support/files.hpp"

using namespace ot;
using namespace ot::test;

TEST_CASE("real grids have their recorded costs" * doctest::skip(no_data())) {
  std::string table = read_bytes(data("grids/exact_costs.csv"));
  std::ranges::replace(table, ',', ' ');
  std::istringstream rows(table.substr(table.find('\n')));
  std::string first;
  std::string second;
  double squared = 0;
  double euclidean = 0;
  int count = 0;
  for (; rows >> first >> second >> squared >> euclidean; ++count) {
    CAPTURE(first);
    CAPTURE(second);
    const Grid a = io::read_grid(data("grids") / first);
    const Grid b = io::read_grid(data("grids") / second);
    CHECK(std::abs(exact(a, b).cost - squared) < 1e-8);
    CHECK(std::abs(exact(a, b, Cost::euclidean).cost - euclidean) < 1e-8);
  }
  CHECK(count >= 16);
}
