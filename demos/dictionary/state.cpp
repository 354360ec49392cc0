#include "dictionary/state.hpp"

#include <fmt/format.h>

#include <fstream>

#include "program/matrices.hpp"

namespace ot::demo {
namespace {

using program::Json;
using program::rows_of;

constexpr const char* format_name = "libot dictionary";
constexpr int format_version = 1;

Matrix matrix_of(const Json& json) {
  const auto rows = json.get<std::vector<std::vector<double>>>();
  for (const std::vector<double>& row : rows) {
    if (row.size() != rows[0].size()) throw InputError("it is damaged: rows differ in length");
  }
  return Matrix::NullaryExpr(std::ssize(rows), rows.empty() ? 0 : std::ssize(rows[0]),
                             [&](Index i, Index k) { return rows[i][k]; });
}

State decode(const Json& json) {
  if (!json.is_object() || json.value("format", "") != format_name)
    throw InputError("it is not a dictionary");
  if (json.at("version") != format_version)
    throw InputError(fmt::format("it has version {}, and this program reads {}",
                                 json.at("version").dump(), format_version));
  const auto losses = loss_options();
  const auto loss =
      std::ranges::find(losses, json.at("loss").get<std::string>(), &program::Option<Loss>::name);
  if (loss == losses.end()) throw InputError("it names an unknown loss");
  State state{{json.at("shape"), json.at("words"), matrix_of(json.at("vectors"))},
              {loss->value, json.at("blur"), json.at("reach")},
              {matrix_of(json.at("atoms")), matrix_of(json.at("weights"))},
              json.at("inputs"),
              json.at("losses"),
              json.at("fingerprint")};
  const auto& [atoms, weights] = state.dictionary;
  const Index cells = checked_cells(state.places.shape, "its shape");
  const Index words = std::ssize(state.places.words);
  if (atoms.cols() != cells || weights.cols() != atoms.rows() ||
      weights.rows() != std::ssize(state.names) || state.places.vectors.rows() != words ||
      (words > 0 && words != cells) || !(state.model.blur > 0))
    throw InputError("it is damaged: its sizes disagree");
  return state;
}

}  // namespace

std::vector<program::Option<Loss>> loss_options() {
  return {{Loss::l2, "l2", "Squared"},
          {Loss::l1, "l1", "Absolute"},
          {Loss::kl, "kl", "Kullback-Leibler"},
          {Loss::wasserstein, "wasserstein", "Wasserstein"}};
}

std::string encode_state(const State& state) {
  const Json json{{"format", format_name},
                  {"version", format_version},
                  {"shape", state.places.shape},
                  {"loss", loss_options()[static_cast<int>(state.model.loss)].name},
                  {"blur", state.model.blur},
                  {"reach", state.model.reach},
                  {"inputs", state.names},
                  {"fingerprint", state.fingerprint},
                  {"weights", rows_of(state.dictionary.weights)},
                  {"losses", state.losses},
                  {"words", state.places.words},
                  {"vectors", rows_of(state.places.vectors)},
                  {"atoms", rows_of(state.dictionary.atoms)}};
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

State read_state(const std::filesystem::path& path) {
  const std::filesystem::path file =
      std::filesystem::is_directory(path) ? path / "dictionary.json" : path;
  return program::about_file(file, [&] {
    std::ifstream stream(file);
    if (!stream) throw InputError("cannot be opened");
    try {
      return decode(Json::parse(stream));
    } catch (const Json::exception&) {
      throw InputError("it is cut short, or is not a dictionary");
    }
  });
}

}  // namespace ot::demo
