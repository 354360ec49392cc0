#include "ot/graphics/material_inference.hpp"
#include "ot/graphics/material_interpolation.hpp"
#include "support/errors.hpp"
#include "support/materials.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

namespace {

double brdf(const Material& material, const Direction& in, const Direction& out) {
  return material.reflect(in, out)[0] / out.z();
}

}  // namespace

TEST_CASE("the analytic models are reciprocal, and white ones lose little light") {
  const Direction a = direction_at(0.5, 0.3);
  const Direction b = direction_at(0.7, 3.3);
  for (const auto& material :
       {brushed(20), ggx(0.05, 0.1, 1, Colour::Zero()), matte(Colour::Ones())}) {
    CHECK(brdf(*material, a, b) == Approx(brdf(*material, b, a)));
    const double albedo = albedo_of(*material, Direction::UnitZ())[0];
    CHECK(albedo < 1.001);
    CHECK(albedo > (material->model == AnalyticMaterial::Model::ashikhmin_shirley ? 0.8 : 0.98));
  }
  const Direction up = Direction::UnitZ();
  CHECK(brdf(*brushed(0), up, up) == Approx(std::sqrt(11 * 1001) / (8 * std::numbers::pi)));
  CHECK(brdf(*ggx(0.1, 0.2, 1, Colour::Zero()), up, up) ==
        Approx(1 / (4 * std::numbers::pi * 0.02)));
}

TEST_CASE("between its slices a table keeps one sharp highlight") {
  for (const auto& material : {ggx(0.01, 0.01, 0.5, {0.1, 0.2, 0.3}), brushed(30)}) {
    const MaterialTable table(
        std::make_shared<MaterialGrid>(MaterialGrid::size_for(material->symmetry(), false)),
        *material);
    for (const double theta : {4, 31, 58})
      CHECK(material_error(table, *material, direction_at(theta * degree, theta)) < 0.03);
    CHECK(table.albedo(0)[2] == Approx(albedo_of(*material, Direction::UnitZ())[2]).epsilon(0.003));
  }
}

TEST_CASE("a brushed metal turned from 0 to 45 degrees has one highlight at 22.5") {
  const auto from = brushed(0);
  const auto to = brushed(45);
  const MaterialPointer middle = MaterialInterpolation(from, to).material(0.5);
  const Direction up = Direction::UnitZ();
  for (const double half_angle : {8, 15, 22}) {
    std::vector<double> ring(360);
    for (int k = 0; k < 360; ++k)
      ring[k] = brdf(*middle, up, direction_at(2 * half_angle * degree, (k / 2.0 - 70) * degree));
    const auto peak = std::ranges::max_element(ring);
    CHECK(std::abs(static_cast<double>(peak - ring.begin()) / 2 - 70 - 22.5) <= 2);
    CHECK(std::ranges::is_partitioned(ring.begin(), peak,
                                      [&](double value) { return value < *peak / 4; }));
    CHECK(std::ranges::is_partitioned(peak, ring.end(),
                                      [&](double value) { return value > *peak / 4; }));
  }
  for (const auto& [theta, most] : {std::pair(0.0, 1.0 / 3), {70.0, 0.6}}) {
    const Direction in = direction_at(theta * degree, 0.2);
    const auto blend = [&](const Direction& out) -> Colour {
      return (from->reflect(in, out) + to->reflect(in, out)) / 2;
    };
    CHECK(material_error(*middle, *brushed(22.5), in) <=
          most * slice_error(blend, *brushed(22.5), in));
  }
}

TEST_CASE(
    "from gloss to matte, the ends come back, the albedo is their blend and the highlight widens") {
  const std::array<MaterialPointer, 2> ends{ggx(0.02, 0.02, 0.9, Colour::Zero()),
                                            matte({0.9, 0.9, 0.2})};
  for (const int bands : {1, 3}) {
    const MaterialInterpolation pair(ends[0], ends[1], {.bands = bands, .particles = 500});
    for (const bool symmetric : {false, true}) {
      const MaterialPointer between = pair.material(0.3, symmetric);
      for (const double theta : {2, 41, 77}) {
        const Direction in = direction_at(theta * degree, 1);
        const Colour blend = 0.7 * albedo_of(*ends[0], in) + 0.3 * albedo_of(*ends[1], in);
        CHECK((albedo_of(*between, in) / blend - 1).abs().maxCoeff() < 0.02);
        const Direction out = direction_at(0.6, 4);
        if (symmetric)
          CHECK(brdf(*between, in, out) == Approx(brdf(*between, out, in)).epsilon(1e-9));
      }
    }
    const Direction in = direction_at(0.6, 2);
    for (const int end : {0, 1}) {
      CHECK(material_error(pair.table(end), *ends[end], in) < 0.05);
      CHECK(material_error(*pair.material(end), *ends[end], in) < 1e-6);
    }
    const Direction up = Direction::UnitZ();
    if (bands == 1) CHECK(brdf(pair.table(0.3), up, up) < 0.1 * brdf(*ends[0], up, up));
    for (const double t : {-0.5, 1.5}) {
      const Colour albedo = pair.table(t).albedo(3);
      CHECK((albedo <= 1.001).all());
      CHECK(albedo[0] > 0.8);
    }
  }
}

TEST_CASE("black and equal materials interpolate") {
  const auto grey = matte(Colour::Constant(0.6));
  const Direction in = direction_at(0.6, 2);
  const MaterialOptions quick{.coarse = true};
  CHECK(material_error(*MaterialInterpolation(grey, grey, quick).material(0.5), *grey, in) < 1e-3);
  CHECK(albedo_of(*MaterialInterpolation(matte(Colour::Zero()), grey, quick).material(0.5),
                  in)[1] == Approx(0.3).epsilon(0.002));
}

TEST_CASE(
    "a known barycenter's weights come back from a tenth of its samples, and the rest are not "
    "read") {
  const Vector weights{{0.15, 0.5, 0.35, 0}};
  for (const bool isotropic : {true, false}) {
    const DirectionBins bins = isotropic ? DirectionBins{} : DirectionBins{4, 24};
    const auto second = isotropic ? ggx(0.5, 0.5, 0.9, Colour::Zero()) : brushed(30);
    const std::vector<BinnedMaterial> database{
        BinnedMaterial(*ggx(0.08, 0.08, 0.9, Colour::Zero()), bins), BinnedMaterial(*second, bins),
        BinnedMaterial(*ggx(0.15, 0.15, 0.1, {0.6, 0.1, 0.1}), bins),
        BinnedMaterial(*matte({0.2, 0.4, 0.8}), bins)};
    const BinnedMaterial truth =
        infer_material(database, database[1], remove_samples(bins, 0, 0), {.weights = weights})
            .material;
    const Measured measured = remove_samples(bins, 0.9, 7);
    CHECK(measured.cast<double>().mean() == Approx(0.1).epsilon(0.01));
    BinnedMaterial sparse = truth;
    for (Matrix& channel : sparse.light) channel = measured.select(channel, NAN);
    const Inference found = infer_material(database, sparse, measured);
    REQUIRE(found.status == Status::converged);
    CHECK((found.weights - weights).cwiseAbs().maxCoeff() < 0.05);
    CHECK(psnr(found.material, truth) > 45);
    CHECK(psnr(infer_material(database, sparse, measured, {.linear = true}).material, truth) < 35);
    CHECK_INPUT_ERROR(infer_material(database, sparse, remove_samples(bins, 0.5, 7)), "not finite");
  }
}
