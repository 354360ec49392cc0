#pragma once

#include <array>

#include "texture/pictures.hpp"

namespace ot::demo {

using ImagePointer = std::shared_ptr<const Image>;

enum Place { chart, transport, linear, tiles, transport_spectrum, linear_spectrum, places };

struct Settings {
  viewer::Request request;
  std::vector<double> weights;
  std::vector<double> spots;
  bool paints = false;
  program::Size size;
};

struct Result {
  program::Paths files;
  std::vector<viewer::Card> cards;
  std::vector<double> weights;
  std::array<ImagePointer, places> pictures;
  bool paints = false;
  bool complete = false;
};

/// Computes mixes, and keeps what the next one can use again.
class Loom {
 public:
  Status run(const Settings& settings, viewer::JobContext& context,
             const std::function<void(const Result&)>& publish);

 private:
  bool prepare(const Settings& settings, viewer::JobContext& context);
  /// Goes on where it was cancelled.
  bool draw_chart(std::uint32_t seed, const Progress& progress);

  viewer::PictureCache cache_ = viewer::picture_cache(0);
  std::tuple<viewer::Pictures, bool, std::vector<double>> prepared_;
  std::optional<TextureMixer> mixer_;
  std::vector<viewer::Card> cards_;
  program::Size size_;
  ImagePointer chart_;
  int swatches_ = 0;
};

}  // namespace ot::demo
