#include "field/field.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ot/core/error.hpp"
#include "ot/io/array.hpp"
#include "ot/io/grid.hpp"
#include "ot/io/image.hpp"
#include "ot/io/output.hpp"
#include "ot/lagrangian/grid_interpolation.hpp"

namespace ot::demo {

using Kind = Field::Kind;

std::vector<std::string> field_extensions() {
  std::vector<std::string> all = io::image_extensions();
  all.insert(all.end(), {".npy", ".csv", ".tsv", ".txt"});
  return all;
}

Field field_of(const Image& image) {
  const Array blank{{static_cast<std::size_t>(image.height), static_cast<std::size_t>(image.width)},
                    std::vector<double>(image.size())};
  const bool hdr = image.depth == 32;
  Field field{hdr ? Kind::hdr : Kind::picture, std::vector(image.has_alpha ? 4 : 3, blank),
              image.depth};
  for (std::size_t i = 0; i < image.size(); ++i) {
    const float* pixel = &image.pixels[4 * i];
    for (std::size_t c = 0; c < field.channels.size(); ++c)
      field.channels[c].values[i] =
          hdr ? std::log1p(srgb_to_linear(pixel[c])) : (c < 3 ? pixel[c] : 1) * pixel[3];
  }
  return field;
}

Field read_field(const std::filesystem::path& file, int max_side) {
  const std::string type = io::extension(file);
  if (const auto pictures = io::image_extensions(); std::ranges::count(pictures, type) > 0)
    return field_of(io::read_image(file, max_side));
  Array array = type == ".npy" ? io::read_array(file) : io::read_grid(file);
  if (array.shape.empty() || array.shape.size() > 6 || array.values.empty())
    throw InputError(file.string() + ": an array needs cells, and 1 to 6 dimensions");
  const auto bad =
      std::ranges::find_if(array.values, [](double value) { return !(std::abs(value) < 1e100); });
  if (bad != array.values.end())
    throw InputError(fmt::format("{}: value {} is not finite, or over 1e100", file.string(),
                                 bad - array.values.begin() + 1));
  return {Kind::array, {std::move(array)}};
}

void make_alike(Field& first, Field& second) {
  if (first.shape().size() != second.shape().size()) {
    throw InputError(fmt::format("has {} dimensions, but the first has {}", second.shape().size(),
                                 first.shape().size()));
  }
  if ((first.kind == Kind::array) != (second.kind == Kind::array))
    throw InputError("give two pictures or two arrays, not one of each");
  const std::vector<std::size_t> shape = first.shape();
  const bool hdr = first.kind == Kind::hdr || second.kind == Kind::hdr;
  const std::size_t count = hdr ? 3 : std::max(first.channels.size(), second.channels.size());
  for (Field* field : {&first, &second}) {
    if (hdr && field->kind != Kind::hdr) {
      Image image = image_of(*field);
      image.depth = 32;
      *field = field_of(image);
    }
    for (Array& channel : field->channels) channel = resized(channel, shape);
    field->channels.resize(count, {shape, std::vector(field->channels[0].values.size(), 1.0)});
  }
}

Image image_of(const Field& field) {
  Image image(static_cast<int>(field.shape()[1]), static_cast<int>(field.shape()[0]));
  image.depth = field.depth;
  image.has_alpha = field.channels.size() == 4;
  for (std::size_t i = 0; i < image.size(); ++i) {
    const auto at = [&](int c) { return static_cast<float>(field.channels[c].values[i]); };
    const float alpha = image.pixels[4 * i + 3] =
        image.has_alpha ? std::clamp(at(3), 0.0F, 1.0F) : 1;
    for (int c = 0; c < 3; ++c)
      image.pixels[4 * i + c] = field.kind == Kind::hdr ? linear_to_srgb(std::expm1(at(c)))
                                                        : at(c) / std::max(alpha, 1e-6F);
  }
  return image;
}

void write_field(const std::filesystem::path& file, const Field& field) {
  if (io::extension(file) == ".hdr") {
    if (field.kind == Kind::array) throw InputError(file.string() + ": write an array as .npy");
    return io::write_image(file, image_of(field));
  }
  if (field.kind == Kind::array) return io::write_array(file, field.channels[0]);
  const Image image = image_of(field);
  const std::size_t count = field.channels.size();
  Array array{{field.shape()[0], field.shape()[1], count}};
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    if (i % 4 < count)
      array.values.push_back(field.kind == Kind::hdr ? srgb_to_linear(image.pixels[i])
                                                     : image.pixels[i]);
  }
  io::write_array(file, array);
}

}  // namespace ot::demo
