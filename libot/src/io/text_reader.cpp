#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "io/input.hpp"
#include "io/table.hpp"
#include "io/text_fields.hpp"

namespace ot::io {
namespace {

using Fields = std::vector<std::string_view>;
constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view plain_numbers =
    "save the numbers with decimal points and no thousands separators";

bool is_number(std::string_view field) {
  return parse_number(field).has_value();
}

bool contains(std::string_view text, char c) {
  return text.find(c) != npos;
}

std::string_view without_sign(std::string_view field) {
  if (field.starts_with("\u2212")) return field.substr(3);
  return field.substr(field.starts_with('-') || field.starts_with('+') ? 1 : 0);
}

bool is_integer(std::string_view field) {
  return !field.empty() && std::ranges::all_of(without_sign(field), is_digit);
}

// Whether a field would be a number but for marks between its digits.
bool has_only_marks(std::string_view field) {
  field = without_sign(field);
  return !field.empty() && field.find_first_not_of("0123456789.,' _\u00a0\u202f") == npos;
}

// Whether `mark` could be grouping thousands, as in 12,345.
bool could_be_grouped(std::string_view field, char mark) {
  field = without_sign(field);
  const std::size_t at = field.find(mark);
  return at >= 1 && at <= 3 && field[0] != '0' && field.size() == at + 4 &&
         is_integer(field.substr(at + 1));
}

// The line with each quoted stretch made one digit, so that only real separators remain.
std::string mask_quotes(std::string_view line) {
  std::string masked;
  bool quoted = false;
  for (const char c : line) {
    if (c == '"') quoted = !quoted;
    if (!quoted) masked += c == '"' ? '0' : c;
  }
  return masked;
}

// Decides on the first lines that hold mostly values, since titles may hold any punctuation.
char find_separator(std::span<const Line> lines) {
  std::string sample;
  std::string words;
  Fields fields;
  const Line* grouped = nullptr;  // A line with something like "1 234".
  bool spaces = false;
  bool tabs = false;
  for (const bool strict : {true, false}) {
    for (const Line& line : lines) {
      words = line.text;
      std::ranges::replace_if(
          words, [](char c) { return contains(",;|\"", c); }, ' ');
      split_fields(words, ' ', fields);
      if (strict ? !std::ranges::all_of(fields, is_number)
                 : std::ranges::none_of(fields, is_number)) {
        continue;
      }
      const std::string text = mask_quotes(line.text);
      split_fields(text, ' ', fields);
      for (std::size_t i = 1; i < fields.size(); ++i) {
        if (fields[i - 1].ends_with(',') || fields[i].starts_with(',')) continue;
        const std::string_view gap(fields[i - 1].end(), fields[i].begin());
        (contains(gap, '\t') ? tabs : spaces) = true;
        if (gap == " " && fields[i].size() >= 3 && is_integer(fields[i].substr(0, 3)) &&
            is_digit(fields[i][0]) && (fields[i].size() == 3 || !is_digit(fields[i][3]))) {
          if (grouped == nullptr) grouped = &line;
        }
      }
      sample += text;
      if (sample.size() > 100'000) break;
    }
    if (!sample.empty()) break;
  }
  if (contains(sample, ';')) return ';';
  if (contains(sample, '|')) return '|';
  if (tabs && (!spaces || grouped != nullptr)) return '\t';
  if (spaces && grouped != nullptr && contains(sample, ',')) {
    fail("line {}: {} could be split at commas or at spaces; {}", grouped->number,
         quote(grouped->text), plain_numbers);
  }
  if (spaces && (!contains(sample, ',') || !contains(sample, '.'))) return ' ';
  return contains(sample, ',') ? ',' : no_separator;
}

class TextReader {
 public:
  explicit TextReader(std::span<const Line> lines) : rows_(lines) {
    std::string_view first = lines.empty() ? "" : lines[0].text;
    if (first.starts_with('"')) first.remove_prefix(1);
    declared_ = first.starts_with("sep=") && first.size() > 4;
    if (declared_) rows_ = rows_.subspan(1);
    separator_ = declared_ ? first[4] : find_separator(rows_);
  }

  Array read() {
    const std::span<const Line> preamble = find_rows();
    check_preamble(preamble);
    Array table = parse_rows();
    check_decimal_marks();
    if (!preamble.empty()) {
      apply_header(preamble.back(), table);
    } else if (is_pairs_after_zero(table)) {
      refuse_decimal_pairs();
    } else if (starts_with_column_numbers(table) &&
               std::ranges::all_of(fields(rows_[0]), is_integer) &&
               !find_field(rows_.subspan(1), is_integer)) {
      fail(
          "line {}: {} could be column numbers; delete the line, or write its 0 as 0.0 if it is "
          "data",
          rows_[0].number, quote(rows_[0].text));
    }
    return table;
  }

 private:
  struct Place {
    std::size_t line;
    std::string_view field;
  };

  [[nodiscard]] Fields fields(const Line& line) const {
    Fields list;
    split_fields(line.text, separator_, list);
    return list;
  }

  static std::size_t margin(const Fields& list) {
    return std::ranges::find_if_not(list, &std::string_view::empty) - list.begin();
  }

  template <typename Test>
  [[nodiscard]] std::optional<Place> find_field(std::span<const Line> lines,
                                                const Test& test) const {
    for (const Line& line : lines) {
      for (const std::string_view field : fields(line)) {
        if (test(field)) return Place{line.number, field};
      }
    }
    return {};
  }

  // The data start at the first line of numbers. Returns the lines before it.
  std::span<const Line> find_rows() {
    const auto all_numbers = [&](const Line& line) {
      const Fields list = fields(line);
      return !list.empty() && std::all_of(list.begin() + margin(list), list.end(), is_number);
    };
    auto first = std::ranges::find_if(rows_, all_numbers);
    if (first == rows_.end()) {  // Let the first line that comes close explain itself.
      first = std::ranges::find_if(rows_, [&](const Line& line) {
        return std::ranges::any_of(fields(line), looks_like_value);
      });
      if (first == rows_.end()) fail("holds no rows of numbers");
    } else if (const Fields list = fields(*first); first + 1 != rows_.end() && list.size() > 1 &&
                                                   margin(list) == 1 &&
                                                   margin(fields(first[1])) == 0) {
      bool numbered = true;  // As in pandas' header ",0,1,2".
      for (std::size_t i = 1; i < list.size(); ++i) numbered &= list[i] == std::to_string(i - 1);
      if (numbered) {
        numbered_header_ = true;
        ++first;
      }
    }
    const std::span<const Line> preamble(rows_.begin(), first);
    rows_ = {first, rows_.end()};
    const Fields list = fields(rows_[0]);
    margin_ = margin(list);
    if (rows_.size() > 1) margin_ = std::min(margin_, margin(fields(rows_[1])));
    columns_ = list.size() - margin_;
    return preamble;
  }

  [[noreturn]] static void refuse_to_skip(const Line& line, std::string_view field) {
    fail("line {}: {} is not a number; {}, or start the line with # if it is not data", line.number,
         quote(field), has_only_marks(field) ? plain_numbers : "correct it");
  }

  // Refuses to skip a line that may be a row of data with a fault.
  void check_preamble(std::span<const Line> preamble) const {
    bool header_below = numbered_header_;
    for (std::size_t i = preamble.size() - (numbered_header_ ? 1 : 0); i-- > 0;) {
      Fields list = fields(preamble[i]);
      if (list.empty()) {  // "" is a blank row among titles, but an empty cell next to the data.
        if (i + 1 < preamble.size()) continue;
        fail("line {}: the value is missing", preamble[i].number);
      }
      const bool full = list.size() == margin_ + columns_;
      std::erase(list, "");
      const std::size_t values = std::ranges::count_if(list, looks_like_value);
      const bool partly = std::ranges::any_of(list, is_number);
      const bool suspect =
          full ? partly || values == list.size() : partly && 2 * values > list.size();
      if (suspect && !(header_below && values < list.size() && !looks_like_value(list[0]))) {
        const auto word = std::ranges::find_if_not(list, is_number);
        refuse_to_skip(preamble[i], word == list.end() ? "" : *word);
      }
      // In a single column, "about 5" under a header is no title.
      if (columns_ == 1 && i > 0 && i + 1 == preamble.size()) {
        Fields words;
        split_fields(list[0], ' ', words);
        if (std::ranges::any_of(words, is_number)) refuse_to_skip(preamble[i], list[0]);
      }
      header_below |= full && values == 0;
    }
  }

  void parse_row(const Line& line, Fields& list, double* out) const {
    split_fields(line.text, separator_, list);
    for (std::size_t i = 0; i < list.size(); ++i) {
      const std::string_view field = list[i];
      if (field.empty()) {
        if (i < margin_) continue;
        fail("line {}, column {}: the value is missing", line.number, i + 1);
      }
      const std::optional<double> value = parse_number(field);
      if (!value) {
        fail("line {}, column {}: {} is not a number; {}", line.number, i + 1, quote(field),
             has_only_marks(field) ? plain_numbers : "correct it, or remove its row or column");
      }
      if (i < margin_) {
        fail("line {}, column {}: {} is in a column that line {} leaves empty", line.number, i + 1,
             quote(field), rows_[0].number);
      }
      if (i > 0 && field.size() > 1 && field[0] == '0' && is_digit(field[1])) {
        check_split(line, list[i - 1], field);
      }
      if (i < margin_ + columns_) out[i - margin_] = *value;
    }
    if (list.size() != margin_ + columns_) {
      fail("line {}: {} has {} values but line {} has {}; give every row the same number",
           line.number, quote(line.text), list.size() - std::min(margin_, list.size()),
           rows_[0].number, columns_);
    }
  }

  // A leading zero betrays a number that was cut in two, as in 0,05 or 1 000.
  void check_split(const Line& line, std::string_view left, std::string_view right) const {
    const bool padded = left.size() > 1 && left[0] == '0';
    if (declared_ || padded || !is_integer(left) || left.end() + 1 != right.begin()) return;
    if (separator_ == ',' || (separator_ == ' ' && right.substr(0, right.find('.')).size() == 3)) {
      fail("line {}: {} could be one number or two; {}", line.number,
           quote({left.begin(), right.end()}), plain_numbers);
    }
  }

  [[nodiscard]] Array parse_rows() const {
    Fields list;
    std::vector<double> unused(columns_);
    // Only a faulty row is this short. Reporting it now keeps the table no larger than the text.
    for (const Line& line : rows_) {
      if (line.text.size() >= columns_) continue;
      for (const Line& row : rows_) parse_row(row, list, unused.data());
    }
    Array table{{rows_.size(), columns_}, std::vector<double>(rows_.size() * columns_)};
    try {
      tbb::parallel_for(tbb::blocked_range<std::size_t>(0, rows_.size(), 16),
                        [&](const auto& part) {
                          Fields own;
                          for (std::size_t i = part.begin(); i < part.end(); ++i) {
                            parse_row(rows_[i], own, table.values.data() + i * columns_);
                          }
                        });
    } catch (const InputError&) {  // Threads meet faults in any order. Report the first.
      for (const Line& row : rows_) parse_row(row, list, unused.data());
      throw;
    }
    return table;
  }

  // A comma is a decimal mark if no value has a point and one shows that it does not group digits.
  void check_decimal_marks() const {
    const auto with = [&](char mark) -> std::optional<Place> {
      for (const Line& line : rows_) {
        if (!contains(line.text, mark == separator_ ? '"' : mark)) continue;
        const auto place =
            find_field({&line, 1}, [&](auto field) { return contains(field, mark); });
        if (place) return place;
      }
      return {};
    };
    const auto always_grouped = [&](char mark) {
      return !find_field(rows_, [&](std::string_view field) {
        return contains(field, mark) && !could_be_grouped(field, mark);
      });
    };
    const auto comma = with(',');
    const auto point = with('.');
    if (comma && point) {
      fail("line {}: {} has a comma but {} on line {} has a point; {}", comma->line,
           quote(comma->field), quote(point->field), point->line, plain_numbers);
    }
    // Semicolons come from places where 1.234 beside 987 means 1234.
    const bool doubt =
        comma ? always_grouped(',')
              : point && separator_ == ';' && always_grouped('.') && find_field(rows_, is_integer);
    if (doubt) {
      const Place place = comma ? *comma : *point;
      fail("line {}: {} could have decimals or thousands; {}, or with four decimals", place.line,
           quote(place.field), plain_numbers);
    }
  }

  // Drops a column of row numbers, and refuses a header that shows the rows were split wrongly.
  void apply_header(const Line& line, Array& table) const {
    Fields names = fields(line);
    names.erase(names.begin(), names.begin() + std::min(margin_, margin(names)));
    bool counts = columns_ > 1 && (table.values[0] == 0 || table.values[0] == 1);
    for (std::size_t i = 1; counts && i < rows_.size(); ++i) {
      counts = table.values[i * columns_] == table.values[0] + i;
    }
    const bool adjacent = line.number + 1 == rows_[0].number;
    const bool one_short = names.size() + 1 == columns_;
    const bool unnamed = names.size() == columns_ && columns_ > 1 && is_index_name(names[0]);
    // R leaves out the first name, and quotes the row numbers alone.
    const bool from_r =
        one_short && rows_[0].text.starts_with('"') && !rows_[0].text.ends_with('"');
    if (counts && (unnamed || from_r)) {
      std::size_t kept = 0;
      for (std::size_t i = 0; i < table.values.size(); ++i) {
        if (i % columns_ != 0) table.values[kept++] = table.values[i];
      }
      table.values.resize(kept);
      --table.shape[1];
    } else if (unnamed || from_r || (adjacent && counts && one_short && names.size() > 1)) {
      fail("line {}: the first column, from {}, has no name and may be an index; name or remove it",
           line.number, quote(fields(rows_[0])[margin_]));
    } else if (adjacent && separator_ != ' ' && names.size() > 1 && names.size() != columns_) {
      fail(
          "line {}: {} names {} columns but line {} has {} values; correct it, or start the line "
          "with # if it is a title",
          line.number, quote(line.text), names.size(), rows_[0].number, columns_);
    } else if (adjacent && names.size() == 1 && !contains(line.text, ',')) {
      refuse_decimal_pairs();
    }
  }

  // For when there are signs that two columns of integers are one column with decimal commas.
  void refuse_decimal_pairs() const {
    const auto one_number = [](const Line& row) {
      return !contains(row.text, 'e') && is_number(row.text);
    };
    if (!declared_ && separator_ == ',' && columns_ == 2 &&
        std::ranges::all_of(rows_, one_number)) {
      fail("line {}: {} could be one number or two; use decimal points, or name both columns",
           rows_[0].number, quote(rows_[0].text));
    }
  }

  std::span<const Line> rows_;
  char separator_;
  bool declared_;  // By a first line such as "sep=;".
  bool numbered_header_ = false;
  std::size_t margin_ = 0;  // Empty columns on the left.
  std::size_t columns_ = 0;
};

}  // namespace

bool starts_with_column_numbers(const Array& table) {
  if (table.shape.size() != 2 || table.shape[0] < 5 || table.shape[1] < 2) return false;
  for (std::size_t j = 0; j < table.shape[1]; ++j) {
    if (table.values[j] != j) return false;
  }
  return true;
}

bool is_pairs_after_zero(const Array& table) {
  if (table.shape.size() != 2 || table.shape[0] < 3 || table.shape[1] != 2) return false;
  bool fraction = false;
  for (std::size_t i = 0; i < table.values.size(); i += 2) {
    if (table.values[i] != 0) return false;
    fraction |= table.values[i + 1] > 0;
  }
  return fraction;
}

Array decode_text(std::string text) {
  if (text.starts_with("PK\x03\x04")) {
    fail("is a ZIP archive such as .npz or .xlsx; save one array as .npy, or one sheet as CSV");
  }
  if (contains(text, '\0')) {
    fail("is neither .npy nor UTF-8 text; if it is UTF-16 (\"Unicode text\"), save it as UTF-8");
  }
  const std::vector<Line> lines = split_lines(text);
  return TextReader(lines).read();
}

}  // namespace ot::io
