#include "intrinsic/stroke_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "program/command.hpp"

namespace ot::demo {
namespace {

using program::Json;

constexpr const char* format_name = "libot strokes";
constexpr int version = 1;
constexpr std::array<std::string_view, 4> brush_names{"reflectance", "shading", "paint", "soften"};

float within(const Json& value, const char* name, float low, float high) {
  if (value.is_number() && value >= low && value <= high) return value;
  throw InputError(
      fmt::format("{} must be a number from {} to {}, not {}", name, low, high, value.dump()));
}

Stroke stroke_of(const Json& entry) {
  const auto* name = std::ranges::find(brush_names, entry.at("brush").get<std::string>());
  if (name == brush_names.end())
    throw InputError(fmt::format("the brush is one of {}", fmt::join(brush_names, ", ")));
  const Json& frame = entry.at("frame");
  if (!frame.is_number() || frame < 0 || frame > 1'000'000'000 || frame != frame.get<int>())
    throw InputError("the frame must be a whole number from 0, not " + frame.dump());
  Stroke stroke{static_cast<Brush>(name - brush_names.begin()), frame,
                within(entry.at("radius"), "the radius", 0, 1)};
  for (int c = 0; c < 3 && stroke.brush == Brush::paint; ++c)
    stroke.colour[c] = within(entry.at("colour").at(c), "a colour", 0, 1);
  for (const Json& point : entry.at("points"))
    stroke.points.emplace_back(within(point.at(0), "a point's x", -1, 2),
                               within(point.at(1), "a point's y", -1, 2));
  return stroke;
}

/// The shortest number that reads back as the same float.
double tidy(float value) {
  return Json::parse(fmt::format("{}", value));
}

}  // namespace

std::vector<Stroke> read_strokes(const std::filesystem::path& file) {
  std::vector<Stroke> strokes;
  std::string place;
  try {
    std::ifstream stream(file);
    if (!stream) throw InputError("cannot read it");
    const Json document = Json::parse(stream);
    if (!document.is_object() || document.value("format", "") != format_name)
      throw InputError("it is not a file of strokes");
    if (document.at("version") != version)
      throw InputError(fmt::format("it is of version {}, and this program reads {}",
                                   document["version"].dump(), version));
    for (const Json& entry : document.at("strokes")) {
      place = fmt::format("stroke {}: ", strokes.size() + 1);
      strokes.push_back(stroke_of(entry));
    }
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: {}{}", file.string(), place, error.what()));
  }
  return strokes;
}

std::string encode_strokes(std::span<const Stroke> strokes) {
  std::vector<std::string> lines;
  for (const Stroke& stroke : strokes) {
    Json entry{{"brush", brush_names[static_cast<int>(stroke.brush)]},
               {"frame", stroke.frame},
               {"radius", tidy(stroke.radius)}};
    for (int c = 0; c < 3 && stroke.brush == Brush::paint; ++c)
      entry["colour"].push_back(tidy(stroke.colour[c]));
    entry["points"] = Json::array();
    for (const Eigen::Vector2f& point : stroke.points)
      entry["points"].push_back({tidy(point.x()), tidy(point.y())});
    lines.push_back(entry.dump());
  }
  return fmt::format("{{\"format\": \"{}\", \"version\": {}, \"strokes\": [\n{}\n]}}\n",
                     format_name, version, fmt::join(lines, ",\n"));
}

}  // namespace ot::demo
