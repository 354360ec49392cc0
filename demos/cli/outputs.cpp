#include "cli/outputs.hpp"

#include "ot/io/array.hpp"
#include "ot/io/output.hpp"

namespace ot::cli {

void check_array_output(const std::filesystem::path& file, const program::Paths& inputs) {
  if (file.empty()) return;
  io::check_extension(file, std::vector<std::string>{".npy", ".csv", ".tsv", ".txt"});
  io::check_output(file, inputs);
}

void write_table(const std::filesystem::path& file, const Matrix& table) {
  io::write_array(file,
                  {{static_cast<std::size_t>(table.rows()), static_cast<std::size_t>(table.cols())},
                   {table.data(), table.data() + table.size()}});
}

void write_plan(const std::filesystem::path& file, const Plan& plan) {
  Array rows{{plan.size(), 3}};
  rows.values.reserve(3 * plan.size());
  for (const auto [i, j, mass] : plan) {
    rows.values.insert(rows.values.end(), {static_cast<double>(i), static_cast<double>(j), mass});
  }
  io::write_array(file, rows);
}

}  // namespace ot::cli
