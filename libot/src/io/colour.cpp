#include "io/colour.hpp"

#include <lcms2.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace ot::io {
namespace {

using Profile = std::unique_ptr<void, decltype([](void* profile) { cmsCloseProfile(profile); })>;
using Transform = std::unique_ptr<void, decltype([](void* handle) { cmsDeleteTransform(handle); })>;
using Curve = std::unique_ptr<cmsToneCurve, decltype([](cmsToneCurve* c) { cmsFreeToneCurve(c); })>;

bool is_cmyk(const Raster& raster) {
  return raster.model == Raster::Model::inverted_cmyk;
}

Profile embedded_profile(const Raster& raster) {
  if (raster.icc.empty()) return {};
  Profile profile(cmsOpenProfileFromMem(raster.icc.data(), raster.icc.size()));
  if (!profile) return {};
  const cmsColorSpaceSignature space = cmsGetColorSpace(profile.get());
  const bool fits =
      is_cmyk(raster) ? space == cmsSigCmykData
                      : space == cmsSigRgbData || (space == cmsSigGrayData && raster.channels < 3);
  return fits ? std::move(profile) : Profile();
}

// The profile that PNG's gAMA and cHRM describe. Most programs write a gamma of 1/2.2 to mean sRGB.
Profile described_profile(const Raster& raster) {
  if (raster.gamma == 0 && !raster.chromaticities) return {};
  constexpr std::array srgb_chromaticities{0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06};
  constexpr std::array srgb_curve{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  const auto c = raster.chromaticities.value_or(srgb_chromaticities);
  const cmsCIExyY white{c[0], c[1], 1};
  const cmsCIExyYTRIPLE primaries{{c[2], c[3], 1}, {c[4], c[5], 1}, {c[6], c[7], 1}};
  const Curve curve(raster.gamma == 0 || std::abs(raster.gamma - 1 / 2.2) < 0.01
                        ? cmsBuildParametricToneCurve(nullptr, 4, srgb_curve.data())
                        : cmsBuildGamma(nullptr, 1 / raster.gamma));
  const std::array curves{curve.get(), curve.get(), curve.get()};
  return Profile(cmsCreateRGBProfile(&white, &primaries, curves.data()));
}

bool is_curves_and_matrix(cmsHPROFILE profile) {
  return cmsIsMatrixShaper(profile) != 0 && cmsGetPCS(profile) == cmsSigXYZData &&
         cmsIsTag(profile, cmsSigAToB0Tag) == 0;
}

bool is_named_srgb(cmsHPROFILE profile) {
  std::array<char, 8> name{};
  cmsGetProfileInfoASCII(profile, cmsInfoDescription, "en", "US", name.data(), name.size());
  return std::string_view(name.data()).starts_with("sRGB");
}

// Replaces the samples with 16-bit sRGB. Does nothing if lcms2 cannot use the profile.
void apply_profile(Raster& raster, cmsHPROFILE profile) {
  const int alpha = raster.has_alpha() ? 1 : 0;
  const Profile srgb(cmsCreate_sRGBProfile());
  const Transform transform(cmsCreateTransform(
      profile,
      COLORSPACE_SH(PT_ANY) | CHANNELS_SH(raster.channels - alpha) | EXTRA_SH(alpha) |
          BYTES_SH(raster.wide() ? 2 : 1) | FLAVOR_SH(is_cmyk(raster) ? 1 : 0),
      srgb.get(), TYPE_RGB_16 | EXTRA_SH(alpha), INTENT_RELATIVE_COLORIMETRIC,
      cmsFLAGS_BLACKPOINTCOMPENSATION | cmsFLAGS_HIGHRESPRECALC | cmsFLAGS_COPY_ALPHA));
  if (!transform) return;
  Raster result(raster.width, raster.height, 3 + alpha, 65535);
  tbb::parallel_for(0, raster.height, [&](int y) {
    cmsDoTransform(transform.get(), raster.row(y), result.row(y), raster.width);
  });
  raster = std::move(result);
}

// CMYK without a profile: each ink is a perfect filter.
void mix_inks(Raster& raster) {
  Raster result(raster.width, raster.height, 3, 255 * 255);
  tbb::parallel_for(0, raster.height, [&](int y) {
    auto* out = result.row<std::uint16_t>(y);
    for (const std::uint8_t* in = raster.row(y); in < raster.row(y + 1); in += 4) {
      for (int c = 0; c < 3; ++c) *out++ = in[c] * in[3];
    }
  });
  raster = std::move(result);
}

// The profile's curve for a channel, or null if it is sRGB's to within an 8-bit level.
const cmsToneCurve* own_curve(cmsHPROFILE profile, int channel) {
  constexpr std::array tags{cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
  const bool grey = cmsGetColorSpace(profile) == cmsSigGrayData;
  const auto* curve =
      static_cast<cmsToneCurve*>(cmsReadTag(profile, grey ? cmsSigGrayTRCTag : tags[channel]));
  for (int level = 0; curve != nullptr && level < 256; ++level) {
    const float light = cmsEvalToneCurveFloat(curve, level / 255.0f);
    if (std::abs(255 * linear_to_srgb(light) - level) > 1) return curve;
  }
  return nullptr;
}

// From the profile's primaries to sRGB's, unless they differ only by rounding.
std::optional<std::array<float, 9>> own_matrix(cmsHPROFILE profile) {
  constexpr double from_xyz[3][3] = {{3.1338561, -1.6168667, -0.4906146},  // Adapted to D50.
                                     {-0.9787684, 1.9161415, 0.0334540},
                                     {0.0719453, -0.2289914, 1.4052427}};
  constexpr std::array tags{cmsSigRedColorantTag, cmsSigGreenColorantTag, cmsSigBlueColorantTag};
  std::array<float, 9> matrix{};
  bool differs = false;
  for (int i = 0; i < 3; ++i) {
    float* row = &matrix[3 * i];
    for (int j = 0; j < 3; ++j) {
      const auto* xyz = static_cast<cmsCIEXYZ*>(cmsReadTag(profile, tags[j]));
      if (xyz == nullptr) return {};
      row[j] = from_xyz[i][0] * xyz->X + from_xyz[i][1] * xyz->Y + from_xyz[i][2] * xyz->Z;
    }
    const float white = row[0] + row[1] + row[2];
    if (white <= 0) return {};
    for (int j = 0; j < 3; ++j) {
      row[j] /= white;
      differs |= std::abs(row[j] - (i == j ? 1.0f : 0.0f)) > 0.003f;
    }
  }
  return differs ? std::optional(matrix) : std::nullopt;
}

// linear_to_srgb on [0, 1], to within a third of a 16-bit level.
float encode_quickly(float light) {
  constexpr int steps = 16384;
  static const auto table = [] {
    std::vector<float> values(steps + 2);
    for (int i = 0; i < steps + 2; ++i) values[i] = linear_to_srgb(static_cast<float>(i) / steps);
    return values;
  }();
  const int i = static_cast<int>(light * steps);
  return table[i] + (light * steps - i) * (table[i + 1] - table[i]);
}

}  // namespace

ColourConverter::ColourConverter(Raster& raster, bool linear) : raster_(raster), linear_(linear) {
  Profile profile = embedded_profile(raster);
  if (!profile) profile = described_profile(raster);
  if (profile && !is_curves_and_matrix(profile.get())) {
    if (!is_named_srgb(profile.get())) apply_profile(raster, profile.get());
    profile.reset();
  }
  if (is_cmyk(raster)) mix_inks(raster);
  if (profile && raster.channels > 2) matrix_ = own_matrix(profile.get());

  const bool to_light = linear || matrix_;
  for (int c = 0; c < 3; ++c) {
    const cmsToneCurve* curve = profile ? own_curve(profile.get(), c) : nullptr;
    curves_[c].resize(raster.maximum + 1);
    for (int i = 0; i <= raster.maximum; ++i) {
      const float value = static_cast<float>(i) / raster.maximum;
      if (curve == nullptr) {
        curves_[c][i] = to_light ? srgb_to_linear(value) : value;
      } else {
        const float light = std::fmin(std::fmax(cmsEvalToneCurveFloat(curve, value), 0.0f), 1.0f);
        curves_[c][i] = to_light ? light : linear_to_srgb(light);
      }
    }
  }
}

template <typename Sample>
void ColourConverter::look_up(int y, float* rgba) const {
  const int channels = raster_.channels;
  const bool alpha = raster_.has_alpha();
  const float maximum = raster_.maximum;
  const Sample* in = raster_.row<Sample>(y);
  for (int x = 0; x < raster_.width; ++x, in += channels, rgba += 4) {
    for (int c = 0; c < 3; ++c) rgba[c] = channels < 3 ? curves_[1][in[0]] : curves_[c][in[c]];
    rgba[3] = alpha ? in[channels - 1] / maximum : 1;
  }
}

void ColourConverter::convert(int y, float* rgba) const {
  const float* end = rgba + std::size_t{4} * raster_.width;
  if (raster_.model == Raster::Model::rgbe) {
    for (const std::uint8_t* in = raster_.row(y); rgba < end; in += 4, rgba += 4) {
      const float scale = in[3] == 0 ? 0 : std::ldexp(1.0f, in[3] - 136);
      for (int c = 0; c < 3; ++c) rgba[c] = linear_ ? in[c] * scale : linear_to_srgb(in[c] * scale);
      rgba[3] = 1;
    }
    return;
  }
  raster_.wide() ? look_up<std::uint16_t>(y, rgba) : look_up<std::uint8_t>(y, rgba);
  if (!matrix_) return;
  const std::array<float, 9> m = *matrix_;
  for (; rgba < end; rgba += 4) {
    // Rows sum to 1, and in this form greys stay exactly grey.
    const float green = rgba[1];
    const float red = rgba[0] - green;
    const float blue = rgba[2] - green;
    for (int c = 0; c < 3; ++c) {
      const float light = std::clamp(green + m[3 * c] * red + m[3 * c + 2] * blue, 0.0f, 1.0f);
      rgba[c] = linear_ ? light : encode_quickly(light);
    }
  }
}

}  // namespace ot::io
