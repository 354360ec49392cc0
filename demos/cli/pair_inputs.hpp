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

  /// Checks that the flags agree and that the output replaces none of the files, and reads them.
  /// Every error names its file.
  [[nodiscard]] std::variant<Pair<Cloud>, Pair<Grid>, CostMatrix> read() const;

  /// The files that an error in the problem as a whole is about.
  [[nodiscard]] std::string names() const;

  Cost cost = Cost::sqeuclidean;

 private:
  void check_flags() const;

  const program::Command& command_;
  bool grid_ = false;
  bool invert_ = false;
  std::filesystem::path matrix_;
  std::filesystem::path source_masses_;
  std::filesystem::path target_masses_;
};

}  // namespace ot::cli
