#pragma once

// The lines, fields and numbers of delimited text.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ot::io {

struct Line {
  std::string_view text;
  std::size_t number = 0;  ///< From 1.
};

/// The lines that hold more than comments, blanks and separators. Makes every line end in `text`
/// a line feed. A quoted field may span a few lines.
std::vector<Line> split_lines(std::string& text);

/// The separator of a table with one column.
inline constexpr char no_separator = '\n';

/// Replaces `fields` with those of the line, without blanks and quotes around them and without
/// empty ones at the end. The separator ' ' stands for any run of spaces and tabs.
void split_fields(std::string_view line, char separator, std::vector<std::string_view>& fields);

/// The value of a whole field, with a point or one comma as its decimal mark.
std::optional<double> parse_number(std::string_view field);

/// Whether a field is a number, a mistyped or formatted one, or a mark for a missing one.
bool looks_like_value(std::string_view field);

/// Whether a name in a header is one that programs put over row numbers.
bool is_index_name(std::string_view name);

/// A field in quotes, shortened and made printable, for a message.
std::string quote(std::string_view field);

inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

}  // namespace ot::io
