#include "ot/io/array.hpp"
#include "ot/io/image.hpp"
#include "support/pictures.hpp"
#include "support/programs.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

TEST_CASE("help gives defaults and an example") {
  CHECK(run({"ot", "--help"}).out.find("exact") != std::string::npos);
  CHECK(run({"ot", "--version"}).out.starts_with("ot 0."));
  const io::ProcessResult help = run({"ot", "exact", "--help"});
  CHECK(help.status == 0);
  CHECK(help.out.find("Example") != std::string::npos);
  CHECK(help.out.find("default sqeuclidean") != std::string::npos);
  check_refused({"ot"}, {"command"});
  check_refused({"ot", "exacts"}, {"exacts"});
}

TEST_CASE("ot exact on weighted clouds") {
  const Scratch scratch;
  const std::string a = scratch.write("a.csv", "x;y\r\n0;0\r\n10;0\r\n");
  const std::string b = scratch.write("b.txt", "10 2\n0 2\n");
  const std::string masses = scratch.write("m.csv", "3,1\n");
  const auto plain = report({"ot", "exact", a, b, "--cost", "euclidean", "--threads", "1"});
  CHECK(plain["status"] == "converged");
  CHECK(plain["cost"] == 2);
  CHECK(plain["duality_gap"] < 1e-13);
  CHECK(plain["marginal_error"] == 0);
  CHECK(plain["seconds"] > 0);
  for (const char* name : {"plan.csv", "plan.NPY"}) {
    CHECK(report({"ot", "exact", a, b, "--mass-a", masses, "-o", scratch / name})["cost"] == 29);
    CHECK(io::read_array(scratch / name).values ==
          std::vector<double>{0, 0, 0.25, 0, 1, 0.5, 1, 0, 0.25});
  }
  CHECK(run({"ot", "exact", a, b}).out.find("cost: 4") != std::string::npos);
}

TEST_CASE("ot exact on pictures and matrices") {
  const Scratch scratch;
  io::write_image(scratch / "a.png", disc_picture(0.3, 0.5));
  io::write_image(scratch / "b.png", disc_picture(0.6, 0.7));
  const auto grids =
      report({"ot", "exact", scratch / "a.png", scratch / "b.png", "--grid", "--invert"});
  CHECK(grids["cost"].get<double>() == Approx(60 * 60 + 40 * 40).epsilon(1e-12));
  CHECK(report({"ot", "exact", "--matrix", scratch.write("c.csv", "2,1\n1,1\n")})["cost"] == 1);
}

TEST_CASE("no answer means exit code 3 and no file") {
  const Scratch scratch;
  const std::string plan = scratch / "plan.csv";
  const auto infeasible =
      report({"ot", "exact", "--matrix", scratch.write("c.csv", "1,inf\n1,1e32\n"), "-o", plan}, 3);
  CHECK(infeasible["status"] == "infeasible");
  CHECK(infeasible["cost"].is_null());
  const std::string costs = scratch.write("d.csv", "2,1\n1,1\n");
  CHECK(report({"ot", "exact", "--matrix", costs, "--max-iterations", "1", "-o", plan},
               3)["status"] == "iteration_limit");
  CHECK(!std::filesystem::exists(plan));
}

TEST_CASE("bad input is one line that names the file and the cause") {
  const Scratch scratch;
  const std::string good = scratch.write("good.csv", "0,0\n1,1\n");
  const std::string nan = scratch.write("nan.csv", "0,0\n1,nan\n");
  const auto with_masses = [&](std::string_view text) {
    return Arguments{"ot", "exact", good, good, "--mass-b", scratch.write("masses.csv", text)};
  };
  check_refused({"ot", "exact", good, scratch / "gone.csv"}, {"gone.csv"});
  check_refused({"ot", "exact", good, nan}, {"nan.csv", "index 1", "not a number"});
  check_refused({"ot", "exact", good, nan, "--grid"}, {"nan.csv", "cell (1, 1)"});
  check_refused({"ot", "exact", "--matrix", nan}, {"nan.csv", "not a number"});
  check_refused({"ot", "exact", good, scratch.write("wide.csv", "0,0,0\n")},
                {"wide.csv", "coordinates"});
  check_refused(with_masses("1\n-1\n"), {"masses.csv", "negative"});
  check_refused(with_masses("0\n0\n"), {"masses.csv", "zero"});
  check_refused(with_masses("1\n1\n1\n"), {"masses.csv", "3 masses for 2 points"});
  check_refused({"ot", "exact", good}, {"two files"});
  check_refused({"ot", "exact", good, good, "-o", scratch / "plan.png"}, {"plan.png", ".npy"});
  check_refused({"ot", "exact", good, good, "-o", good}, {"would replace"});
  CHECK(read_bytes(good) == "0,0\n1,1\n");
}
