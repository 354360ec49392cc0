#include "ot/video/deflicker.hpp"

#include <fmt/format.h>

#include "ot/core/error.hpp"
#include "ot/video/resample.hpp"
#include "video/field_fit.hpp"
#include "video/flicker.hpp"
#include "video/frame_store.hpp"
#include "video/regulariser.hpp"
#include "video/rows.hpp"
#include "video/tally.hpp"

namespace ot {
namespace {

using namespace video;

/// One camera's clips, read in step, and its last two moments.
struct Stream {
  explicit Stream(const CameraClips& clips)
      : read_(clips.original ? std::vector{clips.processed, *clips.original}
                             : std::vector{clips.processed}) {}

  bool advance() {
    std::swap(now, before);
    std::array frames{std::move(now.processed), std::move(now.original)};
    if (!read_(frames)) return false;
    now.processed = std::move(frames[0]);
    now.original = std::move(frames[1]);
    const VideoFrame& clock = now.original.width() > 0 ? now.original : now.processed;
    now.result.time = clock.time;
    now.result.duration = clock.duration;
    now.result.alpha = now.processed.alpha;
    return true;
  }

  Moment now;
  Moment before;
  Flow flow;      ///< From now to before.
  Colours small;  ///< The last original's thumbnail, where the plans do not bring the flow.

 private:
  ClipsReader read_;
};

class Run {
 public:
  Run(std::vector<CameraClips> cameras, const DeflickerOptions& options)
      : cameras_(std::move(cameras)),
        options_(options),
        anchor_(cameras_[options.anchor]),
        regulariser_(
            options.lambda.value_or(
                options.plain ? 1
                              : 0.02 * std::pow(1024.0 / std::max(anchor_.processed.width,
                                                                  anchor_.processed.height),
                                                2)),
            options.alpha) {}

  DeflickerReport run(const std::function<void(const Deflickered&)>& take) {
    if (options_.reference) options_.plain ? solve_backwards() : find_reference();
    if (options_.network) {
      plans_ = shots_for(anchor_, options_);
    } else if (!options_.plain) {
      plans_ = plans_for(anchor_, options_);
    }
    std::vector<Stream> streams(cameras_.begin(), cameras_.end());
    Stream& anchor = streams[options_.anchor];
    const bool has_flow = !options_.network || options_.measures_warping;
    Tally tally;
    for (; !options_.progress.cancelled(); ++report_.frames) {
      const std::int64_t number = report_.frames;
      if (!advance_all(streams)) break;
      if (plans_) plan_ = plans_();
      if (plans_ && !plan_) break;
      options_.progress.report(std::min(1.0, 1.0 * number / anchor_.processed.frames),
                               "Deflickering");
      const bool starts_shot = plan_ ? plan_->starts_shot : number == 0;
      if (starts_shot && number > 0) report_.cuts.push_back(number);
      if (options_.network) {
        lead_by_network(anchor);
      } else {
        options_.plain ? lead_plainly(anchor) : lead(anchor);
      }
      for (int k = 0; k < std::ssize(streams); ++k) {
        Stream& stream = streams[k];
        if (&stream != &anchor) follow(stream, anchor.now, starts_shot);
        tally.add(stream.now, stream.before, starts_shot || !has_flow ? nullptr : &stream.flow);
        take({k, number, starts_shot, stream.now.processed, stream.now.result});
      }
    }
    if (options_.progress.cancelled()) return {Status::cancelled};
    tally.fill(report_);
    if (!anchor_.original) report_.warping_error.original = std::nan("");
    if (!has_flow) report_.warping_error = {std::nan(""), std::nan(""), std::nan("")};
    return report_;
  }

 private:
  bool advance_all(std::vector<Stream>& streams) const {
    const bool more = streams[0].advance();
    for (std::size_t k = 1; k < streams.size(); ++k) {
      if (streams[k].advance() == more) continue;
      throw InputError(fmt::format("{} ends after {} frames, but {} has more",
                                   cameras_[more ? k : 0].processed.name, report_.frames,
                                   cameras_[more ? 0 : k].processed.name));
    }
    return more;
  }

  void reference_is_missing(std::int64_t frames) const {
    if (options_.progress.cancelled()) return;
    throw InputError(fmt::format("the reference is frame {}, but {} has only frames 0 to {}",
                                 *options_.reference, anchor_.processed.name, frames - 1));
  }

  /// Every frame of its shot is to keep the reference's excess.
  void find_reference() {
    const auto plans = plans_for(anchor_, options_);
    for (std::int64_t number = 0; number <= *options_.reference; ++number) {
      options_.progress.report(0, "Finding the reference");
      std::optional<Plan> plan = plans();
      if (!plan) return reference_is_missing(number);
      if (plan->starts_shot) reference_shot_ = number;
      kept_excess_ = std::move(plan->excess.coefficients);
    }
  }

  void lead(Stream& stream) {
    Moment& now = stream.now;
    const std::int64_t shot = report_.cuts.empty() ? 0 : report_.cuts.back();
    if (shot == reference_shot_) plan_->excess.coefficients -= kept_excess_;
    plan_->excess.undo(now.processed.rgb, now.result.rgb);
    stream.flow = std::move(plan_->flow);
    if (anchor_.original)
      regularise(stream, !plan_->starts_shot && report_.frames != options_.reference);
  }

  void lead_by_network(Stream& stream) {
    if (plan_->starts_shot) steadier_ = options_.network();
    steadier_(stream.now.original.rgb, stream.now.processed.rgb, stream.now.result.rgb);
    stream.flow = std::move(plan_->flow);
  }

  /// Towards the given neighbours, and the frame before if it `follows` that.
  void regularise(Stream& stream, bool follows, std::vector<Neighbour> neighbours = {}) {
    Moment& now = stream.now;
    if (follows) neighbours.push_back({stream.flow, stream.before.settled, 1, memory()});
    regulariser_.apply(now.original.rgb, neighbours, plan_ ? &plan_->look : nullptr, now.result.rgb,
                       now.settled);
  }

  /// The share of the last frame's correction that the next inherits.
  [[nodiscard]] float memory() const {
    return options_.plain ? 1 : static_cast<float>(1 - 1 / (1 + options_.smoothing / 4.0));
  }

  void find_own_flow(Stream& stream, bool has_before) const {
    Colours small = thumbnail(stream.now.original.rgb);
    if (has_before) stream.flow = find_flow(small, stream.small, options_.matching);
    stream.small = std::move(small);
  }

  void step_plainly(Stream& stream, bool follows) {
    stream.now.result.rgb = stream.now.processed.rgb;
    regularise(stream, follows);
  }

  /// The frames up to the reference wait on disk, and are replaced there by their results.
  void solve_backwards() {
    Stream stream(anchor_);
    const std::int64_t reference = *options_.reference;
    for (std::int64_t number = 0; number <= reference; ++number) {
      if (options_.progress.cancelled() || !stream.advance()) return reference_is_missing(number);
      options_.progress.report(0, "Finding the reference");
      store_.put(2 * number, stream.now.original.rgb);
      store_.put(2 * number + 1, stream.now.processed.rgb);
    }
    step_plainly(stream, false);
    find_own_flow(stream, false);
    for (std::int64_t number = reference - 1; number >= 0 && !options_.progress.cancelled();
         --number) {
      std::swap(stream.now, stream.before);
      store_.get(2 * number, stream.now.original.rgb);
      store_.get(2 * number + 1, stream.now.processed.rgb);
      find_own_flow(stream, true);
      step_plainly(stream, true);
      store_.put(2 * number + 1, stream.now.result.rgb);
    }
  }

  void lead_plainly(Stream& stream) {
    const std::int64_t reference = options_.reference.value_or(0);
    find_own_flow(stream, report_.frames > 0);
    if (report_.frames >= reference) return step_plainly(stream, report_.frames > reference);
    store_.get(2 * report_.frames + 1, stream.now.result.rgb);
    regularise(stream, false);
  }

  /// Another camera takes the anchor's look, whatever was done to its own colours.
  void follow(Stream& stream, const Moment& anchor, bool starts_shot) {
    Moment& now = stream.now;
    find_own_flow(stream, !starts_shot);
    const Colours seen = thumbnail(anchor.original.rgb);
    const Flow across = find_flow(stream.small, seen, options_.matching);
    now.result.rgb = now.processed.rgb;
    if (plan_) {
      const Colours own = thumbnail(now.processed.rgb);
      Colours theirs = thumbnail(anchor.result.rgb);
      plan_->look.add_to(theirs, -1, seen, theirs);
      Colours wanted;
      plan_->look.add_to({-own[0], -own[1], -own[2]}, 1, stream.small, wanted);
      Plane weights(own[0].rows(), own[0].cols());
      warp_rows(across, planes_of({&seen, &theirs}), [&](const WarpedRow& row) {
        weights.row(row.y) = trust(stream.small, row, 0, options_.alpha) + 0.02F;
        for (int c = 0; c < 3; ++c) wanted[c].row(row.y) += row.values.row(3 + c);
      });
      fit_robustly(own, wanted, weights).add_to(now.result.rgb, 1, now.result.rgb, now.result.rgb);
    }
    // The anchor has no error of its own to pass on, so it pulls harder than the frame before.
    regularise(stream, !starts_shot, {{across, anchor.settled, plan_ ? 5.0F : 1.0F}});
  }

  std::vector<CameraClips> cameras_;
  const DeflickerOptions& options_;
  const CameraClips& anchor_;
  Regulariser regulariser_;
  std::function<std::optional<Plan>()> plans_;
  std::optional<Plan> plan_;
  Steadier steadier_;
  std::int64_t reference_shot_ = -1;  ///< Its first frame.
  Eigen::MatrixX3f kept_excess_;
  FrameStore store_;
  DeflickerReport report_;
};

}  // namespace

DeflickerReport deflicker(std::span<const CameraClips> cameras,
                          const std::function<void(const Deflickered&)>& take,
                          const DeflickerOptions& options) {
  if (options.anchor < 0 || options.anchor >= std::ssize(cameras))
    throw InputError(fmt::format("the anchor is camera {}, from 0, but there are {}",
                                 options.anchor, cameras.size()));
  if (!(options.smoothing >= 1 && options.smoothing <= 100))
    throw InputError(
        fmt::format("the smoothing is from 1 to 100 frames, not {}", options.smoothing));
  if (!(options.lambda.value_or(0) >= 0) || !(options.alpha >= 0) ||
      options.reference.value_or(0) < 0)
    throw InputError("lambda, alpha and the reference must not be negative");
  const Clip& model = cameras[options.anchor].processed;
  if (options.network && (cameras.size() > 1 || !cameras[0].original || options.reference))
    throw InputError(
        "the learned method takes one original and one processed clip, and no reference");
  if (options.reference >= model.frames)
    throw InputError(fmt::format("the reference is frame {}, but {} has only frames 0 to {}",
                                 *options.reference, model.name, model.frames - 1));
  std::vector<CameraClips> checked(cameras.begin(), cameras.end());
  for (auto& [original, processed] : checked) {
    if (processed.width != model.width || processed.height != model.height) {
      throw InputError(fmt::format("{} is {}×{}, but {} is {}×{}", processed.name, processed.width,
                                   processed.height, model.name, model.width, model.height));
    }
    if (original) original = matched(*original, processed);
    if (!original && (options.plain || cameras.size() > 1))
      throw InputError(processed.name +
                       ": the plain method, and several cameras, need the original clips too");
  }
  return Run(std::move(checked), options).run(take);
}

}  // namespace ot
