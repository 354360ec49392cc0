#include <fmt/format.h>
#include <oneapi/tbb/parallel_invoke.h>

#include "ot/core/error.hpp"
#include "ot/video/intrinsic.hpp"
#include "ot/video/poisson.hpp"
#include "ot/video/resample.hpp"
#include "video/intrinsic/marks.hpp"
#include "video/intrinsic/nonlocal.hpp"
#include "video/rows.hpp"

namespace ot {

using namespace video;

/// Larger frames are split at this size, so that the same options suit any.
constexpr int working_side = 1024;

namespace {

/// What to add to the log shading so that its brightest parts are 1, or if the reflectance would
/// then pass 1, so that both do alike.
float balance(const Colours& frame, const Plane& shading) {
  const Plane some = sampled(shading);
  const Plane reflectance =
      (sampled(frame[0]).max(sampled(frame[1])).max(sampled(frame[2])).max(1e-3F)).log() - some;
  const auto high = [](Plane values) {
    float* place = values.data() + values.size() * 99 / 100;
    std::nth_element(values.data(), place, values.data() + values.size());
    return *place;
  };
  return std::max(high(some) + high(reflectance), 0.0F) / 2 - high(some);
}

}  // namespace

double reflectance_step(double step, const IntrinsicOptions& options) {
  // The r that minimises (step − r)² + β |r|^p leaves 0 when the step is `edge`.
  const double p = options.sparsity;
  const double least = options.edge * (1 - p) / (2 - p);
  const double beta = p == 1 ? 2 * options.edge : 2 * std::pow(least, 2 - p) / (p * (1 - p));
  double r = step;
  for (int round = 0; round < 100 && std::abs(r) > 1e-9; ++round) {
    const double last = r;
    r = 2 * step / (2 + beta * p * std::pow(std::abs(r), p - 2));
    if (std::abs(r - last) < 1e-10) break;
  }
  return r;
}

struct IntrinsicSolver::Past {
  Eigen::Array2i size;
  Colours small;
  Logs logs;
  Plane reflectance;  ///< Its log brightness.
  Marks marks;
};

struct IntrinsicSolver::Workshop {
  static constexpr int table_size = 4096;
  static constexpr float table_step = 1.0F / 2048;

  explicit Workshop(const IntrinsicOptions& given) : options(given) {
    for (int k = 0; k < table_size; ++k) {
      const double step = (k + 0.5) * table_step;
      table[k] = static_cast<float>((1 - reflectance_step(step, options) / step) /
                                    (1 + options.smoothness));
    }
  }

  /// For each pixel, the shading's share of the step to the next one along an axis.
  void split(const Logs& logs, int down, Plane& shares) const {
    const Eigen::Index count = logs.brightness.cols() - 1 + down;
    // A soft shadow is steeper in a smaller picture.
    const auto scale = static_cast<float>(std::min(
        std::sqrt(1.0 * working_side / std::max(logs.brightness.rows(), logs.brightness.cols())),
        2.0));
    shares.setOnes(logs.brightness.rows(), logs.brightness.cols());
    for_rows(shares, [&](int y) {
      if (y + down == shares.rows()) return;
      const auto step = [&](const Plane& plane) {
        return plane.row(y + down).tail(count) - plane.row(y).head(count);
      };
      const Row places =
          (step(logs.brightness).abs() / (scale * table_step)).min(table_size - 1.0F);
      // One level of 255 is a large step of the logarithm in the dark, and says nothing of colour.
      // Nor does a part of any step of brightness, since codecs blur colour and not brightness.
      const Row excess = step(logs.chroma[0]).square() + step(logs.chroma[1]).square() -
                         0.2F * step(logs.brightness).square() -
                         static_cast<float>(options.chroma * options.chroma * scale * scale) -
                         2.25F / (255 * 255) * (-2 * logs.brightness.row(y).head(count)).exp();
      for (Eigen::Index x = 0; x < count; ++x)
        shares(y, x) = table[static_cast<int>(places[x])] * static_cast<float>(excess[x] <= 0);
    });
  }

  /// Sets the links, and the right side that asks for the shading's steps. The shading may well
  /// jump where the reflectance does, as at an object's outline, so those links are weak.
  void ask_for_steps(const Logs& logs, const Plane& marks) {
    const auto height = static_cast<int>(logs.brightness.rows());
    const auto width = logs.brightness.cols();
    for (const int down : {0, 1}) {
      split(logs, down, change);
      const Eigen::Index count = width - 1 + down;
      links[down].setOnes(height, width);
      pulls[down].setZero(height, width);
      for_rows(change, [&](int y) {
        if (y + down == height) return;
        // The faint ends of an edge belong to it.
        Row share = change.row(y).head(count);
        if (down == 1) {
          share = share.min(change.row(std::max(y - 1, 0))).min(change.row(y + 1));
        } else if (count > 1) {
          share = share.min(change.row(y).tail(count));
          share.tail(count - 1) = share.tail(count - 1).min(change.row(y).head(count - 1));
        }
        auto link = links[down].row(y).head(count);
        link = share.max(0.15F);
        if (marks.size() > 0) {
          const Row signs = marks.row(y).head(count) + marks.row(y + down).tail(count);
          share = (signs > 0).select(1, (signs < 0).select(0, share));
          link = (signs != 0).select(1, link);
        }
        pulls[down].row(y).head(count) =
            link * share *
            (logs.brightness.row(y + down).tail(count) - logs.brightness.row(y).head(count));
      });
    }
    steps.resize(height, width);
    for_rows(steps, [&](int y) {
      steps.row(y) = -pulls[0].row(y) - pulls[1].row(y);
      steps.row(y).tail(width - 1) += pulls[0].row(y).head(width - 1);
      if (y > 0) steps.row(y) += pulls[1].row(y - 1);
    });
  }

  /// The log shading of one frame on its own.
  void integrate(const Colours& frame, const Logs& logs, const Plane& marks, Plane& shading) {
    ask_for_steps(logs, marks);
    // Errors at outlines add up over distance, so a weak prior keeps the shading near its usual
    // level.
    const auto hair = static_cast<float>(60.0 / steps.size());
    poisson.weights().setConstant(steps.rows(), steps.cols(), hair);
    poisson.prepare();
    poisson.solve(steps, shading, 3, &links);
    right.resizeLike(steps);
    for (int round = 0; round < 2 && options.nonlocal > 0; ++round) {
      const Pull pull = pull_together(logs, shading);
      const auto strength = static_cast<float>(options.nonlocal * 400 / steps.size());
      poisson.weights().setConstant(hair);
      add_enlarged(strength * pull.weights, poisson.weights());
      for_rows(right, [&](int y) {
        right.row(y) = steps.row(y) + (poisson.weights().row(y) - hair) * shading.row(y);
      });
      add_enlarged(strength * pull.weights * pull.changes, right);
      poisson.prepare();
      poisson.solve(right, shading, 2, &links);
    }
    shading += balance(frame, shading);
  }

  /// Eq. 3.10, as a change to the log shading.
  const Plane& hold_still(const Logs& logs, const Flow& flow, const Past& before,
                          const Plane& shading) {
    const std::array planes{&before.reflectance, &before.logs.brightness, &before.logs.chroma[0],
                            &before.logs.chroma[1]};
    const auto lambda = static_cast<float>(options.temporal);
    const auto height = static_cast<int>(shading.rows());
    const auto inner = shading.cols() - 2;
    warp_rows(flow, planes, [&](const WarpedRow& row) {
      const int y = row.y;
      // A moving shadow changes brightness, so that counts for less than chrominance.
      Row doubt = 2000.0F * ((logs.chroma[0].row(y) - row.values.row(2)).square() +
                             (logs.chroma[1].row(y) - row.values.row(3)).square()) +
                  100.0F * (logs.brightness.row(y) - row.values.row(1)).square();
      // At an edge, a small error of the flow is a large one of the reflectance.
      doubt += 1000.0F * (logs.brightness.row(std::min(y + 1, height - 1)) -
                          logs.brightness.row(std::max(y - 1, 0)))
                             .square();
      if (inner > 0)
        doubt.segment(1, inner) +=
            1000.0F *
            (logs.brightness.row(y).tail(inner) - logs.brightness.row(y).head(inner)).square();
      auto weights = poisson.weights().row(y);
      weights = lambda * (row.inside() / (1 + doubt).square() + 1e-6F);
      right.row(y) =
          0.97F * weights * (logs.brightness.row(y) - shading.row(y) - row.values.row(0));
    });
    poisson.prepare();
    poisson.estimate(right, change);
    poisson.solve(right, change, 1);
    return change;
  }

  IntrinsicOptions options;
  std::array<float, table_size> table{};  ///< Of a step, the shading's.
  ScreenedPoisson poisson;
  ScreenedPoisson::Links links;
  std::array<Plane, 2> pulls;
  Plane steps;
  Plane right;
  Plane change;
};

IntrinsicSolver::IntrinsicSolver(const IntrinsicOptions& options) {
  if (!(options.sparsity > 0 && options.sparsity <= 1))
    throw InputError(
        fmt::format("the sparsity is above 0 and at most 1, not {}", options.sparsity));
  for (const double value : {options.edge, options.smoothness, options.chroma, options.nonlocal,
                             options.temporal, 1.0 * options.reach}) {
    if (!(value >= 0)) throw InputError("no option of the intrinsic layers may be negative");
  }
  workshop_ = std::make_shared<Workshop>(options);
}

Layers IntrinsicSolver::next(const Colours& frame, bool starts_shot,
                             std::span<const Stroke> strokes) {
  Workshop& shop = *workshop_;
  const IntrinsicOptions& options = shop.options;
  const Past* before = starts_shot ? nullptr : past_.get();
  const Eigen::Array2i size(frame[0].cols(), frame[0].rows());
  if (size.prod() == 0 || (before != nullptr && (size != before->size).any()))
    throw InputError("the frames of a shot must have one size, and some pixels");
  const bool reduces = size.maxCoeff() > working_side;
  const Eigen::Array2i fitted = (size * working_side / size.maxCoeff()).max(1);
  const Colours reduced = reduces ? resized(frame, fitted.x(), fitted.y()) : Colours();
  const Colours& working = reduces ? reduced : frame;
  const auto now = std::make_shared<Past>(Past{size});
  Flow flow;
  tbb::parallel_invoke([&] { now->logs.fill(working); },
                       [&] {
                         now->small = thumbnail(working);
                         if (before != nullptr) flow = find_flow(now->small, before->small);
                       });
  if (before != nullptr) {
    now->marks = before->marks;
    now->marks.advance(flow, options.reach);
  }
  Layers layers;
  Plane& shading = layers.shading;
  const bool holds = before != nullptr && options.temporal > 0;
  // The frame before would undo a new stroke, so the frame is held to it as if there were none.
  const bool corrected = std::ranges::any_of(
      strokes, [](const Stroke& stroke) { return stroke.brush <= Brush::shading; });
  Layers unmarked;
  if (holds && corrected) {
    Marks(now->marks).apply({}, now->logs, options.spreads, unmarked);
    shop.integrate(working, now->logs, unmarked.marks, unmarked.shading);
  }
  now->marks.apply(strokes, now->logs, options.spreads, layers);
  shop.integrate(working, now->logs, layers.marks, shading);
  if (holds)
    shading += shop.hold_still(now->logs, flow, *before, corrected ? unmarked.shading : shading);

  now->reflectance = now->logs.brightness - shading;
  if (reduces) shading = resized(shading, size.x(), size.y());
  if (reduces && layers.marks.size() > 0) layers.marks = resized(layers.marks, size.x(), size.y());
  resize_like(layers.reflectance, shading);
  for_rows(shading, [&](int y) {
    shading.row(y) = shading.row(y).max(-6).min(6).exp();
    for (int c = 0; c < 3; ++c) layers.reflectance[c].row(y) = frame[c].row(y) / shading.row(y);
  });
  past_ = now;
  return layers;
}

}  // namespace ot
