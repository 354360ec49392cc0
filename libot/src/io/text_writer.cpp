#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "io/table.hpp"

namespace ot::io {
namespace {

// Beyond 21 digits, an exponent reads better.
bool prints_as_integer(double value) {
  return std::abs(value) < 1e21 && value == std::trunc(value);
}

void append_number(std::string& text, double value) {
  std::array<char, 32> digits;
  const auto result =
      prints_as_integer(value)
          ? std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed)
          : std::to_chars(digits.begin(), digits.end(), std::isnan(value) ? NAN : value);
  text.append(digits.begin(), result.ptr);
}

void append_name(std::string& text, std::string_view name) {
  const bool quoted = name.find_first_of(",;| \t\"#=") != name.npos;
  if (quoted) text += '"';
  for (const char c : name) text.append(c == '"' ? 2 : 1, c);
  if (quoted) text += '"';
}

}  // namespace

void write_text(OutputFile& file, const Array& array, char separator,
                std::span<const std::string> names) {
  const std::size_t columns = array.shape.size() == 2 ? array.shape[1] : 1;
  std::string text;
  for (std::size_t j = 0; j < names.size(); ++j) {
    append_name(text, names[j]);
    text += j + 1 == columns ? '\n' : separator;
  }
  // Two rare tables would be refused as ambiguous, were their first value not written as 0.0.
  const auto& values = array.values;
  const bool like_header = starts_with_column_numbers(array) &&
                           std::none_of(values.begin() + columns, values.end(), prints_as_integer);
  const bool like_decimals = separator == ',' && is_pairs_after_zero(array) &&
                             std::ranges::all_of(values, prints_as_integer);
  for (std::size_t i = 0; i < array.values.size(); ++i) {
    append_number(text, array.values[i]);
    if (i == 0 && names.empty() && (like_header || like_decimals)) text += ".0";
    text += (i + 1) % columns == 0 ? '\n' : separator;
    if (text.size() >= 1 << 20) {
      file.write(text);
      text.clear();
    }
  }
  file.write(text);
}

}  // namespace ot::io
