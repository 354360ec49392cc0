#pragma once

#include <variant>

#include "ot/core/cost.hpp"
#include "ot/core/measure.hpp"
#include "program/command.hpp"

namespace ot::cli {

template <class Measure>
struct Pair {
  Measure source;
  Measure target;
};

struct CostMatrix {
  Array costs;
  Vector source_masses;
  Vector target_masses;

  [[nodiscard]] Eigen::Map<const Matrix> view() const;
};

/// The flags that describe two measures and a cost, and the reading of their files.
class PairInputs {
 public:
  explicit PairInputs(program::Command& command);

  using Problem = std::variant<Pair<Cloud>, Pair<Grid>, CostMatrix>;

  [[nodiscard]] program::Paths files() const;
  /// Checks that the flags agree, and reads the files. Every error names its file.
  [[nodiscard]] Problem read() const;

  /// Calls on_pair(source, target) or on_matrix(matrix), and adds the files' names to an error.
  template <class OnPair, class OnMatrix>
  [[nodiscard]] auto solve(const Problem& problem, const OnPair& on_pair,
                           const OnMatrix& on_matrix) const {
    return program::about_file(names(), [&] {
      if (const auto* clouds = std::get_if<Pair<Cloud>>(&problem))
        return on_pair(clouds->source, clouds->target);
      if (const auto* grids = std::get_if<Pair<Grid>>(&problem))
        return on_pair(grids->source, grids->target);
      return on_matrix(std::get<CostMatrix>(problem));
    });
  }

  Cost cost = Cost::sqeuclidean;

 private:
  void check_flags() const;
  [[nodiscard]] std::string names() const;

  const program::Command& command_;
  bool grid_ = false;
  bool invert_ = false;
  std::filesystem::path matrix_;
  std::filesystem::path source_masses_;
  std::filesystem::path target_masses_;
};

}  // namespace ot::cli
