#include "ot/io/mesh.hpp"

// CGAL's checks of a file are assertions, which this turns into exceptions in every build type.
#define CGAL_DEBUG
#include <CGAL/IO/OBJ.h>
#include <CGAL/IO/OFF.h>
#include <CGAL/IO/PLY.h>
#include <CGAL/IO/STL.h>
#include <CGAL/Simple_cartesian.h>

#include <sstream>

#include "io/input.hpp"
#include "io/mesh_tables.hpp"
#include "io/polygon.hpp"
#include "io/text_fields.hpp"
#include "ot/io/output.hpp"

namespace ot::io {
namespace {

using Points = std::vector<CGAL::Simple_cartesian<double>::Point_3>;
using Faces = decltype(Polygons::faces);

/// Leaves CGAL only what it reads: single spaces, no comments, and of OBJ, vertices and faces.
/// `numbers` gets the line in the file of each line that is kept.
std::string plain_text(std::string text, const std::string& type,
                       std::vector<std::size_t>& numbers) {
  std::string plain;
  std::vector<std::string_view> words;
  bool continues = false;
  bool keeps = true;
  for (const Line& line : split_lines(text)) {
    split_fields(line.text, ' ', words);
    if (words.empty()) continue;
    if (!continues && type == ".obj") keeps = words[0] == "v" || words[0] == "f";
    continues = type == ".obj" && words.back() == "\\";
    if (!keeps) continue;
    if (continues) words.pop_back();
    for (const std::string_view word : words) (plain += word) += ' ';
    if (continues) continue;
    plain += '\n';
    numbers.push_back(line.number);
  }
  if (type == ".stl") {
    for (char& c : plain) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  return plain;
}

bool parse(std::istream& stream, const std::string& type, Points& points, Faces& faces) {
  try {
    return type == ".obj" ? CGAL::IO::read_OBJ(stream, points, faces)
                          : CGAL::IO::read_STL(stream, points, faces);
  } catch (const std::exception&) {
    return false;
  }
}

bool is_binary(std::string_view bytes, const std::string& type) {
  if (type == ".ply") return bytes.substr(0, 100).find("format binary") != bytes.npos;
  // The count of a binary STL has a zero byte, and so has every triangle.
  return type == ".stl" && bytes.substr(0, 200).find('\0') != bytes.npos;
}

Polygons decode_by_cgal(std::string bytes, const std::string& type, bool binary) {
  std::vector<std::size_t> numbers;
  std::istringstream stream(binary ? std::move(bytes)
                                   : plain_text(std::move(bytes), type, numbers));
  Points points;
  Faces faces;
  const CGAL::Failure_function handler =
      CGAL::set_error_handler([](const char*, const char*, const char*, int, const char*) {});
  const bool parsed = parse(stream, type, points, faces);
  CGAL::set_error_handler(handler);
  stream.clear();
  const std::string_view read = stream.view().substr(0, stream.tellg());
  // The OBJ reader also fails once it has read everything, for reasons that are named below.
  if (!parsed && (type != ".obj" || read.size() < stream.view().size() ||
                  std::ssize(points) + std::ssize(faces) < std::ssize(numbers))) {
    if (numbers.empty()) fail("is cut short, or is not a valid {} file", type);
    const std::size_t line = std::ranges::count(read.substr(0, read.size() - 1), '\n');
    fail("line {}: is cut short, or is not valid in a {} file",
         numbers[std::min(line, numbers.size() - 1)], type);
  }

  Polygons all{{}, std::move(faces)};
  all.points.reserve(points.size());
  for (const auto& point : points) all.points.emplace_back(point.x(), point.y(), point.z());
  return all;
}

Mesh decode(std::string bytes, const std::string& type) {
  const bool binary = is_binary(bytes, type);
  if (!binary && bytes.find('\0') != bytes.npos) {
    fail("is not {} text in UTF-8; if it is UTF-16, save it as UTF-8", type);
  }
  const auto [points, faces] = type == ".off"   ? decode_off(std::move(bytes))
                               : type == ".ply" ? decode_ply(std::move(bytes), binary)
                                                : decode_by_cgal(std::move(bytes), type, binary);
  Mesh mesh;
  for (const Point& point : points) {
    if (!(mesh.vertices.emplace_back(point).array().abs() < 1e100).all())
      fail("vertex {} is not finite", mesh.vertices.size());
  }
  for (std::size_t k = 0; k < faces.size(); ++k) {
    const std::span<const int> corners(faces[k].data(), faces[k].size());
    if (std::ranges::any_of(corners,
                            [&](int i) { return i < 0 || i >= std::ssize(mesh.vertices); }))
      fail("face {} uses a vertex that is not among the {}", k + 1, points.size());
    add_polygon(mesh, corners);
  }
  if (mesh.triangles.empty()) {
    fail("has no faces{}", points.empty() ? "" : ", only points; build a surface from them first");
  }
  return mesh;
}

}  // namespace

const std::vector<std::string>& mesh_extensions() {
  static const std::vector<std::string> all{".obj", ".off", ".ply", ".stl"};
  return all;
}

Mesh read_mesh(const std::filesystem::path& path) {
  check_extension(path, mesh_extensions());
  return naming(path, [&] { return decode(read_file(path), extension(path)); });
}

void write_mesh(const std::filesystem::path& path, const Mesh& mesh) {
  check_extension(path, mesh_extensions());
  write_file(path, encode_mesh(mesh, extension(path)));
}

std::string encode_mesh(const Mesh& mesh, std::string_view type) {
  Points points;
  for (const Point& vertex : mesh.vertices) points.emplace_back(vertex.x(), vertex.y(), vertex.z());
  // Enough digits for a millionth of the mesh's size, however far it is from the origin.
  const Box box = mesh.bounds();
  const double reach = box.min().cwiseAbs().cwiseMax(box.max().cwiseAbs()).maxCoeff();
  const double more = std::log10(reach / box.diagonal().norm());
  const auto digits =
      CGAL::parameters::stream_precision(8 + static_cast<int>(more > 0 ? std::min(more, 9.0) : 0));
  std::ostringstream stream;
  if (type == ".obj") CGAL::IO::write_OBJ(stream, points, mesh.triangles, digits);
  if (type == ".off") CGAL::IO::write_OFF(stream, points, mesh.triangles, digits);
  CGAL::IO::set_binary_mode(stream);
  if (type == ".ply") CGAL::IO::write_PLY(stream, points, mesh.triangles);
  if (type == ".stl") CGAL::IO::write_STL(stream, points, mesh.triangles);
  return std::move(stream).str();
}

}  // namespace ot::io
