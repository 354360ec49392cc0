#include "ot/io/array.hpp"
#include "ot/io/image.hpp"
#include "support/pictures.hpp"
#include "support/programs.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

TEST_CASE("ot sinkhorn") {
  const Scratch scratch;
  const std::string costs = scratch.write("c.csv", "1000,1001\n1001,1000\n");
  const auto fields =
      report({"ot", "sinkhorn", "--matrix", costs, "--epsilon", "1", "-o", scratch / "plan.npy"});
  CHECK(fields["cost"].get<double>() == Approx(1000.2689414).epsilon(1e-10));
  CHECK(fields["marginal_error"] < 1e-6);
  CHECK(fields["iterations"] > 0);
  CHECK(io::read_array(scratch / "plan.npy").shape == std::vector<std::size_t>{4, 3});

  const std::string a = scratch.write("a.csv", "0,0\n1,0\n0,2\n");
  const std::string b = scratch.write("b.csv", "3,4\n4,4\n3,6\n");
  const auto moved = report(
      {"ot", "sinkhorn", a, b, "--epsilon", "0.02", "--divergence", "--map", scratch / "map.csv"});
  CHECK(moved["divergence"].get<double>() == Approx(25));
  CHECK(io::read_array(scratch / "map.csv").values[5] == Approx(6));
  CHECK(report({"ot", "sinkhorn", a, b, "--max-iterations", "0"}, 3)["status"] ==
        "iteration_limit");
  check_refused({"ot", "sinkhorn", a, b, "--map", a}, {"would replace"});

  INFO("unbalanced masses are not scaled: one point of mass 4 and one of 1 keep about √4");
  const std::string point = scratch.write("p.csv", "0\n");
  const auto loose = report({"ot", "sinkhorn", point, point, "--mass-a",
                             scratch.write("m.csv", "4\n"), "--rho", "1", "--epsilon", "1e-6"});
  CHECK(loose["mass"].get<double>() == Approx(2));
}

TEST_CASE("ot barycenter and ot coordinates undo each other") {
  const Scratch scratch;
  const std::string a = scratch / "a.png";
  const std::string b = scratch / "b.png";
  io::write_image(a, io::reduce_image(disc_picture(0.25, 0.3), 50));
  io::write_image(b, io::reduce_image(disc_picture(0.75, 0.7), 50));
  for (const char* method : {"entropic", "debiased"}) {
    const std::string between = scratch / "between.png";
    CHECK(report({"ot", "barycenter", a, b, "--invert", "--weights", "1,3", "--method", method,
                  "-o", between})["iterations"] > 0);
    CHECK(io::read_image(between).at(31, 30)[0] < 0.3);
    CHECK(io::read_image(between).at(5, 5)[0] == 1);
    const auto found = report(
        {"ot", "coordinates", between, a, b, "--invert", "--method", method, "--loss", "kl"});
    CHECK(std::abs(found["weights"][1].get<double>() - 0.75) < 0.01);
    CHECK(found["loss"] < 0.01);
  }
  check_refused({"ot", "barycenter", a, scratch.write("c.csv", "1,2\n3,4\n")},
                {"c.csv", "2x2", "50x50"});
  check_refused({"ot", "barycenter", a, b, "--weights", "1,2,3"}, {"3 weights for 2"});
  check_refused({"ot", "barycenter", a, b, "--weights", "1,-2"}, {"--weights"});
  check_refused({"ot", "coordinates", a}, {"at least one"});
}

TEST_CASE("ot barycenter on a support with a cost matrix") {
  const Scratch scratch;
  report({"ot", "barycenter", scratch.write("a.csv", "1,0,0\n"), scratch.write("b.csv", "0,0,1\n"),
          "--matrix", scratch.write("c.csv", "0,1,4\n1,0,1\n4,1,0\n"), "--epsilon", "0.05", "-o",
          scratch / "out.csv"});
  CHECK(io::read_array(scratch / "out.csv").values[1] == Approx(1));
}

TEST_CASE("--device chooses where grids are solved, and the report says where they were") {
  const Scratch scratch;
  const std::string a = scratch.write("a.csv", "1,0,0\n2,1,1\n0,1,1\n1,1,1\n");
  const std::string b = scratch.write("b.csv", "1,1,1\n0,1,4\n1,1,2\n1,1,0\n");
  CHECK(report({"ot", "barycenter", a, b})["device"] == "cpu");
  CHECK(report({"ot", "sinkhorn", a, b, "--device", "gpu"})["device"] == "cpu");  // Clouds.
  check_refused({"ot", "barycenter", a, b, "--device", "tpu"}, {"--device", "auto"});
#if OT_HAS_GPU
  for (const char* command : {"barycenter", "coordinates"})
    CHECK(report({"ot", command, a, b, a, "--device", "gpu"})["device"] == "gpu");

  const std::string large = scratch / "large.npy";
  io::write_array(large, {{600, 600}, std::vector<double>(360'000, 1)});
  for (const auto& [setting, cause] : {std::pair{"MESA_GL_VERSION_OVERRIDE=4.2", "need 4.3"},
                                       {"OT_GPU_MEMORY=10", "10.0 MB are free"},
                                       {"__EGL_VENDOR_LIBRARY_DIRS=/nowhere", "no OpenGL"}}) {
    CAPTURE(setting);
    const auto with = [&, setting = setting](const char* device) {
      return io::run(built({"ot", "barycenter", large, "--json", "--device", device, "-o",
                            scratch / "out.npy"}),
                     {.environment = {setting}});
    };
    const io::ProcessResult forced = with("gpu");
    // Only Mesa's drivers can be told to be older.
    if (std::string_view(setting).starts_with("MESA") &&
        std::filesystem::remove(scratch / "out.npy"))
      continue;
    CHECK(forced.status == 1);
    CHECK(forced.err.find(cause) != std::string::npos);
    CHECK_FALSE(std::filesystem::exists(scratch / "out.npy"));
    CHECK(nlohmann::json::parse(with("auto").out)["device"] == "cpu");
    std::filesystem::remove(scratch / "out.npy");
  }
#endif
}
