#pragma once

#include <filesystem>

#include "ot/core/array.hpp"
#include "ot/core/image.hpp"

namespace ot::demo {

/// A sampled function, with an array for each channel.
struct Field {
  enum class Kind {
    array,
    picture,  ///< Red, green and blue as encoded, times alpha if that follows.
    hdr,      ///< log(1 + light).
  };

  Kind kind = Kind::array;
  std::vector<Array> channels;
  int depth = 8;

  [[nodiscard]] const std::vector<std::size_t>& shape() const { return channels[0].shape; }
};

std::vector<std::string> field_extensions();

/// Pictures are reduced to `max_side`.
Field read_field(const std::filesystem::path& file, int max_side);
Field field_of(const Image& image);

/// Gives both one kind, one set of channels and the first's shape. Throws InputError on different
/// ranks.
void make_alike(Field& first, Field& second);

/// Of a picture or an HDR one.
Image image_of(const Field& field);

/// As an array, with any channels last, or as .hdr.
void write_field(const std::filesystem::path& file, const Field& field);

}  // namespace ot::demo
