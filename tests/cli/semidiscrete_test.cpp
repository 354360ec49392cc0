#include "ot/io/array.hpp"
#include "support/programs.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

TEST_CASE("ot semidiscrete gives the known weights, and says when it stops short") {
  const Scratch scratch;
  const std::string sites = scratch.write("sites.csv", "x,y\n0.25,0.5\n0.75,0.5\n");
  const std::string masses = scratch.write("masses.txt", "1\n3\n");
  const auto fields =
      report({"ot", "semidiscrete", sites, "--mass", masses, "-o", scratch / "w.npy"});
  CHECK(fields["mass_error"] < 1e-3);
  CHECK(fields["cost"].get<double>() == Approx(1.0 / 12 + 1.0 / 192 + 3.0 / 64).epsilon(1e-3));
  const Array weights = io::read_array(scratch / "w.npy");
  CHECK(weights.values.at(0) - weights.values.at(1) == Approx(-0.25).epsilon(1e-3));

  const auto stopped = report({"ot", "semidiscrete", sites, "--mass", masses, "--max-iterations",
                               "0", "-o", scratch / "none.npy"},
                              3);
  CHECK(stopped["status"] == "iteration_limit");
  CHECK(!std::filesystem::exists(scratch / "none.npy"));
}

TEST_CASE("ot semidiscrete takes a density in either order of axes, and a polygon") {
  const Scratch scratch;
  const std::string site = scratch.write("site.csv", "0.5,0.5\n");
  const std::string corner = scratch.write("corner.csv", "0,1\n0,0\n");
  const auto centroid = [&](const Arguments& more) {
    Arguments arguments{"ot", "semidiscrete", site, "--cells", scratch / "cells.csv"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    report(arguments);
    const Array row = io::read_array(scratch / "cells.csv");
    return std::array{std::round(row.values.at(0) * 1e6) / 1e6,
                      std::round(row.values.at(1) * 1e6) / 1e6};
  };
  CHECK(centroid({"--density", corner}) == std::array{0.25, 0.75});
  CHECK(centroid({"--density", corner, "--xy"}) == std::array{0.75, 0.25});
  CHECK(centroid({"--inside", scratch.write("triangle.csv", "0,0\n0,3\n6,0\n")}) ==
        std::array{2.0, 1.0});

  const std::string solid = scratch.write("solid.csv", "0,0,0\n");
  check_refused({"ot", "semidiscrete", solid, "--density", corner}, {"corner.csv", "2 dimensions"});
  check_refused({"ot", "semidiscrete", scratch.write("line.csv", "1\n2\n")},
                {"line.csv", "2 or 3"});
  check_refused({"ot", "semidiscrete", site, "--density", corner, "-o", corner}, {"corner.csv"});
}
