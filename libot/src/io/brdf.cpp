#include "ot/io/brdf.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "io/input.hpp"
#include "ot/io/output.hpp"

namespace ot::io {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::array<std::int32_t, 3> merl_sides{90, 90, 180};
constexpr std::size_t merl_count = std::size_t{90} * 90 * 180;
constexpr std::array merl_scales{1.0 / 1500, 1.15 / 1500, 1.66 / 1500};
constexpr std::size_t utia_count = std::size_t{3} * 288 * 288;

class Bytes {
 public:
  explicit Bytes(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(std::uint64_t count) {
    if (count > rest_.size()) fail("is cut short");
    const std::string_view some = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return some;
  }

  template <class T>
  T read() {
    T value;
    std::ranges::copy(take(sizeof value), reinterpret_cast<char*>(&value));
    return value;
  }

  template <class T>
  std::vector<double> numbers(std::size_t count) {
    if (count > rest_.size() / sizeof(T)) fail("is cut short");
    std::vector<double> values(count);
    for (double& value : values) value = read<T>();
    return values;
  }

 private:
  std::string_view rest_;
};

void check_finite(const Array& array) {
  if (!std::ranges::all_of(array.values, [](double value) { return std::abs(value) < 1e30; }))
    fail("holds a value that is not finite");
}

std::string_view raw(const Array& table, std::size_t count) {
  if (table.values.size() != count) fail("the table must have {} values", count);
  return {reinterpret_cast<const char*>(table.values.data()), 8 * count};
}

}  // namespace

std::map<std::string, Array> read_rgl(const std::filesystem::path& path) {
  return naming(path, [&] {
    const std::string file = read_file(path);
    if (!file.starts_with(std::string_view("tensor_file\0\1", 13)))
      fail("is not an RGL tensor file of version 1");
    Bytes header(file);
    header.take(14);
    std::map<std::string, Array> fields;
    for (auto count = header.read<std::uint32_t>(); count > 0; --count) {
      const std::string name(header.take(header.read<std::uint16_t>()));
      Array field{std::vector<std::size_t>(header.read<std::uint16_t>())};
      constexpr std::uint8_t float32 = 10;
      const bool wanted = header.read<std::uint8_t>() == float32;
      const auto offset = header.read<std::uint64_t>();
      double size = 1;
      for (std::size_t& side : field.shape)
        size *= static_cast<double>(side = header.read<std::uint64_t>());
      if (!wanted) continue;
      Bytes data(file);
      data.take(offset);
      field.values = data.numbers<float>(static_cast<std::size_t>(size < 1e15 ? size : 1e15));
      check_finite(field);
      fields[name] = std::move(field);
    }
    return fields;
  });
}

Array read_merl(const std::filesystem::path& path) {
  return naming(path, [&] {
    const std::string file = read_file(path);
    Bytes bytes(file);
    if (bytes.read<std::array<std::int32_t, 3>>() != merl_sides)
      fail("is not a MERL file, which starts with the sizes 90, 90 and 180");
    Array table{{3, 90, 90, 180}, bytes.numbers<double>(3 * merl_count)};
    check_finite(table);
    for (std::size_t k = 0; k < table.values.size(); ++k)
      table.values[k] *= merl_scales[k / merl_count];
    return table;
  });
}

void write_merl(const std::filesystem::path& path, const Array& table) {
  Array stored = table;
  const std::string_view bytes = raw(stored, 3 * merl_count);
  for (std::size_t k = 0; k < stored.values.size(); ++k)
    stored.values[k] = stored.values[k] < 0 ? -1 : stored.values[k] / merl_scales[k / merl_count];
  OutputFile file(path);
  file.write({reinterpret_cast<const char*>(merl_sides.data()), sizeof merl_sides});
  file.write(bytes);
  file.commit();
}

Array read_utia(const std::filesystem::path& path) {
  return naming(path, [&] {
    const std::string file = read_file(path);
    if (file.size() != 8 * utia_count)
      fail("has {} bytes, but a UTIA file has {}", file.size(), 8 * utia_count);
    Array table{{3, 6, 48, 6, 48}, Bytes(file).numbers<double>(utia_count)};
    check_finite(table);
    return table;
  });
}

void write_utia(const std::filesystem::path& path, const Array& table) {
  write_file(path, raw(table, utia_count));
}

}  // namespace ot::io
