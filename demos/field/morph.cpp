#include "field/morph.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <numbers>

namespace ot::demo {
namespace {

Eigen::Map<Eigen::ArrayXd> values_of(Array& array) {
  return {array.values.data(), std::ssize(array.values)};
}

/// Of a channel of log(1 + light).
double total_light(const Array& channel, bool on_sphere) {
  const auto rows = static_cast<Index>(channel.shape[0]);
  const Eigen::Map<const Eigen::ArrayXXd> lines(channel.values.data(),
                                                static_cast<Index>(channel.shape[1]), rows);
  const Eigen::ArrayXd sums = lines.expm1().colwise().sum();
  const Eigen::ArrayXd angles =
      (Eigen::ArrayXd::LinSpaced(rows, 0, static_cast<double>(rows - 1)) + 0.5) * std::numbers::pi /
      rows;
  return on_sphere ? (sums * angles.sin()).sum() : sums.sum();
}

}  // namespace

FieldMorph::FieldMorph(Ends ends, const MorphOptions& options)
    : ends_(std::move(ends)),
      on_sphere_(options.space == Space::sphere),
      commons_(ends_[0].channels.size()),
      channels_(ends_[0].channels.size()) {
  if (options.invert) {
    white_ = ends_[0].kind == Field::Kind::picture ? 1 : -HUGE_VAL;
    for (const Field& end : ends_) {
      for (const Array& channel : end.channels)
        white_ = std::max(*white_, std::ranges::max(channel.values));
    }
  }
  const std::vector<Progress> shares = options.interpolation.progress.split(channels_.size());
  tbb::parallel_for(std::size_t{0}, channels_.size(), [&](std::size_t c) {
    const auto repeats = [c](const Field& end) {
      return end.channels[c].values == end.channels[c - 1].values;
    };
    if (c > 0 && c < 3 && std::ranges::all_of(ends_, repeats)) return;
    GridInterpolationOptions own = options;
    own.interpolation.progress = shares[c];
    std::array pair{turned(ends_[0].channels[c], c), turned(ends_[1].channels[c], c)};
    if (options.keeps_common) {
      commons_[c] = values_of(pair[0]).min(values_of(pair[1]));
      for (Array& end : pair) values_of(end) -= commons_[c];
    }
    channels_[c].emplace(pair[0], pair[1], own);
  });
}

Array FieldMorph::turned(Array channel, std::size_t index) const {
  if (white_ && index < 3) values_of(channel) = *white_ - values_of(channel);
  return channel;
}

Status FieldMorph::status() const {
  for (const auto& channel : channels_) {
    if (channel && channel->status() != Status::converged) return channel->status();
  }
  return Status::converged;
}

Field FieldMorph::at(double t) const {
  Field field{ends_[0].kind, std::vector<Array>(channels_.size()), ends_[0].depth};
  tbb::parallel_for(std::size_t{0}, channels_.size(), [&](std::size_t c) {
    if (!channels_[c]) return;
    Array moved = channels_[c]->at(t);
    if (commons_[c].size() > 0) values_of(moved) += commons_[c];
    Array& channel = field.channels[c] = turned(std::move(moved), c);
    if (field.kind != Field::Kind::hdr) return;
    // Moving logarithms does not keep the light itself.
    const double wanted = std::lerp(total_light(ends_[0].channels[c], on_sphere_),
                                    total_light(ends_[1].channels[c], on_sphere_), t);
    Array still = channel;
    values_of(still) = white_ || commons_[c].size() == 0
                           ? Eigen::ArrayXd::Zero(values_of(still).size())
                           : commons_[c];
    const double stays = total_light(still, on_sphere_);
    const double scale = (wanted - stays) / (total_light(channel, on_sphere_) - stays);
    if (!(scale > 0 && scale < 1e6)) return;
    const Eigen::ArrayXd base = values_of(still).expm1();
    values_of(channel) = (base + scale * (values_of(channel).max(0).expm1() - base)).log1p();
  });
  for (std::size_t c = 0; c < channels_.size(); ++c) {
    if (!channels_[c]) field.channels[c] = field.channels[c - 1];
  }
  return field;
}

Field FieldMorph::blend_at(double t) const {
  Field field = ends_[0];
  const bool hdr = field.kind == Field::Kind::hdr;
  for (std::size_t c = 0; c < field.channels.size(); ++c) {
    std::vector<double>& values = field.channels[c].values;
    std::ranges::transform(
        values, ends_[1].channels[c].values, values.begin(), [&](double a, double b) {
          return hdr ? std::log1p(std::max(std::lerp(std::expm1(a), std::expm1(b), t), 0.0))
                     : a + t * (b - a);
        });
  }
  return field;
}

}  // namespace ot::demo
