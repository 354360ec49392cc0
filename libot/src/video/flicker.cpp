#include "video/flicker.hpp"

#include <oneapi/tbb/parallel_invoke.h>

#include <memory>
#include <utility>

#include "video/field_fit.hpp"
#include "video/guide.hpp"
#include "video/rows.hpp"

namespace ot::video {
namespace {

/// Measures how the look changes from each frame to the next, beyond what the original explains.
/// A plan's `excess` is at first that change.
class Tracker {
 public:
  Tracker(Glimpses source, const DeflickerOptions& options, bool has_original)
      : source_(std::move(source)), options_(options), has_original_(has_original) {}

  std::optional<Plan> next() {
    std::optional<Glimpse> now = source_();
    if (!now) return {};
    const Plane& picture = now->main[0];
    Plan plan{now->starts_shot, {}, ColourField(picture), ColourField(picture)};
    if (plan.starts_shot) looks_.emplace(picture);
    tbb::parallel_invoke(
        [&] {
          if (!plan.starts_shot) plan.flow = find_flow(now->main, last_.main, options_.matching);
        },
        [&] {
          if (!has_original_) return;
          looks_->fade(0.97);
          looks_->add(now->main, now->companion, Plane::Ones(picture.rows(), picture.cols()));
          plan.look = looks_->solve(4);
        });
    if (!plan.starts_shot) plan.excess = change(*now, plan);
    last_ = std::move(*now);
    return plan;
  }

 private:
  [[nodiscard]] ColourField change(const Glimpse& now, const Plan& plan) const {
    Colours earlier;
    Colours changes;
    plan.look.add_to(last_.companion, -1, last_.main, earlier);
    plan.look.add_to(now.companion, -1, now.main, changes);
    Colours middle;
    resize_like(middle, changes[0]);
    Plane weights(changes[0].rows(), changes[0].cols());
    const auto planes = planes_of({&last_.main, &last_.companion, &earlier});
    // By whole pixels: interpolation would soften the earlier frame, and fine texture would seem to
    // gain contrast at every step.
    warp_rows(
        {plan.flow.across.round(), plan.flow.down.round()}, planes, [&](const WarpedRow& row) {
          auto weight = weights.row(row.y);
          weight = trust(now.main, row, 0, options_.alpha / (has_original_ ? 1 : 5));
          for (int c = 0; c < 3; ++c) {
            middle[c].row(row.y) = (now.companion[c].row(row.y) + row.values.row(3 + c)) / 2;
            changes[c].row(row.y) -= row.values.row(6 + c);
            // A good match should keep its colour. Only the rest need the guide's word.
            if (!has_original_)
              changes[c].row(row.y) -= (1 - weight) * (now.main[c].row(row.y) - row.values.row(c));
          }
          // The look explains much of a bad match too, which carries the sum through a flash.
          weight += 0.02F;
        });
    return fit_robustly(middle, changes, weights);
  }

  Glimpses source_;
  DeflickerOptions options_;
  bool has_original_;
  Glimpse last_;
  std::optional<FieldFit> looks_;
};

/// The current frame's running sum of changes, less the mean of those around it.
Eigen::MatrixX3f excess_in(Window<Plan>& window, double smoothing) {
  const auto [first, last] = window.shot();
  float total = 0;
  for (int offset = first; offset <= last; ++offset) total += closeness(offset, smoothing);
  Eigen::MatrixX3f excess = Eigen::MatrixX3f::Zero(window[0].excess.coefficients.rows(), 3);
  float before = 0;
  for (int offset = first + 1; offset <= last; ++offset) {
    before += closeness(offset - 1, smoothing) / total;
    excess += (offset <= 0 ? before : before - 1) * window[offset].excess.coefficients;
  }
  return excess;
}

}  // namespace

std::function<std::optional<Plan>()> plans_for(const CameraClips& camera,
                                               const DeflickerOptions& options) {
  const std::stop_token& stop = options.progress.stop;
  Glimpses glimpses = camera.original ? glimpses_of(*camera.original, &camera.processed, stop)
                                      : with_guide(glimpses_of(camera.processed, nullptr, stop),
                                                   options.smoothing / 2.0);
  const auto tracker =
      std::make_shared<Tracker>(std::move(glimpses), options, camera.original.has_value());
  const auto window = std::make_shared<Window<Plan>>([tracker] { return tracker->next(); },
                                                     reach_for(options.smoothing));
  return [window, smoothing = options.smoothing]() -> std::optional<Plan> {
    if (!window->advance()) return {};
    Plan& now = (*window)[0];
    Plan plan{now.starts_shot, std::move(now.flow), now.look, now.excess};
    plan.excess.coefficients = excess_in(*window, smoothing);
    return plan;
  };
}

std::function<std::optional<Plan>()> shots_for(const CameraClips& camera,
                                               const DeflickerOptions& options) {
  return
      [glimpses = glimpses_of(*camera.original, nullptr, options.progress.stop),
       wants_flow = options.measures_warping, last = Colours()]() mutable -> std::optional<Plan> {
        std::optional<Glimpse> now = glimpses();
        if (!now) return {};
        Plan plan{now->starts_shot, {}, ColourField(now->main[0]), ColourField(now->main[0])};
        if (wants_flow && !plan.starts_shot) plan.flow = find_flow(now->main, last);
        last = std::move(now->main);
        return plan;
      };
}

}  // namespace ot::video
