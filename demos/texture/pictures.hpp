#pragma once

#include "ot/graphics/texture.hpp"
#include "viewer/file_cache.hpp"

namespace ot::demo {

/// A spectrum's picture shows up to this many cycles a pixel.
inline constexpr double shown_frequency = 0.25;

std::vector<viewer::PictureSource> sample_textures();

/// The texture whose spectrum has a spot at each pair of `spots`, and opposite it. Both numbers run
/// from 0 to 1 across a spectrum's picture.
Image painted_texture(const std::vector<double>& spots);

Image spectrum_picture(const Plane& amplitudes);

/// Three by three.
Image tiled(const Image& tile);

/// Puts a round piece of a texture at a place of the polygon, on a square `chart`.
void add_swatch(Image& chart, glm::vec2 place, const Image& texture);

}  // namespace ot::demo
