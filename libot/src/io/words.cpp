#include "ot/io/words.hpp"

#include <algorithm>
#include <cmath>

#include "io/input.hpp"
#include "io/text_fields.hpp"

namespace ot::io {
namespace {

std::string lower_text(const std::filesystem::path& path) {
  std::string text = read_file(path);
  if (text.find('\0') != text.npos) fail("is not text in UTF-8; if it is UTF-16, save it as UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

}  // namespace

std::map<std::string, int> count_words(const std::filesystem::path& path) {
  const std::string text = naming(path, [&] { return lower_text(path); }) + ' ';
  std::map<std::string, int> counts;
  for (std::size_t at = 0, start = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    // UTF-8's quotes, dashes and spaces start with one of these two bytes.
    const std::size_t more = byte == 0xE2 ? 2 : byte == 0xC2 ? 1 : 0;
    if (more == 0 && (byte >= 0x80 || (byte >= 'a' && byte <= 'z'))) continue;
    if (at > start) ++counts[text.substr(start, at - start)];
    start = (at += more) + 1;
  }
  return counts;
}

std::map<std::string, std::vector<double>> read_word_vectors(
    const std::filesystem::path& path, const std::map<std::string, int>& wanted) {
  return naming(path, [&] {
    const std::string text = lower_text(path);
    std::map<std::string, std::vector<double>> vectors;
    std::vector<std::string_view> fields;
    std::size_t number = 0;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      end = std::min(text.find_first_of("\r\n", start), text.size());
      const std::string_view line(&text[start], end - start);
      end += text.compare(end, 2, "\r\n") == 0 ? 1 : 0;
      ++number;
      const std::size_t first = std::min(line.find_first_not_of(" \t"), line.size());
      const std::string word(line.substr(first, line.find_first_of(" \t", first) - first));
      if (!wanted.contains(word) || vectors.contains(word)) continue;
      split_fields(line, ' ', fields);
      std::vector<double> values;
      for (std::size_t k = 1; k < fields.size(); ++k) {
        if (!std::isfinite(values.emplace_back(parse_number(fields[k]).value_or(NAN))))
          fail("line {}: {} is not a finite number", number, quote(fields[k]));
      }
      if (values.empty() || (!vectors.empty() && values.size() != vectors.begin()->second.size()))
        fail("line {}: has {} numbers, unlike the other words", number, values.size());
      vectors[word] = std::move(values);
    }
    return vectors;
  });
}

}  // namespace ot::io
