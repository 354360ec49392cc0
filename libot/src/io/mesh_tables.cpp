#include "io/mesh_tables.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "io/input.hpp"
#include "io/stored.hpp"
#include "io/text_fields.hpp"

namespace ot::io {
namespace {

/// The words of a text, a line at a time.
class Words {
 public:
  explicit Words(std::string text) : text_(std::move(text)), lines_(split_lines(text_)) {}
  Words(const Words&) = delete;
  Words& operator=(const Words&) = delete;

  void next_line() {
    if (line_ == lines_.size()) fail("is cut short");
    split_fields(lines_[line_++].text, ' ', words_);
    next_ = 0;
  }
  [[nodiscard]] bool has_word() const { return next_ < words_.size(); }

  std::string_view word() {
    if (!has_word()) refuse("is cut short");
    return words_[next_++];
  }

  double number() {
    const std::string_view text = word();
    const std::optional<double> value = parse_number(text);
    if (!value) refuse(quote(text) + " is not a number");
    return *value;
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    fail("line {}: {}", lines_[line_ - 1].number, cause);
  }

 private:
  std::string text_;
  std::vector<Line> lines_;
  std::vector<std::string_view> words_;
  std::size_t line_ = 0;
  std::size_t next_ = 0;
};

/// A count, or the number of a vertex.
int whole(double value) {
  if (!(value >= 0 && value < 0x1p31) || value != std::floor(value))
    fail("has {} where a count or a vertex's number should be", value);
  return static_cast<int>(value);
}

struct Type {
  std::array<std::string_view, 2> names;
  std::size_t size;
  double (*load)(const char* at, bool swap);
};

template <class Stored>
constexpr Type type(std::string_view name, std::string_view other) {
  return {{name, other}, sizeof(Stored), load<Stored>};
}

const Type* type_named(std::string_view name, const Words& header) {
  static constexpr std::array types{
      type<std::int8_t>("char", "int8"),    type<std::uint8_t>("uchar", "uint8"),
      type<std::int16_t>("short", "int16"), type<std::uint16_t>("ushort", "uint16"),
      type<std::int32_t>("int", "int32"),   type<std::uint32_t>("uint", "uint32"),
      type<float>("float", "float32"),      type<double>("double", "float64")};
  for (const Type& known : types) {
    if (std::ranges::count(known.names, name) > 0) return &known;
  }
  header.refuse(quote(name) + " is not a type of PLY");
}

struct Property {
  const Type* length = nullptr;  ///< Null unless it is a list.
  const Type* value = nullptr;
  int axis = -1;  ///< Of a vertex.
  bool is_corners = false;
};

struct Element {
  std::string name;
  int count;
  std::vector<Property> properties;

  [[nodiscard]] bool is_vertex() const { return name == "vertex" || name == "vertices"; }
  [[nodiscard]] bool is_face() const { return name == "face" || name == "faces"; }
};

Property read_property(Words& header, const Element& element) {
  Property property;
  std::string_view word = header.word();
  if (word == "list") {
    property.length = type_named(header.word(), header);
    word = header.word();
  }
  property.value = type_named(word, header);
  const std::string_view name = header.word();
  if (element.is_vertex() && (name == "x" || name == "y" || name == "z"))
    property.axis = name[0] - 'x';
  property.is_corners = element.is_face() && (name == "vertex_indices" || name == "vertex_index");
  return property;
}

std::vector<Element> read_elements(Words& header, std::string& format) {
  header.next_line();
  if (header.word() != "ply") fail("is not a PLY file, which starts with \"ply\"");
  std::vector<Element> elements;
  for (std::string_view key; key != "end_header";) {
    header.next_line();
    key = header.word();
    if (key == "format") format = header.word();
    if (key == "element") elements.push_back({std::string(header.word()), whole(header.number())});
    if (key != "property") continue;
    if (elements.empty()) header.refuse("a property comes before any element");
    elements.back().properties.push_back(read_property(header, elements.back()));
  }
  for (const Element& element : elements) {
    for (int axis = 0; axis < 3 && element.is_vertex(); ++axis) {
      if (std::ranges::count(element.properties, axis, &Property::axis) == 0)
        fail("its vertices have no {}", "xyz"[axis]);
    }
  }
  return elements;
}

/// `start` begins an item, and `take` gives its next value.
Polygons read_items(const std::vector<Element>& elements, const auto& start, const auto& take) {
  Polygons all;
  for (const Element& element : elements) {
    for (int item = 0; item < element.count && !element.properties.empty(); ++item) {
      start();
      if (element.is_vertex()) all.points.emplace_back(0, 0, 0);
      for (const auto& [length, type, axis, is_corners] : element.properties) {
        if (is_corners) all.faces.emplace_back();
        for (int left = length != nullptr ? whole(take(*length)) : 1; left > 0; --left) {
          const double value = take(*type);
          if (axis >= 0) all.points.back()[axis] = value;
          if (is_corners) all.faces.back().push_back(whole(value));
        }
      }
    }
  }
  return all;
}

}  // namespace

Polygons decode_off(std::string text) {
  // ModelNet's files lack the space in "OFF 8 6 0".
  if (text.starts_with("OFF") && is_digit(text[3])) text.insert(text.begin() + 3, ' ');
  Words words(std::move(text));
  words.next_line();
  // Letters before it announce colours, normals or texture coordinates, which follow the position.
  const std::string_view kind = words.word();
  if (!kind.ends_with("OFF") || kind.find_first_not_of("STCN") != kind.size() - 3)
    fail("is not an OFF file of three dimensions");
  if (!words.has_word()) words.next_line();
  const int points = whole(words.number());
  const int faces = whole(words.number());
  Polygons all;
  while (std::ssize(all.points) < points) {
    words.next_line();
    for (double& coordinate : all.points.emplace_back()) coordinate = words.number();
  }
  while (std::ssize(all.faces) < faces) {
    words.next_line();
    auto& corners = all.faces.emplace_back();
    for (int left = whole(words.number()); left > 0; --left)
      corners.push_back(whole(words.number()));
  }
  return all;
}

Polygons decode_ply(std::string bytes, bool is_binary) {
  std::string format;
  if (!is_binary) {
    Words words(std::move(bytes));
    const std::vector<Element> elements = read_elements(words, format);
    return read_items(
        elements, [&] { words.next_line(); }, [&](const Type&) { return words.number(); });
  }
  const std::size_t end = bytes.find('\n', bytes.find("end_header"));
  if (end == bytes.npos) fail("is cut short");
  Words header(bytes.substr(0, end));
  const std::vector<Element> elements = read_elements(header, format);
  const bool swap = (format == "binary_big_endian") != (std::endian::native == std::endian::big);
  std::string_view rest = std::string_view(bytes).substr(end + 1);
  return read_items(
      elements, [] {},
      [&](const Type& type) {
        if (rest.size() < type.size) fail("is cut short");
        const double value = type.load(&rest[0], swap);
        rest.remove_prefix(type.size);
        return value;
      });
}

}  // namespace ot::io
