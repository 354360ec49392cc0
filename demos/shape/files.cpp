#include "shape/files.hpp"

#include "ot/io/array.hpp"
#include "ot/io/mesh.hpp"
#include "ot/io/output.hpp"
#include "program/command.hpp"

namespace ot::demo {

std::vector<std::string> shape_extensions() {
  std::vector<std::string> all = io::mesh_extensions();
  all.emplace_back(".npy");
  return all;
}

Shape read_shape(const std::filesystem::path& file) {
  io::check_extension(file, shape_extensions());
  const auto from = [&](auto content) {
    return program::about_file(file, [&] { return Shape(std::move(content)); });
  };
  return io::extension(file) == ".npy" ? from(io::read_array(file)) : from(io::read_mesh(file));
}

Region read_region(const std::filesystem::path& file) {
  if (io::extension(file) != ".npy") return region_of(read_shape(file));
  const Array mask = io::read_array(file);
  return program::about_file(file, [&] { return region_of(mask); });
}

void write_solid(const std::filesystem::path& file, const Voxels& solid) {
  if (io::extension(file) != ".npy") return io::write_mesh(file, isosurface(solid));
  const auto sides = solid.lattice.size.cast<std::size_t>();
  io::write_array(file,
                  {{sides.x(), sides.y(), sides.z()}, {solid.values.begin(), solid.values.end()}});
}

}  // namespace ot::demo
