#include <doctest/doctest.h>
#include <lcms2.h>

#include <algorithm>
#include <random>

#include "io/fixtures.hpp"

using namespace ot;
using namespace ot::test;

namespace {

std::string save_and_close(cmsHPROFILE profile) {
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile, nullptr, &size);
  std::string data(size, '\0');
  cmsSaveProfileToMem(profile, data.data(), &size);
  cmsCloseProfile(profile);
  return data;
}

std::string icc_chunk(cmsHPROFILE profile) {
  return png_chunk("iCCP", std::string("name\0\0", 6) + deflate(save_and_close(profile)));
}

std::string fixed_point(std::initializer_list<int> values) {
  std::string data;
  for (const int value : values) data += big_endian(value, 4);
  return data;
}

cmsHPROFILE adobe_rgb() {
  const cmsCIExyY white{0.3127, 0.329, 1};
  const cmsCIExyYTRIPLE primaries{{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}};
  cmsToneCurve* curve = cmsBuildGamma(nullptr, 2);
  const std::array curves{curve, curve, curve};
  cmsHPROFILE profile = cmsCreateRGBProfile(&white, &primaries, curves.data());
  cmsFreeToneCurve(curve);
  return profile;
}

// A table-based profile in which the first channel alone sets the lightness, from 100 down to 0.
cmsHPROFILE lightness_table(cmsColorSpaceSignature space, int channels) {
  cmsHPROFILE profile = cmsCreateProfilePlaceholder(nullptr);
  cmsSetProfileVersion(profile, 2.1);
  cmsSetDeviceClass(profile, cmsSigInputClass);
  cmsSetColorSpace(profile, space);
  cmsSetPCS(profile, cmsSigLabData);
  std::vector<cmsUInt16Number> table(3 << channels, 0x8000);
  for (int i = 0; i < 1 << channels; ++i) table[3 * i] = i >> (channels - 1) == 0 ? 0xff00 : 0;
  cmsPipeline* pipeline = cmsPipelineAlloc(nullptr, channels, 3);
  cmsPipelineInsertStage(pipeline, cmsAT_END,
                         cmsStageAllocCLut16bit(nullptr, 2, channels, 3, table.data()));
  cmsWriteTag(profile, cmsSigAToB0Tag, pipeline);
  cmsPipelineFree(pipeline);
  return profile;
}

constexpr int count = 500;

// One row of 16-bit RGB, after its filter byte.
std::string random_row() {
  std::mt19937 random(1);
  std::string row(1 + 6 * count, '\0');
  for (std::size_t i = 1; i < row.size(); ++i) row[i] = static_cast<char>(random());
  return row;
}

}  // namespace

TEST_CASE("the sRGB curve and its inverse") {
  CHECK(srgb_to_linear(1) == 1);
  CHECK(linear_to_srgb(1) == 1);
  CHECK(srgb_to_linear(0.5f) == doctest::Approx(0.214041));
  for (int i = -100; i < 1000; ++i) {
    REQUIRE(linear_to_srgb(srgb_to_linear(i / 255.0f)) == doctest::Approx(i / 255.0).epsilon(1e-6));
  }
}

TEST_CASE("every way of saying sRGB leaves the values untouched") {
  const std::string row = random_row();
  const std::string gamma = png_chunk("gAMA", fixed_point({45455}));
  const std::string primaries =
      png_chunk("cHRM", fixed_point({31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000}));
  const Image plain = image_from(png(count, 1, 16, 2, row));
  for (const std::string& chunks :
       {gamma, gamma + primaries, png_chunk("gAMA", fixed_point({45000})),
        png_chunk("sRGB", bytes({0})), icc_chunk(cmsCreate_sRGBProfile())}) {
    CHECK(image_from(png(count, 1, 16, 2, row, chunks)).pixels == plain.pixels);
  }
}

TEST_CASE("a wide-gamut picture agrees with lcms2 in floating point") {
  const std::string row = random_row();
  std::vector<float> expected = image_from(png(count, 1, 16, 2, row)).pixels;
  cmsHPROFILE source = adobe_rgb();
  cmsHPROFILE srgb = cmsCreate_sRGBProfile();
  cmsHTRANSFORM transform = cmsCreateTransform(source, TYPE_RGBA_FLT, srgb, TYPE_RGBA_FLT,
                                               INTENT_RELATIVE_COLORIMETRIC, 0);
  cmsDoTransform(transform, expected.data(), expected.data(), count);
  cmsDeleteTransform(transform);
  cmsCloseProfile(srgb);
  const std::string described =
      png_chunk("gAMA", fixed_point({50000})) +
      png_chunk("cHRM", fixed_point({31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000}));
  for (const std::string& chunks : {icc_chunk(source), described}) {
    const Image image = image_from(png(count, 1, 16, 2, row, chunks));
    for (std::size_t i = 0; i < expected.size(); ++i) {
      REQUIRE(std::abs(image.pixels[i] - std::clamp(expected[i], 0.0f, 1.0f)) < 0.5 / 255);
    }
    CHECK(image_from(png(1, 1, 8, 2, bytes({0, 255, 255, 255}), chunks)).pixels ==
          std::vector<float>(4, 1));
  }
}

TEST_CASE("linear grey is encoded, and its alpha is not") {
  cmsToneCurve* line = cmsBuildGamma(nullptr, 1);
  const std::string profile = icc_chunk(cmsCreateGrayProfile(cmsD50_xyY(), line));
  cmsFreeToneCurve(line);
  for (const std::string& chunk : {profile, png_chunk("gAMA", fixed_point({100000}))}) {
    const Image image = image_from(png(1, 1, 8, 4, bytes({0, 128, 128}), chunk));
    CHECK(image.grey);
    CHECK(levels(image, 0, 0) == Levels{188, 188, 188, 128});
  }
}

TEST_CASE("table-based profiles, for CMYK and RGB") {
  // 40% of the first channel is L* = 60, which is level 145.
  const JpegOptions cmyk{
      .channels = 4, .transform = false, .icc = save_and_close(lightness_table(cmsSigCmykData, 4))};
  const Image inked = image_from(jpeg(1, 1, bytes({153, 255, 255, 255}), cmyk));
  CHECK(distance(levels(inked, 0, 0), {145, 145, 145, 255}) <= 1);
  CHECK(inked.depth == 8);
  CHECK_FALSE(inked.has_alpha);
  const std::string chunk = icc_chunk(lightness_table(cmsSigRgbData, 3));
  const Image lit = image_from(png(1, 1, 8, 6, bytes({0, 102, 0, 0, 77}), chunk));
  CHECK(distance(levels(lit, 0, 0), {145, 145, 145, 77}) <= 1);
  CHECK(lit.pixels[3] == 77.0f / 255);
}

TEST_CASE("a damaged or unfitting profile is ignored") {
  for (const std::string& icc :
       {std::string(200, 'x'), save_and_close(lightness_table(cmsSigCmykData, 4))}) {
    const Image image =
        image_from(jpeg(1, 1, bytes({10, 20, 30}), {.transform = false, .icc = icc}));
    CHECK(levels(image, 0, 0) == Levels{10, 20, 30, 255});
  }
}
