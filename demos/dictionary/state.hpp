#pragma once

// A dictionary as it is stored: dictionary.json, which docs/dictionary.md describes.

#include "dictionary/corpus.hpp"
#include "ot/dictionary/dictionary.hpp"

namespace ot::demo {

/// What the atoms mean.
struct Model {
  Loss loss = Loss::l2;
  double blur = 0;   ///< 0 until it is chosen.
  double reach = 0;  ///< √ρ, in cells or gaps between words. 0 keeps it balanced.

  bool operator==(const Model&) const = default;
};

std::vector<program::Option<Loss>> loss_options();

struct State {
  Places places;
  Model model;
  Dictionary dictionary;
  std::vector<std::string> names;  ///< Of the inputs that the weights are for.
  std::vector<double> losses;
  std::string fingerprint;  ///< That of the inputs' `Corpus`.

  [[nodiscard]] double rho() const {
    return model.reach > 0 ? model.reach * model.reach * places.unit_cost() : HUGE_VAL;
  }
};

std::string encode_state(const State& state);

/// Of the file, or of a folder that has it. Throws InputError.
State read_state(const std::filesystem::path& path);

}  // namespace ot::demo
