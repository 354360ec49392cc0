#include "ot/training/trainer.hpp"

#include <fmt/format.h>

#include <numbers>

#include "core/parallel.hpp"
#include "learned/layout.hpp"
#include "ot/core/error.hpp"
#include "training/dice.hpp"
#include "training/network.hpp"

namespace ot {
namespace {

using namespace training;

constexpr int pool_size = 48;       ///< A step draws from so many of the newest pairs.
constexpr int judged_frames = 3;    ///< Of each run. The perceptual loss costs more than the rest.
constexpr double pixel_weight = 2;  ///< Against the perceptual loss.
/// Against the paper's warping losses. Those and the perceptual one are all linear, so on their own
/// they either freeze a texture or leave it alone. This term gives the way between.
constexpr double share_weight = 0.16;
constexpr int validation_pairs = 48;

/// With the axes batch, time, channel, row and column.
struct Batch {
  at::Tensor original;
  at::Tensor processed;
  at::Tensor to_last;
  at::Tensor to_first;
};

/// Colours, then flows, which the first frame has as zeros.
at::Tensor packed(const TrainingPair& pair) {
  std::vector<at::Tensor> frames;
  for (int t = 0; t < pair_frames; ++t) {
    const int k = std::max(t - 1, 0);
    const at::Tensor flows = to_torch(std::array{pair.to_last[k].across, pair.to_last[k].down,
                                                 pair.to_first[k].across, pair.to_first[k].down});
    frames.push_back(
        at::cat({to_torch(pair.original[t]), to_torch(pair.processed[t]), flows * std::min(t, 1)}));
  }
  return at::stack(frames);
}

Batch batch_of(const std::vector<at::Tensor>& pairs, at::Device device) {
  const std::vector<at::Tensor> parts =
      at::stack(pairs).to(device).split_with_sizes({3, 3, 2, 2}, 2);
  return {parts[0], parts[1], parts[2], parts[3]};
}

/// Compares every frame after the first with the one before, or with the first, along the flow.
class Warp {
 public:
  Warp(const Batch& batch, bool to_first) : to_first_(to_first) {
    const at::Tensor flow = (to_first ? batch.to_first : batch.to_last).slice(1, 1).flatten(0, 1);
    const std::int64_t side = flow.size(3);
    const at::Tensor places = at::arange(side, flow.options());
    grid_ = at::stack({flow.select(1, 0) + places, flow.select(1, 1) + places.unsqueeze(1)}, 3) *
                (2.0 / (side - 1)) -
            1;
    mask_ = likeness(differences(batch.original)) * (grid_.abs().amax(3) <= 1).unsqueeze(1);
  }

  [[nodiscard]] at::Tensor differences(const at::Tensor& frames) const {
    const at::Tensor later = frames.slice(1, 1);
    const at::Tensor earlier =
        to_first_ ? frames.slice(1, 0, 1).expand_as(later) : frames.slice(1, 0, -1);
    return later.flatten(0, 1) - at::grid_sampler(earlier.flatten(0, 1), grid_, 0, 1, true);
  }

  /// The paper's Eq. 2, or Eq. 3.
  [[nodiscard]] at::Tensor loss(const at::Tensor& frames) const {
    return (mask_ * differences(frames).abs()).mean();
  }

  /// The paper's Eq. 5, for each run of the batch.
  [[nodiscard]] at::Tensor squared_errors(const at::Tensor& frames) const {
    return (mask_ * differences(frames).square()).reshape({frames.size(0), -1}).mean(1);
  }

  /// For each run, the share that is left of the squared error that the filter added.
  [[nodiscard]] at::Tensor shares_left(const Batch& batch, const at::Tensor& results) const {
    const at::Tensor own = squared_errors(batch.original);
    return (squared_errors(results) - own).relu() / (squared_errors(batch.processed) + own + 1e-4);
  }

 private:
  bool to_first_;
  at::Tensor grid_;
  at::Tensor mask_;
};

/// First the network runs to and fro over the frames, so that it learns what a long shot is like.
at::Tensor steadied(const Weights& weights, const Batch& batch, int sweeps) {
  Recurrence network(weights);
  const auto next = [&](int t) {
    return network.next(batch.original.select(1, t), batch.processed.select(1, t));
  };
  std::vector<at::Tensor> results;
  {
    const at::NoGradGuard warming_up;
    constexpr int last = pair_frames - 1;
    for (int k = sweeps * last; k > 0; --k) next(last - std::abs(k % (2 * last) - last));
    results.push_back(next(0));
  }
  for (int t = 1; t < pair_frames; ++t) results.push_back(next(t));
  return at::stack(results, 1);
}

}  // namespace

struct ConsistencyTrainer::State {
  TrainingOptions options;
  at::Device device;
  std::vector<Snippet> snippets;
  Weights features;
  Weights weights;
  std::array<Weights, 2> moments;  ///< Adam's.
  int steps = 0;
  std::map<int, at::Tensor> pool;
  std::vector<at::Tensor> held_out;

  [[nodiscard]] std::vector<at::Tensor> pairs(std::span<const Snippet> from, int first,
                                              int count) const {
    std::vector<TrainingPair> made(count);
    parallel_for(count, 1, [&](int k) {
      made[k] = make_training_pair(
          from, Dice{options.seed, static_cast<std::uint32_t>(first + k), 1}.seed());
    });
    std::vector<at::Tensor> tensors(count);
    std::ranges::transform(made, tensors.begin(), packed);
    return tensors;
  }

  at::Tensor cropped(const at::Tensor& pair, Dice& dice) const {
    const std::int64_t room = pair.size(3) - options.crop + 1;
    const at::Tensor rows = pair.narrow(2, dice.below(room), options.crop);
    return rows.narrow(3, dice.below(room), options.crop);
  }

  Batch draw(Dice& dice) {
    const int first = steps * std::max(options.batch / 4, 1);
    pool.erase(pool.begin(), pool.lower_bound(first));
    int next = first + static_cast<int>(pool.size());
    for (at::Tensor& pair : pairs(snippets, next, first + pool_size - next))
      pool[next++] = std::move(pair);
    std::vector<at::Tensor> drawn(options.batch);
    for (at::Tensor& pair : drawn) pair = cropped(pool.at(first + dice.below(pool_size)), dice);
    return batch_of(drawn, device);
  }

  /// The loss, and its perceptual part, which is of every third frame from `phase` on.
  [[nodiscard]] std::pair<at::Tensor, at::Tensor> loss(const Batch& batch,
                                                       const at::Tensor& results, int phase) const {
    const auto judged = [&](const at::Tensor& frames) {
      return frames.slice(1, 1 + phase, pair_frames, judged_frames).flatten(0, 1);
    };
    const at::Tensor distance =
        perceptual_distance(features, judged(results), judged(batch.processed));
    const Warp to_last(batch, false);
    const at::Tensor warping = to_last.loss(results) + Warp(batch, true).loss(results) +
                               share_weight * to_last.shares_left(batch, results).mean();
    return {distance + pixel_weight * (results - batch.processed).abs().mean() +
                options.steadiness * warping,
            distance};
  }

  void descend() {
    const at::NoGradGuard updating;
    at::Tensor length = at::zeros({}, device);
    for (const auto& [name, weight] : weights) length += weight.grad().square().sum();
    const at::Tensor shortening = (length.sqrt() + 1e-12).reciprocal().clamp_max(1);
    ++steps;
    const double cooling =
        std::cos(std::numbers::pi / 2 * std::min(1.0, 1.0 * steps / options.steps));
    const double rate =
        options.rate * std::min(steps / 30.0, 1.0) * (0.02 + 0.98 * cooling * cooling);
    for (auto& [name, weight] : weights) {
      const at::Tensor gradient = weight.grad() * shortening;
      const at::Tensor mean = moments[0][name].lerp_(gradient, 0.1) / (1 - std::pow(0.9, steps));
      const at::Tensor power =
          moments[1][name].lerp_(gradient.square(), 0.01) / (1 - std::pow(0.99, steps));
      weight.addcdiv_(mean, power.sqrt() + 1e-8, -rate);
      weight.mutable_grad().reset();
    }
  }

  void start_from(const ConsistencyModel& model) {
    weights = to_torch(model.weights(), device);
    for (auto& [name, weight] : weights) {
      for (Weights& moment : moments) moment[name] = at::zeros_like(weight);
      weight.requires_grad_();
    }
  }
};

ConsistencyTrainer::ConsistencyTrainer(std::vector<Snippet> snippets, const Features& features,
                                       const TrainingOptions& options)
    : state_(new State{options, device_for(options.device), std::move(snippets)}) {
  State& s = *state_;
  if (s.snippets.size() < 10) throw InputError("training needs ten snippets or more");
  if (options.crop < 16 || options.crop % learned::cell != 0 ||
      options.crop > s.snippets[0][0][0].rows())
    throw InputError(fmt::format(
        "the crop is a multiple of 8, from 16 to the snippets' side, not {}", options.crop));
  if (options.steps < 1 || options.batch < 1 || !(options.rate > 0) || !(options.steadiness >= 0))
    throw InputError(
        "the steps, the batch and the rate must be positive, and the steadiness not negative");
  s.features = to_torch(features.layers(), s.device);
  s.start_from(ConsistencyModel(options.size, options.seed));
  const std::size_t kept = s.snippets.size() / 10;
  const int count = std::min(validation_pairs, 2 * static_cast<int>(kept));
  Dice dice{options.seed};
  for (const at::Tensor& pair : s.pairs(std::span(s.snippets).last(kept), -count, count))
    s.held_out.push_back(s.cropped(pair, dice).clone());
  s.snippets.resize(s.snippets.size() - kept);
}

ConsistencyTrainer::~ConsistencyTrainer() = default;

double ConsistencyTrainer::step() {
  State& s = *state_;
  Dice dice{s.options.seed, static_cast<std::uint32_t>(s.steps), 2};
  const Batch batch = s.draw(dice);
  const int sweeps = std::array{0, 0, 1, 1, 1, 3}[dice.below(6)];
  const at::Tensor loss =
      s.loss(batch, steadied(s.weights, batch, sweeps), s.steps % judged_frames).first;
  const auto value = loss.item<double>();
  if (!std::isfinite(value))
    throw InputError(fmt::format("training diverged at step {}; lower the rate", s.steps + 1));
  loss.backward();
  s.descend();
  return value;
}

int ConsistencyTrainer::steps_done() const {
  return state_->steps;
}

ValidationScores ConsistencyTrainer::validate() const {
  const State& s = *state_;
  const at::NoGradGuard judging;
  const Batch batch = batch_of(s.held_out, s.device);
  const at::Tensor results = steadied(s.weights, batch, 4);
  const auto [loss, distance] = s.loss(batch, results, 0);
  const Warp warp(batch, false);
  const auto error = [&](const at::Tensor& frames) {
    return warp.squared_errors(frames).sum().item<double>();
  };
  const double before = error(batch.processed);
  return {loss.item<double>(), (before - error(results)) / (before - error(batch.original)),
          distance.item<double>()};
}

ConsistencyModel ConsistencyTrainer::model() const {
  return ConsistencyModel(checkpoint());
}

Tensors ConsistencyTrainer::checkpoint() const {
  Tensors stored = ConsistencyModel(state_->options.size, 0).weights();
  for (const auto& [name, weight] : state_->weights) {
    stored.named[name] = from_torch(weight);
    for (const int k : {0, 1})
      stored.named[fmt::format("adam{}.{}", k + 1, name)] = from_torch(state_->moments[k].at(name));
  }
  stored.named["steps"] = {{1}, {static_cast<float>(state_->steps)}};
  return stored;
}

void ConsistencyTrainer::resume(const Tensors& checkpoint) {
  State& s = *state_;
  const ConsistencyModel model(checkpoint);
  for (const auto& [name, tensor] : this->checkpoint().named) {
    if (!checkpoint.named.contains(name) || checkpoint.named.at(name).shape != tensor.shape ||
        model.size().blocks != s.options.size.blocks)
      throw InputError("it is not a checkpoint of a model of this width and depth");
  }
  s.start_from(model);
  const Weights stored = to_torch(checkpoint, s.device);
  for (const auto& [name, weight] : s.weights) {
    for (const int k : {0, 1})
      s.moments[k][name] = stored.at(fmt::format("adam{}.{}", k + 1, name));
  }
  s.steps = static_cast<int>(std::clamp(checkpoint.named.at("steps").values[0], 0.0F, 1e7F));
  s.pool.clear();
}

}  // namespace ot
