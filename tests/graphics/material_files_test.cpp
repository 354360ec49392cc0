#include <fstream>
#include <sstream>

#include "ot/graphics/material_interpolation.hpp"
#include "ot/io/brdf.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/materials.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;
using std::numbers::pi;

namespace {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

using Fields = std::vector<std::tuple<std::string, std::vector<std::uint64_t>, std::vector<float>>>;

std::string tensor_file(const Fields& fields) {
  std::string header = std::string("tensor_file\0\1\0", 14) +
                       bytes_of<std::uint32_t>({static_cast<std::uint32_t>(fields.size())});
  std::string data;
  for (const auto& [name, shape, values] : fields) {
    header += bytes_of<std::uint16_t>({static_cast<std::uint16_t>(name.size())});
    header += name;
    header += bytes_of<std::uint16_t>({static_cast<std::uint16_t>(shape.size())});
    header += '\12';
    header += bytes_of<std::uint64_t>({400 + data.size()});
    header += bytes_of(shape);
    data += bytes_of(values);
  }
  header.resize(400);
  return header + data;
}

/// Its warp is even, and its colour is 1, 2 or 3 by the incident azimuth, times 1 + the warped x.
Fields anisotropic_fields() {
  std::vector<float> colours(36);
  for (int k = 0; k < 36; ++k) {
    const int azimuth = k / 12;
    colours[k] = static_cast<float>((1 + azimuth) * (1 + k % 2));
  }
  return {{"phi_i", {3}, {-pi, 0, pi}},
          {"theta_i", {1}, {0}},
          {"ndf", {2, 2}, std::vector(4, 2.0F)},
          {"sigma", {2, 2}, std::vector(4, 5.0F)},
          {"vndf", {3, 1, 2, 2}, std::vector(12, 7.0F)},
          {"rgb", {3, 1, 3, 2, 2}, colours}};
}

MaterialPointer measured(const std::string& name) {
  return rgl_material(io::read_rgl(data("brdf") / name));
}

}  // namespace

TEST_CASE("a Lambertian MERL file gives albedo over pi, and is written again as it was") {
  const Scratch scratch;
  const Colour albedo(0.2, 0.5, 0.8);
  std::string bytes = bytes_of<std::int32_t>({90, 90, 180});
  for (int c = 0; c < 3; ++c) {
    std::vector<double> channel(1'458'000, albedo[c] / pi * 1500 / std::array{1.0, 1.15, 1.66}[c]);
    for (std::size_t k = 0; k < channel.size(); k += 7) channel[k] = -1;
    bytes += bytes_of(channel);
  }
  const MaterialPointer material = merl_material(io::read_merl(scratch.write("a.binary", bytes)));
  CHECK(material_error(*material, *matte(albedo), direction_at(1, 2)) < 1e-6);
  io::write_merl(scratch / "b.binary", merl_table(*material));
  const std::string written = read_bytes(scratch / "b.binary");
  REQUIRE(written.size() == 34'992'012);
  const std::size_t blue = 12 + 8 * (2 * 1'458'000 + 1);
  CHECK(*reinterpret_cast<const double*>(std::string(written, blue, 8).data()) ==
        Approx(0.8 / pi * 1500 / 1.66));
  CHECK_INPUT_ERROR(io::read_merl(scratch.write("c.binary", bytes.substr(0, 5000))),
                    "c.binary: is cut short");
  CHECK_INPUT_ERROR(io::read_merl(scratch.write("c.binary", "not what it seems")),
                    "not a MERL file");
  CHECK_INPUT_ERROR(merl_table(*brushed(0)), "only isotropic");
}

TEST_CASE("MERL and UTIA tables hold a material at the angles that their formats name") {
  const auto gloss = ggx(0.2, 0.2, 0.5, {0.1, 0.2, 0.3});
  const Array merl = merl_table(*gloss);
  // With a difference azimuth near 0, both directions are in the plane of the half vector.
  const double half = 90 * std::pow(30.5 / 90, 2);
  const Direction in = direction_at((half + 40.5) * degree, 0);
  const Direction out = direction_at((half - 40.5) * degree, 0);
  CHECK(merl.values[(30 * 90 + 40) * 180] ==
        Approx(gloss->reflect(in, out)[0] / out.z()).epsilon(1e-4));
  CHECK(material_error(*merl_material(merl), *gloss, direction_at(0.8, 1)) < 0.002);

  const Scratch scratch;
  const auto streaks = ggx(0.3, 0.6, 0.8, {0.1, 0.2, 0.3});
  streaks->turn = 0.4;
  io::write_utia(scratch / "a.bin", utia_table(*streaks));
  const Array utia = io::read_utia(scratch / "a.bin");
  const Direction first = direction_at(30 * degree, 37.5 * degree);
  const Direction second = direction_at(45 * degree, 225 * degree);
  const double stored = utia.values[288 * 288 + (2 * 48 + 5) * 288 + 3 * 48 + 30] / 140;
  CHECK(100 * std::pow((stored + 0.055) / 1.055, 2.4) ==
        Approx(streaks->reflect(first, second)[1] / second.z()));
  CHECK(material_error(*utia_material(utia), *streaks, first) < 0.06);
  CHECK(utia_material(utia)->symmetry() == Symmetry::half_turn);
  CHECK(utia_material(utia_table(*gloss))->symmetry() == Symmetry::isotropic);
  const auto mirror = ggx(0.01, 0.01, 0.8, Colour::Zero());
  CHECK(albedo_of(*utia_material(utia_table(*mirror)), first)[0] == Approx(0.8).epsilon(0.03));
  CHECK_INPUT_ERROR(io::read_utia(scratch.write("b.bin", "short")), "1990656");
}

TEST_CASE("an anisotropic RGL file is read, and named if it is cut short or lacks a field") {
  const Scratch scratch;
  Fields fields = anisotropic_fields();
  const std::string bytes = tensor_file(fields);
  const MaterialPointer material = rgl_material(io::read_rgl(scratch.write("a.bsdf", bytes)));
  CHECK(material->symmetry() == Symmetry::none);
  const Direction in = direction_at(45 * degree, 90 * degree);
  CHECK(material->reflect(in, Direction::UnitZ())[1] == Approx(2.5 * 1.5 * 2 / (4 * 5)));
  for (std::size_t size = 0; size < bytes.size(); ++size)
    CHECK_INPUT_ERROR(io::read_rgl(scratch.write("cut.bsdf", bytes.substr(0, size))), "cut.bsdf");
  std::get<0>(fields.back()) = "spectra";
  CHECK_INPUT_ERROR(rgl_material(io::read_rgl(scratch.write("b.bsdf", tensor_file(fields)))),
                    "spectral");
  fields.pop_back();
  CHECK_INPUT_ERROR(rgl_material(io::read_rgl(scratch.write("b.bsdf", tensor_file(fields)))),
                    "rgb");
}

TEST_CASE("the RGL reader agrees with its authors'" * doctest::skip(no_data())) {
  std::ifstream table(data("brdf/reference_values.csv"));
  std::string line;
  std::getline(table, line);
  int rows = 0;
  for (; std::getline(table, line); ++rows) {
    INFO(line);
    std::ranges::replace(line, ',', ' ');
    std::istringstream fields(line);
    std::string name;
    Eigen::Array4d angles;
    Colour expected;
    fields >> name >> angles[0] >> angles[1] >> angles[2] >> angles[3] >> expected[0] >>
        expected[1] >> expected[2];
    angles *= degree;
    const Colour found = measured(name)->reflect(direction_at(angles[0], angles[1]),
                                                 direction_at(angles[2], angles[3]));
    CHECK((found - expected).abs().maxCoeff() <= 1e-3 * expected.maxCoeff() + 1e-6);
  }
  CHECK(rows == 96);
}

TEST_CASE("measured materials come back at both ends, and keep their albedo between" *
          doctest::skip(no_data())) {
  const std::array ends{measured("chm_orange_rgb.bsdf"), measured("vch_silk_blue_rgb.bsdf")};
  const MaterialInterpolation pair(ends[0], ends[1]);
  const std::array found{pair.material(0), pair.material(1), pair.material(0.5)};
  for (const double theta : {5, 37, 66, 81}) {
    const Direction in = direction_at(theta * degree, 0.4);
    for (const int end : {0, 1}) CHECK(material_error(*found[end], *ends[end], in) < 0.02);
    const Colour blend = (albedo_of(*ends[0], in) + albedo_of(*ends[1], in)) / 2;
    CHECK((albedo_of(*found[2], in) / blend - 1).abs().maxCoeff() < 0.02);
  }
}
