#include "ot/geometry/voxelize.hpp"
#include "ot/io/mesh.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/meshes.hpp"

using namespace ot;
using namespace ot::test;
using doctest::Approx;

namespace {

double area_of(const Mesh& mesh) {
  double area = 0;
  for (const Mesh::Triangle& corners : mesh.triangles) area += mesh.area_vector(corners).norm() / 2;
  return area;
}

}  // namespace

TEST_CASE("every format gives back what was written, and names a file that is cut short") {
  const Scratch scratch;
  const Mesh box = box_mesh({0.1, 0.2, 0.3}, {1.1, 2.2, 3.3});
  for (const std::string& type : io::mesh_extensions()) {
    INFO(type);
    io::write_mesh(scratch / ("box" + type), box);
    const Mesh read = io::read_mesh(scratch / ("box" + type));
    CHECK(is_closed_manifold(read));
    CHECK(volume_of(read) == Approx(6));
    CHECK(read.bounds().isApprox(box.bounds(), 1e-7));

    const std::string bytes = read_bytes(scratch / ("box" + type));
    const bool binary = type == ".ply" || type == ".stl";
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      try {
        const Mesh part = io::read_mesh(scratch.write("part" + type, bytes.substr(0, size)));
        CHECK((!binary || part.triangles == read.triangles));
      } catch (const InputError& error) {
        CHECK(doctest::Contains("part.").checkWith(error.what()));
      }
    }
  }
}

TEST_CASE("survey coordinates keep their detail") {
  const Scratch scratch;
  const Mesh far = box_mesh({512345.0001, 4512345.0002, 10}, {512345.0101, 4512345.0202, 10.03});
  for (const char* name : {"far.obj", "far.off", "far.ply"}) {
    io::write_mesh(scratch / name, far);
    CHECK(volume_of(io::read_mesh(scratch / name)) * 1e6 == Approx(6).epsilon(1e-4));
  }
}

TEST_CASE("files as programs and people save them give one square") {
  const Scratch scratch;
  const std::vector<std::pair<std::string, std::string>> files{
      {"a.OBJ",
       "\xef\xbb\xbfv 0 0 0\r\nv\t2\t0\t0\r\n\r\n  v 2 2 0 # a corner\r\nv 0 2 0\r\nf\t1\t2\t3\t4"},
      {"b.obj",
       "mtllib my file.mtl\nv 0 0 0 1 0 0\nv 2 0 0 1 0 0\nv 2 2 0 0 1 0\nv 0 2 0 0 0 1\nvn 0 0 "
       "1\nl 1 2\nf -4//1  -3//1 \\\n -2//1 -1//1\n"},
      {"c.off", "OFF4 1 0\n0 0 0\n2 0 0\n2 2 0\n0 2 0\n4 0 1 2 3\n"},
      {"d.off",
       "# made by hand\nCOFF\n\n4 1 0\n0 0 0 9 9 9 255\n2 0 0 9 9 9 255\n2 2 0 9 9 9 255\n0 2 0 9 "
       "9 9 255\n4 0 1 2 3"},
      {"e.ply",
       "ply\r\nformat ascii 1.0\r\n\r\nelement vertex 4\r\nproperty float x\r\nproperty float "
       "y\r\nproperty float z\r\nelement face 1\r\n"
       "property list uchar int vertex_index\r\nend_header\r\n0 0 0\r\n2 0 0\r\n2 2 0\r\n0 2e0 "
       "0\r\n4 0 1 2 3"},
      {"f.stl",
       "SOLID\nFACET NORMAL 0 0 1\nOUTER LOOP\nVERTEX 0 0 0\nVERTEX 4E0 0 0\nVERTEX 0 2 "
       "0\nENDLOOP\nENDFACET\nENDSOLID"},
  };
  for (const auto& file : files) {
    INFO(file.first);
    CHECK(area_of(io::read_mesh(scratch.write(file.first, file.second))) == Approx(4));
  }
}

TEST_CASE("a big-endian PLY with other types and elements gives its triangle") {
  using namespace std::string_literals;
  const Scratch scratch;
  const std::string file =
      "ply\nformat binary_big_endian 1.0\ncomment by a scanner\nelement camera 1\n"
      "property list uchar uchar name\nelement vertex 3\nproperty uchar red\nproperty short z\n"
      "property int8 y\nproperty float x\nelement face 1\n"
      "property list ushort ushort vertex_indices\nproperty uchar flags\nend_header\n"
      "\2ab"
      "r\1\0\0\0\0\0\0"
      "r\1\0\xfe\0\0\0\0"
      "r\1\0\0\x40\x80\0\0"
      "\0\3\0\0\0\1\0\2f"s;
  const Mesh mesh = io::read_mesh(scratch.write("a.ply", file));
  CHECK(mesh.vertices == std::vector<Point>{{0, 0, 256}, {0, -2, 256}, {4, 0, 256}});
  CHECK(area_of(mesh) == 4);
}

TEST_CASE("a face that is not convex is covered exactly, from whichever corner it starts") {
  const Scratch scratch;
  for (int start = 0; start < 8; ++start) {
    std::string text = "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nf";
    for (int k = 0; k < 8; ++k) text += {' ', static_cast<char>('1' + (start + k) % 8)};
    CHECK(area_of(io::read_mesh(scratch.write("u.obj", text))) == Approx(7));
  }
}

TEST_CASE("damage is named") {
  const Scratch scratch;
  const auto read = [&](const char* name, const char* text) {
    return io::read_mesh(scratch.write(name, text));
  };
  CHECK_INPUT_ERROR(read("a.obj", "# comment\nv 0 0 0\n\nv 1,5 0 0\nv 0 1 0\nf 1 2 3\n"),
                    "a.obj: line 4");
  CHECK_INPUT_ERROR(read("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n"), "face 1");
  CHECK_INPUT_ERROR(read("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n"), "only points");
  CHECK_INPUT_ERROR(read("a.obj", "hello\n"), "no faces");
  CHECK_INPUT_ERROR(read("a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n"), "cut short");
  CHECK_INPUT_ERROR(read("a.ply", "ply\nformat ascii 1.0\nproperty float x\nend_header\n"),
                    "a.ply");
  CHECK_INPUT_ERROR(read("a.off", "OFF\n99999999999 1 0\n0 0 0\n"), "a.off");
  CHECK_INPUT_ERROR(read("a.fbx", "x"), ".obj");
}

TEST_CASE("every real mesh voxelises to a solid that follows its surface" *
          doctest::skip(no_data())) {
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(data("meshes"))) {
    if (!entry.is_regular_file() || entry.path().extension() == ".md") continue;
    INFO(entry.path().string());
    const Mesh mesh = io::read_mesh(entry.path());
    const double step = mesh.bounds().sizes().maxCoeff() / 96;
    const Voxels voxels = MeshSolid(mesh).voxelize(Eigen::Affine3d::Identity(),
                                                   Lattice::around(mesh.bounds(), step, 3));
    const Mesh surface = isosurface(voxels);
    CHECK((surface.bounds().sizes() - mesh.bounds().sizes()).cwiseAbs().maxCoeff() < 3 * step);
    const Voxels spread = blurred({voxels.lattice, (voxels.values > 0.5F).cast<float>()}, 0.7);
    const auto lost = std::ranges::count_if(mesh.triangles, [&](const Mesh::Triangle& corners) {
      return spread.at(mesh.vertices[corners[0]]) < 0.005F;
    });
    CHECK(lost <= std::ssize(mesh.triangles) / 500);
    if (entry.path().parent_path().filename() == "closed") {
      CHECK(volume_of(surface) == Approx(volume_of(mesh)).epsilon(0.04).scale(0));
    }
    ++count;
  }
  CHECK(count >= 30);
}
