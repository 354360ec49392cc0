#include "ot/io/array.hpp"
#include "support/programs.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

TEST_CASE("ot sliced compares and moves clouds, whole or in part") {
  const Scratch scratch;
  const std::string a = scratch.write("a.csv", "x,y\n0,0\n1,0\n");
  const std::string b = scratch.write("b.csv", "3;4\n4;4\n");
  CHECK(report({"ot", "sliced", a, b, "--directions", "8"})["cost"].get<double>() == Approx(12.5));

  const std::string few = scratch.write("few.txt", "5\n4.9\n");
  const std::string many = scratch.write("many.txt", "0\n5\n9\n4\n");
  const auto fields = report({"ot", "sliced", few, many, "--partial", "-o", scratch / "moved.npy"});
  CHECK(fields["cost"].get<double>() == Approx(0.405));
  CHECK(io::read_array(scratch / "moved.npy").values.at(1) == Approx(4));
  check_refused({"ot", "sliced", many, few, "--partial"}, {"many.txt", "only 2 targets"});
  check_refused({"ot", "sliced", a, few}, {"few.txt", "a.csv"});

  report({"ot", "sliced-barycenter", a, b, "--weights", "1,3", "-o", scratch / "mean.csv"});
  CHECK(io::read_array(scratch / "mean.csv").values.at(1) == Approx(3));
  check_refused({"ot", "sliced-barycenter", a, b, "--weights", "1"}, {"--weights"});
}

TEST_CASE("ot gaussian takes clouds or moments") {
  const Scratch scratch;
  const std::string a = scratch.write("a.csv", "0,0\n1,0\n0,0\n");
  const std::string b = scratch.write("b.csv", "0,3\n4,0\n0,0\n");
  const auto fields = report({"ot", "gaussian", a, b, "--moments", "-o", scratch / "mean.csv"});
  CHECK(fields["cost"].get<double>() == Approx(10));
  CHECK(fields["map"]["matrix"][0][0].get<double>() == Approx(2));
  CHECK(io::read_array(scratch / "mean.csv").values.at(2) == Approx(2.25));
  CHECK(report({"ot", "gaussian", a, b})["map"].is_null());
  check_refused({"ot", "gaussian", a, scratch.write("c.csv", "0,0\n1,0\n0,-1\n"), "--moments"},
                {"c.csv", "negative"});
}

TEST_CASE("ot fluid writes masses and velocities at every step" *
          doctest::skip(OT_HAS_FLUID == 0)) {
  const Scratch scratch;
  for (const int place : {12, 24}) {
    Array grid{{3, 36}};
    for (int k = 0; k < 108; ++k)
      grid.values.push_back(std::exp(-std::pow(k % 36 - place, 2) / 18));
    io::write_array(scratch / (std::to_string(place) + ".csv"), grid);
  }
  const Arguments flow{"ot", "fluid", scratch / "12.csv",    scratch / "24.csv", "--steps",
                       "16", "-o",    scratch / "masses.npy"};
  Arguments more = flow;
  more.insert(more.end(), {"--velocity", scratch / "velocity.npy"});
  CHECK(report(more)["cost"].get<double>() == Approx(144).epsilon(0.02));
  CHECK(io::read_array(scratch / "masses.npy").shape == std::vector<std::size_t>{17, 3, 36});
  CHECK(io::read_array(scratch / "velocity.npy").values.at(2 * (8 * 108 + 18) + 1) ==
        Approx(12).epsilon(0.03));
  more.insert(more.end(), {"--max-iterations", "1"});
  CHECK(report(more, 3)["cost"].is_null());
}
