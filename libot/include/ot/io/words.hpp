#pragma once

// Texts and word vectors. Words are compared with their ASCII letters in lower case.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace ot::io {

/// How often each word occurs. A word is a run of letters, those beyond ASCII in UTF-8 included.
/// Throws InputError if the file is unreadable, empty or not text.
std::map<std::string, int> count_words(const std::filesystem::path& path);

/// The vectors of those of `wanted` that a file of GloVe or word2vec text has: a word and its
/// numbers on each line. Throws InputError, naming the line, if one of them is damaged.
std::map<std::string, std::vector<double>> read_word_vectors(
    const std::filesystem::path& path, const std::map<std::string, int>& wanted);

}  // namespace ot::io
