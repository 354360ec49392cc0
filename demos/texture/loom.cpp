#include "texture/loom.hpp"

#include <fmt/format.h>

#include "viewer/polygon.hpp"

namespace ot::demo {

Status Loom::run(const Settings& settings, viewer::JobContext& context,
                 const std::function<void(const Result&)>& publish) {
  const viewer::Request& request = settings.request;
  if (!prepare(settings, context)) return Status::cancelled;
  Result result{request.inputs, cards_};
  result.paints = settings.paints;
  Vector weights = Eigen::Map<const Vector>(settings.weights.data(), std::ssize(settings.weights));
  if (!request.wants_preview) program::check_weights(settings.weights, cards_.size(), "exemplars");
  if (weights.size() != std::ssize(cards_)) weights = {};
  const program::Size size = settings.size.width > 0 ? settings.size : size_;
  const auto weave = [&](const TextureMix& mix, bool rough) {
    const int most = rough ? 512 : TextureMixer::max_side;
    return std::make_shared<Image>(mixer_->synthesize(mix, std::min(size.width, most),
                                                      std::min(size.height, most), request.seed));
  };
  const auto picture = [](Image image) { return std::make_shared<Image>(std::move(image)); };
  for (const bool rough : {true, false}) {
    if (rough && !request.wants_preview) continue;
    const TextureMix mix =
        mixer_->mix(weights, {rough, {.tolerance = 1e-4, .progress = {context.progress.stop}}});
    if (mix.status != Status::converged) return mix.status;
    result.weights = {mix.weights.begin(), mix.weights.end()};
    result.pictures[transport] = weave(mix, rough);
    result.complete = !rough;
    if (request.wants_views) {
      for (std::size_t k = 0; k < cards_.size() && cards_.size() > 1; ++k)
        result.cards[k].weight = result.weights[k];
      const TextureMix blend = mixer_->blend(weights);
      result.pictures[linear] = weave(blend, rough);
      result.pictures[transport_spectrum] = picture(spectrum_picture(mix.amplitudes));
      result.pictures[linear_spectrum] = picture(spectrum_picture(blend.amplitudes));
      result.pictures[tiles] =
          picture(settings.paints
                      ? spectrum_picture(
                            mixer_->blend(Vector::Unit(mix.weights.size(), mix.weights.size() - 1))
                                .amplitudes)
                      : tiled(*result.pictures[transport]));
      if (!rough && !draw_chart(request.seed, context.progress)) return Status::cancelled;
      result.pictures[chart] = chart_;
    }
    publish(result);
  }
  return Status::converged;
}

bool Loom::prepare(const Settings& settings, viewer::JobContext& context) {
  const program::Paths& files = settings.request.inputs;
  if (settings.spots.size() % 2 != 0 ||
      std::ranges::any_of(settings.spots, [](double at) { return at > 1; }))
    throw InputError("--spots takes pairs of numbers from 0 to 1");
  const viewer::Pictures pictures =
      cache_.load(files.empty() ? sample_textures()
                                : std::vector<viewer::PictureSource>(files.begin(), files.end()),
                  context);
  if (context.progress.cancelled()) return false;
  const auto key = std::tuple(pictures, settings.paints, settings.spots);
  if (mixer_ && key == prepared_) return true;
  mixer_.reset();
  std::vector<Image> exemplars;
  cards_.clear();
  for (const auto& picture : pictures) {
    if (std::max(picture->content.width, picture->content.height) > TextureMixer::max_side)
      throw InputError(
          fmt::format("{}: is over {} pixels a side", picture->name(), TextureMixer::max_side));
    exemplars.push_back(picture->content);
    cards_.push_back(picture->card);
  }
  const Image& largest = *std::ranges::max_element(exemplars, {}, &Image::size);
  size_ = {largest.width, largest.height};
  if (settings.paints)
    cards_.push_back({"Painted", std::make_shared<Image>(
                                     exemplars.emplace_back(painted_texture(settings.spots)))});
  mixer_.emplace(exemplars);
  prepared_ = key;

  Image corners(560, 560);
  std::ranges::fill(corners.pixels, 0.0F);
  const std::vector<glm::vec2> spots = viewer::swatch_places(static_cast<int>(exemplars.size()));
  for (std::size_t k = 0; k < exemplars.size(); ++k)
    add_swatch(corners, spots[spots.size() - exemplars.size() + k], exemplars[k]);
  chart_ = std::make_shared<Image>(std::move(corners));
  swatches_ = 0;
  return true;
}

bool Loom::draw_chart(std::uint32_t seed, const Progress& progress) {
  const int corners = static_cast<int>(cards_.size());
  const std::vector<glm::vec2> spots = viewer::swatch_places(corners);
  for (; swatches_ < std::ssize(spots) - corners; ++swatches_) {
    if (progress.cancelled()) return false;
    progress.report(swatches_ / static_cast<double>(spots.size()), "Mixing");
    const std::vector<double> weights = viewer::weights_at(spots[swatches_], corners);
    const TextureMix mix =
        mixer_->mix(Eigen::Map<const Vector>(weights.data(), corners), {.rough = true});
    auto next = std::make_shared<Image>(*chart_);
    add_swatch(*next, spots[swatches_], mixer_->synthesize(mix, 256, 256, seed));
    chart_ = next;
  }
  return true;
}

}  // namespace ot::demo
