#include "ot/io/tensors.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "io/input.hpp"

namespace ot::io {
namespace {

static_assert(std::endian::native == std::endian::little);

using Json = nlohmann::json;
using Length = std::uint64_t;

Tensor decode_tensor(const std::string& name, const Json& entry, std::string_view data) {
  const auto whole = [&](const Json& number) {
    if (!number.is_number_unsigned() || number.get<Length>() > data.size())
      fail("the tensor {} reaches past the end of the file", name);
    return number.get<Length>();
  };
  const Length first = whole(entry.at("data_offsets").at(0));
  const Length end = whole(entry.at("data_offsets").at(1));
  Tensor tensor;
  double bytes = sizeof(float);
  for (const Json& side : entry.at("shape")) {
    tensor.shape.push_back(static_cast<std::int64_t>(whole(side)));
    bytes *= static_cast<double>(tensor.shape.back());
  }
  if (end < first || bytes != static_cast<double>(end - first))
    fail("the shape of the tensor {} does not match its length", name);
  tensor.values.resize((end - first) / sizeof(float));
  std::ranges::copy(data.substr(first, end - first), reinterpret_cast<char*>(tensor.values.data()));
  if (!std::ranges::all_of(tensor.values, [](float value) { return std::isfinite(value); }))
    fail("the tensor {} has a value that is not finite", name);
  return tensor;
}

}  // namespace

Tensors decode_tensors(std::string_view bytes) {
  Length length = 0;
  if (bytes.size() > sizeof length) std::memcpy(&length, bytes.data(), sizeof length);
  if (length == 0 || length > bytes.size() - sizeof length || bytes[sizeof length] != '{')
    fail("it is not a safetensors file, or it is cut short");
  bytes.remove_prefix(sizeof length);
  Tensors tensors;
  try {
    const Json header = Json::parse(bytes.substr(0, length));
    for (const auto& [name, entry] : header.items()) {
      if (name == "__metadata__") {
        entry.get_to(tensors.notes);
      } else if (entry.at("dtype") == "F32") {
        tensors.named[name] = decode_tensor(name, entry, bytes.substr(length));
      }
    }
  } catch (const Json::exception&) {
    fail("its list of tensors is damaged");
  }
  return tensors;
}

Tensors read_tensors(const std::filesystem::path& path) {
  return naming(path, [&] { return decode_tensors(read_file(path)); });
}

std::string encode_tensors(const Tensors& tensors) {
  Json header{{"__metadata__", tensors.notes}};
  std::string data;
  for (const auto& [name, tensor] : tensors.named) {
    const std::size_t first = data.size();
    data.append(reinterpret_cast<const char*>(tensor.values.data()),
                tensor.values.size() * sizeof(float));
    header[name] = {
        {"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {first, data.size()}}};
  }
  std::string text = header.dump(-1, ' ', false, Json::error_handler_t::replace);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const Length length = text.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + text + data;
}

}  // namespace ot::io
