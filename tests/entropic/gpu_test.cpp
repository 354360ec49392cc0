// What only the GPU back end has. Without a graphics card, Mesa's software renderer runs it.

#include <doctest/doctest.h>

#include <thread>

#include "entropic/back_end.hpp"
#include "entropic/grid_ladder.hpp"
#include "entropic/pointwise.hpp"
#include "gpu/choice.hpp"
#include "ot/dictionary/dictionary.hpp"
#include "ot/gpu/device.hpp"
#include "support/random.hpp"

using namespace ot;
using namespace ot::entropic;
using namespace ot::test;

Device ot::test::device() {
  return gpu_always();
}

namespace {

Card* card() {
  return device().claim({{1}});
}

/// Rough blobs in different places, with nothing around them.
std::vector<Vector> blobs(const Shape& shape, int count) {
  Random random(count);
  const Matrix cells =
      to_cloud({shape, std::vector<double>(checked_cells(shape, "grid"), 1)}).points;
  const Eigen::ArrayXXd places = cells.array().rowwise() / cells.colwise().maxCoeff().array();
  std::vector<Vector> all(count);
  for (Vector& masses : all) {
    const Eigen::RowVectorXd centre =
        0.2 + 0.6 * uniform(random, 1, static_cast<int>(shape.size())).array();
    masses = (0.06 - (places.matrix().rowwise() - centre).rowwise().squaredNorm().array()).max(0) *
             uniform(random, cells.rows(), 1).array();
  }
  return all;
}

}  // namespace

TEST_CASE("both back ends give one barycenter") {
  // The first has two levels on the card, and the last more atoms than a shader has bindings.
  for (const auto& [shape, blur, count] : {std::tuple{Shape{256, 256}, 6.0, 2},
                                           {Shape{150, 60}, 2.0, 3},
                                           {Shape{18, 16, 21}, 1.0, 3},
                                           {Shape{12, 12}, 1.0, 40}}) {
    for (const BarycenterOptions& options : {BarycenterOptions{}, BarycenterOptions{.rho = 400}}) {
      CAPTURE(blur);
      CAPTURE(options.rho);
      const std::vector<Vector> inputs = blobs(shape, count);
      const Device gpu = device();
      const Barycenter there = barycenter(GridSupport{shape, blur, gpu}, inputs, {}, options);
      const Barycenter here = barycenter(GridSupport{shape, blur}, inputs, {}, options);
      REQUIRE(there.status == Status::converged);
      CHECK(gpu.gpu_solves() == 1);
      CHECK((there.masses - here.masses).lpNorm<1>() < 1e-3);
    }
  }
}

TEST_CASE("coordinates and dictionaries agree on both back ends") {
  const Shape shape{12, 11};
  const GridSupport gpu{shape, 1, device()};
  const GridSupport cpu{shape, 1};
  const std::vector<Vector> inputs = blobs(shape, 3);
  const Vector weights{{0.5, 0.2, 0.3}};
  for (const auto& [loss, debiased] :
       {std::pair{Loss::l2, true}, {Loss::kl, false}, {Loss::wasserstein, false}}) {
    CAPTURE(static_cast<int>(loss));
    const Vector target = barycenter(cpu, inputs, weights, {.debiased = debiased}).masses;
    const Coordinates found =
        coordinates(gpu, inputs, target, {.loss = loss, .debiased = debiased});
    REQUIRE(found.status == Status::converged);
    CHECK((found.weights - weights).lpNorm<Eigen::Infinity>() < 0.01);
  }
  Matrix rows(3, inputs[0].size());
  for (int k = 0; k < 3; ++k) rows.row(k) = inputs[k];
  DictionaryLearner there(gpu, rows, {.atoms = 2, .max_steps = 3});
  DictionaryLearner here(cpu, rows, {.atoms = 2, .max_steps = 3});
  CHECK(there.run() == here.run());
  CHECK(there.losses().back() < there.losses().front());
  CHECK(there.losses().back() == doctest::Approx(here.losses().back()).epsilon(1e-3).scale(0));
}

TEST_CASE("pointwise steps are exact to rounding, also when they take several dispatches") {
  for (const Index size : {1, 257, 2'300'001}) {
    CAPTURE(size);
    const Field values = Field::LinSpaced(size, -690, 690);
    const Buffer x(values, card());
    Buffer powers;
    Buffer logs;
    powers.resize_like(x);
    logs.resize_like(x);
    const Totals totals = for_cells(x, [&](auto& cells) {
      cells(powers) = cells.exp(cells(x));
      cells(logs) = cells.log(cells(powers));
      cells.gather(2, cells(x) * cells(x));
      cells.bound(cells(x));
    });
    CHECK((powers.read() / values.exp() - 1).abs().maxCoeff() < 1e-15);
    CHECK(((logs.read() - values).abs() / values.abs().max(1)).maxCoeff() < 1e-15);
    CHECK(totals.sums[2] == doctest::Approx(values.square().sum()).epsilon(1e-12));
    CHECK(totals.low == values.minCoeff());
    CHECK(totals.high == values.maxCoeff());
  }
  Buffer zero = logs_on(card(), Field::Zero(1));
  CHECK(zero.read()[0] == log_zero);
  assign(zero, zero, [&](auto& cells) { return cells.exp(cells(zero)); });
  CHECK(zero.read()[0] == 0);
}

TEST_CASE(
    "the longest side is right where mass splits from end to end, and a longer one is refused") {
  const std::size_t side = gpu::GlCard::max_side;
  const Field in = Field::LinSpaced(side, -0.5 * side, 0.5 * side).square();
  Buffer there;
  Buffer here;
  GridLadder({side}, {side}, 2, card())
      .kernel(0, Precision::full)
      ->to_sources(Buffer(in, card()), there);
  GridLadder({side}, {side}, 2).kernel(0, Precision::full)->to_sources(Buffer(in), here);
  CHECK((there.read() - here.read()).abs().maxCoeff() < 1e-14 * in.maxCoeff());
  CHECK_THROWS_WITH(static_cast<void>(device().claim({{side + 1}})),
                    doctest::Contains("past the limit of 16384"));
}

TEST_CASE("solves on several threads share the card, and one can be cancelled") {
  const Shape shape{40, 40};
  const GridSupport grid{shape, 1, device()};
  const std::vector<Vector> inputs = blobs(shape, 3);
  const Vector alone = barycenter(grid, inputs).masses;
  std::array<Barycenter, 3> results;
  std::stop_source stop;
  const Progress cancels{stop.get_token(), [&](double, std::string_view) { stop.request_stop(); }};
  {
    const std::jthread first([&] { results[0] = barycenter(grid, inputs); });
    const std::jthread second([&] { results[1] = barycenter(grid, inputs); });
    results[2] = barycenter(grid, inputs, {}, {.progress = cancels});
  }
  CHECK(results[0].masses == alone);
  CHECK(results[1].masses == alone);
  CHECK(results[2].status == Status::cancelled);
}

TEST_CASE("the automatic choice leaves out small solves, huge ones and software renderers") {
  auto& own = static_cast<gpu::GlCard&>(*card());
  const Device automatic = gpu_where_faster();
  CHECK(automatic.claim({{100, 100}, 2, 1e4}) == nullptr);
  CHECK(automatic.claim({{1024, 1024}, 2, 1}) == nullptr);
  CHECK(automatic.claim({{8000, 8000, 8000}, 2, 100}) == nullptr);
  CHECK(gpu::obstacle(own, {{512, 512}, 2, 90}).empty());
  if (own.traits().is_software()) CHECK(automatic.claim({{512, 512}, 2, 90}) == nullptr);
  CHECK(gpu::Traits{"zink (llvmpipe (LLVM 15.0.6, 256 bits))"}.is_software());
  CHECK_FALSE(gpu::Traits{"NVIDIA H100 80GB HBM3/PCIe/SSE2"}.is_software());
  CHECK(std::isnormal(gpu::advantage(own, {{200, 200}})));
}
