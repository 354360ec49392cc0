#include "ot/dictionary/dictionary.hpp"

#include <doctest/doctest.h>
#include <oneapi/tbb/global_control.h>

#include "entropic/back_end.hpp"
#include "ot/dictionary/linear.hpp"
#include "support/errors.hpp"
#include "support/random.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

namespace {

constexpr int bins = 100;
const GridSupport line{{bins}, 1, device()};

Vector bump(double place, double width = 4) {
  const Vector values =
      (-((Vector::LinSpaced(bins, 0, bins - 1).array() - place) / width).square() / 2).exp();
  return values / values.sum();
}

/// From 20 to 80.
Matrix bumps() {
  Matrix all(9, bins);
  for (int k = 0; k < 9; ++k) all.row(k) = bump(20 + 7.5 * k);
  return all;
}

double mean_of(const Vector& masses) {
  return masses.dot(Vector::LinSpaced(bins, 0, bins - 1));
}

double psnr_of(const Matrix& inputs, const LinearModel& model) {
  return psnr(inputs, model.weights * model.atoms);
}

}  // namespace

TEST_CASE("translated bumps give two atoms at the ends, with every loss, where linear models fail" *
          doctest::test_suite("long")) {
  const Matrix inputs = bumps();
  for (const Loss loss : {Loss::l2, Loss::l1, Loss::kl, Loss::wasserstein}) {
    CAPTURE(loss);
    DictionaryLearner learner(line, inputs, {.atoms = 2, .loss = loss});
    REQUIRE(learner.run() == Status::converged);
    const auto [low, high] = std::minmax(
        {mean_of(learner.dictionary().atoms.row(0)), mean_of(learner.dictionary().atoms.row(1))});
    CHECK(std::abs(low - 19) < 2);
    CHECK(std::abs(high - 81) < 2);
    CHECK(psnr(inputs, learner.reconstructions()) > 35);
    CHECK(learner.losses().back() < 0.1 * learner.losses().front());
  }
  for (const auto fit : {pca, nmf, k_svd}) CHECK(psnr_of(inputs, fit(inputs, 2)) < 15);
}

TEST_CASE("atoms that start wide and in the middle move out, the same at any thread count" *
          doctest::test_suite("long")) {
  // The squared loss cannot see a bump that no reconstruction reaches.
  DictionaryOptions options{.atoms = 2, .loss = Loss::kl, .start = {Matrix(2, bins)}};
  options.start.atoms << bump(40, 15).transpose(), bump(60, 15).transpose();
  DictionaryLearner learner(line, bumps(), options);
  REQUIRE(learner.run() == Status::converged);
  CHECK(mean_of(learner.dictionary().atoms.row(0)) < 22);
  CHECK(mean_of(learner.dictionary().atoms.row(1)) > 78);
  CHECK(psnr(bumps(), learner.reconstructions()) > 30);

  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 1);
  DictionaryLearner alone(line, bumps(), options);
  CHECK(alone.run() == Status::converged);
  CHECK(alone.dictionary().atoms == learner.dictionary().atoms);
}

TEST_CASE("new data is coded on fixed atoms, on a grid and with a matrix of costs") {
  const Matrix costs =
      Matrix::NullaryExpr(bins, bins, [](Index i, Index j) { return (i - j) * (i - j); });
  DictionaryOptions options{.start = {Matrix(2, bins)}, .learns_atoms = false};
  options.start.atoms << bump(20).transpose(), bump(80).transpose();
  for (const Support& support : {Support(line), Support(MatrixSupport{costs, 2})}) {
    DictionaryLearner coder(support, bump(62).transpose(), options);
    REQUIRE(coder.run() == Status::converged);
    CHECK(std::abs(coder.dictionary().weights(0, 1) - 0.7) < 0.002);
    CHECK(coder.dictionary().atoms.isApprox(options.start.atoms, 1e-14));
  }
}

TEST_CASE("unbalanced gradients agree with finite differences") {
  Random random(1);
  const GridSupport support{{6, 7}, 1, device()};
  const std::vector<Vector> atoms{uniform(random, 42, 1).normalized().cwiseAbs2(),
                                  uniform(random, 42, 1).normalized().cwiseAbs2(),
                                  uniform(random, 42, 1).normalized().cwiseAbs2()};
  const Vector weights{{0.2, 0.5, 0.3}};
  const Vector pull = uniform(random, 42, 1);
  for (const double rho : {0.5, 20.0}) {
    const BarycenterOptions options{.tolerance = 1e-12, .rho = rho};
    BarycenterSolver solver(support, atoms);
    REQUIRE(solver.solve(weights, options).status == Status::converged);
    const BarycenterGradient gradient = solver.gradient(pull, options);
    const Vector way{{1, -2, 1}};
    const Vector change = atoms[1] - atoms[0];
    const auto value = [&](double by_weights, double by_atom) {
      return pull.dot(barycenter(support, {atoms[0] + by_atom * change, atoms[1], atoms[2]},
                                 weights + by_weights * way, options)
                          .masses);
    };
    CHECK((value(1e-5, 0) - value(-1e-5, 0)) / 2e-5 / gradient.weights.dot(way) ==
          Approx(1).epsilon(1e-4));
    CHECK((value(0, 1e-6) - value(0, -1e-6)) / 2e-6 / gradient.histograms[0].dot(change) ==
          Approx(1).epsilon(1e-3));
  }
}

TEST_CASE(
    "unbalanced atoms explain bumps that also trade mass, where balanced ones leave some between" *
    doctest::test_suite("long")) {
  Matrix inputs(5, bins);
  for (int k = 0; k < 5; ++k)
    inputs.row(k) = (0.3 + 0.1 * k) * bump(15 + 2 * k) + (0.7 - 0.1 * k) * bump(85 - 2 * k);
  const auto learned = [&](double rho) {
    DictionaryLearner learner(line, inputs, {.atoms = 2, .rho = rho});
    REQUIRE(learner.run() == Status::converged);
    return psnr(inputs, learner.reconstructions());
  };
  CHECK(learned(200) > learned(HUGE_VAL) + 5);
}

TEST_CASE("learning stops at a limit or a cancel, and goes on; bad input is named" *
          doctest::test_suite("long")) {
  CHECK(DictionaryLearner(line, bumps(), {.atoms = 2, .max_steps = 2}).run() ==
        Status::iteration_limit);
  DictionaryLearner learner(line, bumps(), {.atoms = 2});
  const std::stop_source stop;
  CHECK(learner.run({stop.get_token()}, [&] { stop.request_stop(); }) == Status::cancelled);
  CHECK(learner.losses().size() == 1);
  CHECK(learner.run() == Status::converged);
  CHECK(learner.losses().back() < 0.01 * learner.losses().front());

  CHECK_INPUT_ERROR(DictionaryLearner(line, -bumps()), "input 0");
  CHECK_INPUT_ERROR(DictionaryLearner(line, Matrix::Ones(2, 7)), "100");
  CHECK_INPUT_ERROR(DictionaryLearner(line, bumps(), {.learns_atoms = false}), "coding");
}

TEST_CASE("the linear models give back data of their own kind") {
  Random random(2);
  const Matrix basis = (uniform(random, 3, 60).array() - 0.5).max(0);
  Matrix weights = uniform(random, 40, 3);
  CHECK(psnr_of(weights * basis, pca(weights * basis, 4)) > 200);
  CHECK(psnr_of(weights * basis.leftCols(20), pca(weights * basis.leftCols(20), 4)) > 200);
  const LinearModel positive = nmf(weights * basis, 3);
  CHECK(psnr_of(weights * basis, positive) > 60);
  CHECK(std::min(positive.atoms.minCoeff(), positive.weights.minCoeff()) >= 0);
  Matrix single = weights.leftCols(2);
  for (int i = 0; i < 40; ++i) single(i, i % 2) = 0;
  CHECK(psnr_of(single * basis.topRows(2), k_svd(single * basis.topRows(2), 2)) > 200);
  const LinearModel sparse = k_svd(weights * basis, 3);
  CHECK((sparse.weights.array() != 0).rowwise().count().maxCoeff() == 2);
}
