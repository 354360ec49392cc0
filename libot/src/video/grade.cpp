#include "ot/video/grade.hpp"

#include <numeric>
#include <random>

#include "ot/core/error.hpp"
#include "ot/video/resample.hpp"
#include "video/edge_aware.hpp"
#include "video/rows.hpp"

namespace ot {
namespace {

using Frames = std::vector<std::int64_t>;

/// Summed over the segments. A clip with one lends it to both.
double cost_between(const ClipTones& a, std::int64_t i, const ClipTones& b, std::int64_t j) {
  double cost = 0;
  for (std::size_t s = 0; s < a.segments.size(); ++s)
    cost += tones_cost(a.segments[s][i], b.segments[s % b.segments.size()][j]);
  return cost;
}

/// K-medoids, among at most 200 frames: each in turn is replaced by the best in its place.
Frames find_medoids(const ClipTones& model, int wanted) {
  const std::int64_t frames = std::ssize(model.still_since);
  const int count = static_cast<int>(std::min<std::int64_t>(frames, 200));
  const auto frame_of = [&](int k) { return k * frames / count; };
  Eigen::ArrayXXd distances = Eigen::ArrayXXd::Zero(count, count);
  parallel_for(count, 1, [&](int i) {
    for (int j = 0; j < i; ++j)
      distances(i, j) = distances(j, i) =
          std::sqrt(std::max(cost_between(model, frame_of(i), model, frame_of(j)), 0.0));
  });
  std::vector<int> medoids;
  const std::size_t size = std::min(wanted, count);
  for (std::size_t turn = 0; turn < 6 * size; ++turn) {
    if (medoids.size() == size) medoids.erase(medoids.begin());
    Eigen::ArrayXd nearest = Eigen::ArrayXd::Constant(count, 1e9);
    for (const int other : medoids) nearest = nearest.min(distances.col(other));
    distances.min(nearest.replicate(1, count)).colwise().sum().minCoeff(&medoids.emplace_back());
  }
  Frames chosen(size);
  std::ranges::transform(medoids, chosen.begin(), frame_of);
  std::ranges::sort(chosen);
  chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  return chosen;
}

/// Drawn in proportion to 1 / curvature, one from each equal share, and moved downhill.
Frames draw_keyframes(std::span<const float> curvature, double spacing, std::uint32_t seed) {
  const auto count = std::ssize(curvature);
  Frames keys(std::clamp<std::int64_t>(std::llround(count / spacing), 1, count));
  std::iota(keys.begin(), keys.end(), 0);
  if (std::ssize(keys) == count) return keys;
  std::vector<double> sums(count);
  std::transform_inclusive_scan(curvature.begin(), curvature.end(), sums.begin(), std::plus(),
                                [](float value) { return 1 / (value + 0.05); });
  std::mt19937 random(seed);
  for (std::int64_t& key : keys) {
    const double rank = (key + 0.25 + 0.5 * random() * 0x1p-32) / std::ssize(keys);
    key = std::ranges::lower_bound(sums, rank * sums.back()) - sums.begin();
    for (const int step : {-1, 1}) {
      while (key + step >= 0 && key + step < count && curvature[key + step] < curvature[key])
        key += step;
    }
  }
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

/// Each is added along a geodesic, as for a running mean.
template <class MapOf>
ToneMap mean_map(std::int64_t first, std::int64_t end, const MapOf& map_of) {
  const std::int64_t count = std::min<std::int64_t>(end - first, 64);
  ToneMap mean = map_of(first);
  for (std::int64_t k = 1; k < count; ++k)
    mean = geodesic(mean, map_of(first + k * (end - first) / count), 1.0 / (k + 1));
  return mean;
}

}  // namespace

VideoGrade::VideoGrade(const ClipTones& input, const ClipTones& model, const GradeOptions& options)
    : starts_(input.cuts), curvature_(input.still_since.size()), keys_(input.segments.size()) {
  if (input.still_since.empty() || model.still_since.empty())
    throw InputError("grading needs frames of the input and of the model");
  if (options.representatives < 1 || options.spacing < 1)
    throw InputError("the representatives and the keyframes' spacing must be at least 1");
  if (model.segments.size() > input.segments.size())
    throw InputError("a matte for the model needs one for the input too");
  representatives_ = find_medoids(model, options.representatives);
  starts_.insert(starts_.begin(), 0);
  starts_.push_back(std::ssize(curvature_));

  for (std::size_t shot = 0; shot + 1 < starts_.size(); ++shot) {
    const std::int64_t first = starts_[shot];
    const std::int64_t count = starts_[shot + 1] - first;
    std::vector<std::vector<ToneMap>> maps(keys_.size());
    Eigen::ArrayXd costs(representatives_.size());
    for (std::int64_t frame = first, chosen = -1; frame < first + count; ++frame) {
      for (Eigen::Index k = 0; k < costs.size(); ++k)
        costs[k] = cost_between(input, frame, model, representatives_[k]);
      // A shot changes its representative only for a clearly nearer one.
      if (chosen < 0 || costs.minCoeff() < 0.6 * costs[chosen]) costs.minCoeff(&chosen);
      matches_.push_back(static_cast<int>(chosen));
      for (std::size_t s = 0; s < maps.size(); ++s)
        maps[s].emplace_back(input.segments[s][frame],
                             model.segments[s % model.segments.size()][representatives_[chosen]]);
    }
    const std::span curvature(&curvature_[first], count);
    for (std::int64_t k = 0; count > 2 && k < count; ++k) {
      const std::int64_t middle = std::clamp<std::int64_t>(k, 1, count - 2);
      double sum = 0;
      for (const auto& path : maps)
        sum += squared_curvature(path[middle - 1], path[middle], path[middle + 1]);
      curvature[k] = static_cast<float>(std::sqrt(sum));
    }
    for (const std::int64_t key : draw_keyframes(curvature, options.spacing, options.seed)) {
      keyframes_.push_back(first + key);
      // Where the scene stands still, so does its grade, whatever blinks in it.
      const auto still =
          std::ranges::equal_range(input.still_since, input.still_since[first + key]);
      const std::int64_t from = still.front() - first;
      for (std::size_t s = 0; s < maps.size(); ++s) {
        keys_[s].push_back(options.spacing == 1
                               ? maps[s][key]
                               : mean_map(from, from + std::ssize(still),
                                          [&](std::int64_t k) { return maps[s][k]; }));
      }
    }
  }
}

ToneMap VideoGrade::map(std::int64_t frame, int segment) const {
  frame = std::clamp<std::int64_t>(frame, 0, starts_.back() - 1);
  const auto next_shot = std::ranges::upper_bound(starts_, frame);
  const auto after = std::ranges::upper_bound(keyframes_, frame) - keyframes_.begin();
  const std::vector<ToneMap>& keys = keys_.at(segment);
  if (after == 0 || keyframes_[after - 1] < next_shot[-1]) return keys[after];
  if (after == std::ssize(keys) || keyframes_[after] >= *next_shot) return keys[after - 1];
  return geodesic(
      keys[after - 1], keys[after],
      1.0 * (frame - keyframes_[after - 1]) / (keyframes_[after] - keyframes_[after - 1]));
}

ColourLut VideoGrade::shot_lut(std::size_t shot, int segment) const {
  return mean_map(starts_.at(shot), starts_.at(shot + 1),
                  [&](std::int64_t frame) { return map(frame, segment); })
      .lut();
}

void VideoGrade::apply(std::int64_t frame, Colours& colours, const Plane* matte, double strength,
                       bool keeps_halos) const {
  if (keys_.size() > 1 && (matte == nullptr || matte->rows() != colours[0].rows() ||
                           matte->cols() != colours[0].cols()))
    throw InputError("this grade needs a matte of the frame's size");
  if (strength == 0) return;
  const ColourLut back = map(frame).lut();
  const std::optional<ColourLut> front =
      keys_.size() > 1 ? std::optional(map(frame, 1).lut()) : std::nullopt;
  Colours moves;
  video::resize_like(moves, colours[0]);
  Plane change(moves[0].rows(), moves[0].cols());
  video::for_rows(change, [&](int y) {
    for (int x = 0; x < change.cols(); ++x) {
      const Rgb colour{colours[0](y, x), colours[1](y, x), colours[2](y, x)};
      const float share = front ? (*matte)(y, x) : 0;
      const Rgb behind = share < 1 ? back(colour) : Rgb();
      const Rgb ahead = share > 0 ? (*front)(colour) : Rgb();
      for (int c = 0; c < 3; ++c)
        moves[c](y, x) = behind[c] + share * (ahead[c] - behind[c]) - colour[c];
    }
    change.row(y) = luma(moves[0].row(y), moves[1].row(y), moves[2].row(y));
    for (Plane& plane : moves) plane.row(y) -= change.row(y);
  });
  if (!keeps_halos)
    video::smooth_within_edges(change, colours, std::max(change.rows(), change.cols()) / 100.0F,
                               0.01F);
  video::for_rows(change, [&](int y) {
    for (int c = 0; c < 3; ++c)
      colours[c].row(y) += static_cast<float>(strength) * (moves[c].row(y) + change.row(y));
  });
}

}  // namespace ot
