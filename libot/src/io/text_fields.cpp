#include "io/text_fields.hpp"

#include <algorithm>
#include <charconv>

namespace ot::io {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_blank(char c) {
  return c == ' ' || c == '\t';
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// #N/A, #DIV/0!, #NAME? and the like, in any language. They are values gone wrong, not comments.
bool starts_with_error_code(std::string_view text) {
  text = text.substr(0, text.find_first_of(",;| \t"));
  const bool capitals = std::ranges::none_of(text, [](char c) { return c >= 'a' && c <= 'z'; });
  return text == "#N/A" || text == "#NV" || text == "#N/D" ||
         (text.size() > 4 && text[0] == '#' && capitals &&
          (text.back() == '!' || text.back() == '?'));
}

std::string_view without_comment(std::string_view line) {
  if (line.starts_with("#,") || line.starts_with("#;")) return line;  // A header over row numbers.
  for (std::size_t at = line.find('#'); at != npos; at = line.find('#', at + 1)) {
    const std::string_view before = line.substr(0, at);
    if ((at == 0 || is_blank(before.back())) && std::ranges::count(before, '"') % 2 == 0 &&
        !starts_with_error_code(line.substr(at))) {
      return before;
    }
  }
  return line;
}

// Where the line that starts `text` ends: at its line feed, unless that is inside a quoted field.
std::size_t line_length(std::string_view text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  const std::size_t open = line.find('"') == npos ? npos : line.rfind('"');
  if (open == npos || std::ranges::count(without_comment(line), '"') % 2 == 0 ||
      (open > 0 && line.find_first_of(",;|\t", open - 1) != open - 1)) {
    return line.size();
  }
  const std::size_t close = text.substr(0, open + 400).find('"', open + 1);
  const bool ends_field = close != npos && text.find_first_of(",;|\t\n", close) == close + 1;
  return ends_field ? std::min(text.find('\n', close), text.size()) : line.size();
}

std::optional<double> parse_plain(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size()) return {};
  if (error == std::errc()) return value;
  const bool underflow = text.find("e-") != npos || text.find("E-") != npos;
  return underflow ? std::optional(0.0) : std::nullopt;
}

}  // namespace

std::vector<Line> split_lines(std::string& text) {
  if (text.find('\r') != npos) {
    std::size_t size = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (text[i] != '\r' || text[i + 1] != '\n') text[size++] = text[i] == '\r' ? '\n' : text[i];
    }
    text.resize(size);
  }
  std::vector<Line> lines;
  std::string_view rest = text;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    if (rest.starts_with("\xef\xbb\xbf")) rest.remove_prefix(3);
    const std::string_view whole = rest.substr(0, line_length(rest));
    rest.remove_prefix(std::min(whole.size() + 1, rest.size()));
    const std::string_view line = without_comment(whole);
    if (line.find_first_not_of(" \t,;|\"\x1a") != npos || line == "\"\"")
      lines.push_back({line, number});
    if (whole.find('\n') != npos) number += std::ranges::count(whole, '\n');
  }
  return lines;
}

void split_fields(std::string_view line, char separator, std::vector<std::string_view>& fields) {
  fields.clear();
  for (std::size_t at = 0; at < line.size(); ++at) {
    while (at < line.size() && is_blank(line[at]) && (separator != '\t' || line[at] == ' ')) ++at;
    const std::size_t start = at;
    // A doubled quote closes the field and at once opens it again.
    while (at < line.size() && line[at] == '"')
      at = std::min(line.find('"', at + 1), line.size() - 1) + 1;
    at = separator == ' ' ? std::find_if(line.begin() + at, line.end(), is_blank) - line.begin()
                          : std::min(line.find(separator, at), line.size());
    std::string_view field = trim(line.substr(start, at - start));
    if (field.size() >= 2 && field.front() == '"' && field.back() == '"') {
      field = trim(field.substr(1, field.size() - 2));
    }
    fields.push_back(field);
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

std::optional<double> parse_number(std::string_view field) {
  if (const auto value = parse_plain(field)) return value;
  constexpr std::string_view minus = "\u2212";
  constexpr std::string_view hard_space = "\u00a0";
  while (field.starts_with(hard_space)) field.remove_prefix(hard_space.size());
  while (field.ends_with(hard_space)) field.remove_suffix(hard_space.size());
  std::string text(field);
  for (std::size_t at = 0; (at = text.find(minus, at)) != npos;)
    text.replace(at, minus.size(), 1, '-');
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == ',') text[i] = '.';
    if (text[i] == 'D' && (text[i + 1] == '+' || text[i + 1] == '-')) text[i] = 'e';  // Fortran.
  }
  return parse_plain(text);
}

bool looks_like_value(std::string_view field) {
  if (parse_number(field) || starts_with_error_code(field)) return true;
  for (const std::string_view missing : {"NA", "N/A", "n/a", "NULL", "null", "None", "-", "?"}) {
    if (field == missing) return true;
  }
  if (field >= "\uff10" && field < "\uff1a") return true;  // Starts with a full-width digit.
  // A digit before any letter, and few letters: "12%", "5 kg", "1O". 0xe2 starts signs such as €.
  const auto is_letter = [](unsigned char c) {
    return ((c | 32) >= 'a' && (c | 32) <= 'z') || (c >= 0xc3 && c != 0xe2);
  };
  const auto letter = std::ranges::find_if(field, is_letter);
  return std::any_of(field.begin(), letter, is_digit) &&
         std::ranges::count_if(field, is_letter) < 4;
}

bool is_index_name(std::string_view name) {
  return name.empty() || name == "#" || name == "Unnamed: 0";
}

std::string quote(std::string_view field) {
  std::size_t size = std::min<std::size_t>(field.size(), 40);
  while (size > 0 && size < field.size() && (field[size] & 0xc0) == 0x80) --size;
  std::string text(field.substr(0, size));
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' '; }, ' ');
  return '"' + text + (size < field.size() ? "…\"" : "\"");
}

}  // namespace ot::io
