#pragma once

// Measures of intrinsic layers against the drawn scene's own.

#include <random>

#include "ot/video/intrinsic.hpp"
#include "ot/video/poisson.hpp"
#include "ot/video/scene.hpp"

namespace ot::test {

/// Grosse et al.'s scale-invariant squared error, relative to that of guessing zero.
inline double scaled_error(const Plane& found, const Plane& truth) {
  const Eigen::ArrayXXd a = found.cast<double>();
  const Eigen::ArrayXXd b = truth.cast<double>();
  return 1 - std::pow((a * b).sum(), 2) / (a.square().sum() * b.square().sum());
}

/// The mean of the two layers' errors, for a shading in linear light.
inline double layer_error(const Plane& shading, const SceneLayers& truth) {
  const Plane grey = truth.reflectance[0] + truth.reflectance[1] + truth.reflectance[2];
  return (scaled_error(shading, truth.shading) +
          scaled_error(grey * truth.shading / shading, grey)) /
         2;
}

/// Grosse et al.'s colour Retinex: a step of log colour is reflectance if its brightness or its
/// chrominance passes a threshold. Returns the shading in linear light.
inline Plane colour_retinex(const Colours& frame, float brightness, float chroma) {
  Colours logs;
  for (int c = 0; c < 3; ++c) logs[c] = (frame[c].unaryExpr(&srgb_to_linear) + 1e-3F).log();
  const Eigen::Index h = logs[0].rows();
  const Eigen::Index w = logs[0].cols();
  Plane right = Plane::Zero(h, w);
  for (const int down : {0, 1}) {
    const auto step = [&](int c) -> Plane {
      return logs[c].bottomRightCorner(h - down, w - 1 + down) -
             logs[c].topLeftCorner(h - down, w - 1 + down);
    };
    const Plane mean = (step(0) + step(1) + step(2)) / 3;
    const Plane tint =
        ((step(0) - mean).square() + (step(1) - mean).square() + (step(2) - mean).square()).sqrt();
    const Plane kept = (mean.abs() > brightness || tint > chroma).select(0, mean);
    right.bottomRightCorner(h - down, w - 1 + down) += kept;
    right.topLeftCorner(h - down, w - 1 + down) -= kept;
  }
  ScreenedPoisson poisson;
  poisson.weights().setConstant(h, w, 1e-8F);
  poisson.prepare();
  Plane shading;
  poisson.solve(right, shading, 6);
  return (shading - shading.mean()).exp();
}

/// Eq. 5 of Lai et al., along the scene's true flow and where its true reflectance shows the same
/// thing.
inline double warping_error(const Colours& now, const Colours& before, const SceneLayers& truth,
                            const SceneLayers& earlier) {
  Eigen::Array2Xd sums(2, now[0].rows());
  const Colours& paint = earlier.reflectance;
  const std::array planes{&before[0], &before[1], &before[2], &paint[0], &paint[1], &paint[2]};
  warp_rows(truth.flow, planes, [&](const WarpedRow& row) {
    const auto errors = [&](const Colours& colours, int first) -> Plane {
      const auto apart = [&](int c) {
        return (colours[c].row(row.y) - row.values.row(first + c)).square();
      };
      return apart(0) + apart(1) + apart(2);
    };
    const Plane seen = (errors(truth.reflectance, 3) < 1e-4F).cast<float>() * row.inside();
    sums.col(row.y) << (seen * errors(now, 0)).sum(), seen.sum();
  });
  return sums.row(0).sum() / sums.row(1).sum();
}

struct LayerScores {
  double error = 0;
  double warping = 0;  ///< Of the reflectance, scaled so that its mean over the clip is 1.
};

inline LayerScores score_layers(const std::vector<SceneLayers>& truths,
                                const std::vector<VideoFrame>& frames,
                                const IntrinsicOptions& options) {
  IntrinsicSolver solver(options);
  LayerScores scores;
  Layers last;
  double mean = 0;
  for (std::size_t k = 0; k < frames.size(); ++k) {
    Layers layers = solver.next(frames[k].rgb, k == 0);
    scores.error += layer_error(layers.linear().shading, truths[k]) / frames.size();
    mean += layers.reflectance[1].mean() / frames.size();
    if (k > 0)
      scores.warping +=
          warping_error(layers.reflectance, last.reflectance, truths[k], truths[k - 1]) /
          (frames.size() - 1);
    last = std::move(layers);
  }
  scores.warping /= mean * mean;
  return scores;
}

/// With the thresholds that are best for this very clip.
inline double best_retinex(const std::vector<SceneLayers>& truths,
                           const std::vector<VideoFrame>& frames) {
  double best = HUGE_VAL;
  for (const float brightness : {0.05F, 0.1F, 0.15F, 0.2F, 0.4F, 0.8F}) {
    for (const float chroma : {0.015F, 0.03F, 0.05F, 0.1F}) {
      double sum = 0;
      for (std::size_t k = 0; k < frames.size(); k += 4)
        sum += layer_error(colour_retinex(frames[k].rgb, brightness, chroma), truths[k]);
      best = std::min(best, sum / std::ceil(frames.size() / 4.0));
    }
  }
  return best;
}

/// As an 8-bit camera would record it, with noise of so many levels.
inline VideoFrame recorded(const SceneLayers& scene, float noise, unsigned seed) {
  std::mt19937 random(seed);
  VideoFrame frame = scene.frame();
  for (Plane& plane : frame.rgb) {
    plane = plane.unaryExpr([&](float value) {
      return std::clamp(
          std::round(255 * value +
                     noise * 2.45F * (random() * 0x1p-32F + random() * 0x1p-32F - 1)) /
              255,
          0.0F, 1.0F);
    });
  }
  return frame;
}

}  // namespace ot::test
