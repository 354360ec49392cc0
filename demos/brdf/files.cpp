#include "brdf/files.hpp"

#include <algorithm>

#include "ot/io/brdf.hpp"
#include "ot/io/mesh.hpp"
#include "ot/io/output.hpp"

namespace ot::demo {

std::vector<std::string> brdf_extensions() {
  std::vector<std::string> all{".bsdf", ".binary", ".bin", ".hdr"};
  all.insert(all.end(), io::mesh_extensions().begin(), io::mesh_extensions().end());
  return all;
}

BrdfFiles::BrdfFiles(const program::Paths& inputs) {
  for (const std::filesystem::path& file : inputs) {
    io::check_extension(file, brdf_extensions());
    const std::string type = io::extension(file);
    if (type == ".hdr") {
      environment = file;
    } else if (std::ranges::count(io::mesh_extensions(), type) > 0) {
      mesh = file;
    } else {
      materials.push_back(file);
    }
  }
}

MaterialPointer read_material(const std::filesystem::path& file) {
  const std::string type = io::extension(file);
  if (type == ".binary") return merl_material(io::read_merl(file));
  if (type == ".bin") return utia_material(io::read_utia(file));
  std::map<std::string, Array> fields = io::read_rgl(file);
  return program::about_file(file, [&] { return rgl_material(std::move(fields)); });
}

void write_material(const std::filesystem::path& file, const Material& material) {
  if (io::extension(file) == ".bin") return io::write_utia(file, utia_table(material));
  io::write_merl(file, program::about_file(file, [&] { return merl_table(material); }));
}

}  // namespace ot::demo
