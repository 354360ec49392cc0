#include "ot/io/array.hpp"

#include <functional>
#include <numeric>

#include "io/input.hpp"
#include "io/raster.hpp"
#include "io/table.hpp"
#include "io/text_fields.hpp"
#include "ot/io/output.hpp"

namespace ot::io {
namespace {

void check_writable(const Array& array, std::string_view type, std::span<const std::string> names) {
  const std::size_t count =
      std::accumulate(array.shape.begin(), array.shape.end(), std::size_t{1}, std::multiplies());
  if (count != array.values.size()) {
    fail("the array has {} values but its shape needs {}", array.values.size(), count);
  }
  if (type == ".npy") return;
  if (type != ".csv" && type != ".tsv" && type != ".txt") {
    fail("an array's name must end in .npy, .csv, .tsv or .txt");
  }
  if (array.shape.size() > 2) fail("text cannot hold {} dimensions; use .npy", array.shape.size());
  const std::size_t columns = array.shape.size() == 2 ? array.shape[1] : 1;
  if (!names.empty() && names.size() != columns) {
    fail("{} names for {} columns", names.size(), columns);
  }
  for (const std::string& name : names) {
    if (is_index_name(name) || looks_like_value(name) || name.find_first_of("\r\n") != name.npos) {
      fail("{} would not read back as the name of a column", quote(name));
    }
  }
}

}  // namespace

Array read_array(const std::filesystem::path& path) {
  return naming(path, [&] {
    std::string bytes = read_file(path);
    if (bytes.starts_with(npy_signature)) return decode_npy(bytes);
    // A table whose header is P1 can start like PNM.
    if (const std::string_view format = image_format(bytes); !format.empty() && format != "PNM") {
      fail("is a {} file, not a .npy array or a table of text", format);
    }
    return decode_text(std::move(bytes));
  });
}

void write_array(const std::filesystem::path& path, const Array& array,
                 std::span<const std::string> columns) {
  const std::string type = extension(path);
  naming(path, [&] { check_writable(array, type, columns); });
  OutputFile file(path);
  write_array(file, type, array, columns);
  file.commit();
}

void write_array(OutputFile& file, const std::string& type, const Array& array,
                 std::span<const std::string> columns) {
  check_writable(array, type, columns);
  if (type == ".npy") {
    file.write(npy_header(array.shape));
    file.write({reinterpret_cast<const char*>(array.values.data()), 8 * array.values.size()});
  } else {
    write_text(file, array, type == ".csv" ? ',' : type == ".tsv" ? '\t' : ' ', columns);
  }
}

}  // namespace ot::io
