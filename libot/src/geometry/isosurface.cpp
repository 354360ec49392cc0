// Marching cubes. The outline on a face depends on that face alone, so neighbours always agree.

#include <algorithm>
#include <bit>
#include <utility>

#include "ot/geometry/voxelize.hpp"

namespace ot {
namespace {

/// Bit k of a corner's number is its place along axis k. An edge is 3 × its lower corner + its
/// axis.
using Loop = std::vector<int>;

int edge_between(int a, int b) {
  return 3 * std::min(a, b) + std::countr_zero(static_cast<unsigned>(a ^ b));
}

Cell corner_offset(int corner) {
  return {corner & 1, corner >> 1 & 1, corner >> 2};
}

/// The closed outlines in a cube whose corners in `inside` are solid. Corners that are diagonally
/// opposite on a face are joined, which keeps thin parts in one piece.
std::vector<Loop> trace_loops(int inside) {
  std::array<int, 24> next;
  next.fill(-1);
  for (int face = 0; face < 6; ++face) {
    const int base = face % 2 << face / 2;
    const int u = 1 << (face / 2 + 1) % 3;
    const int v = 1 << (face / 2 + 2) % 3;
    std::array ring{base, base + u, base + u + v, base + v};
    if (face % 2 == 0) std::ranges::reverse(ring);
    const auto solid = [&](int k) { return (inside >> ring[k % 4] & 1) != 0; };
    const auto edge = [&](int k) { return edge_between(ring[k % 4], ring[(k + 1) % 4]); };
    for (int leaves = 0; leaves < 4; ++leaves) {
      if (!solid(leaves) || solid(leaves + 1)) continue;
      int enters = leaves + 1;
      while (!solid(enters + 1)) ++enters;
      next[edge(enters)] = edge(leaves);
    }
  }
  std::vector<Loop> loops;
  for (int start = 0; start < 24; ++start) {
    if (next[start] < 0) continue;
    Loop& loop = loops.emplace_back();
    for (int edge = start; next[edge] >= 0; edge = std::exchange(next[edge], -1))
      loop.push_back(edge);
  }
  return loops;
}

class Marcher {
 public:
  Marcher(const Voxels& voxels, float level)
      : voxels_(voxels),
        level_(level),
        size_(voxels.lattice.size + 2),
        made_(Index{6} * size_.y() * size_.z(), -1) {}

  Mesh run() {
    static const auto loops = [] {
      std::array<std::vector<Loop>, 256> all;
      for (int inside = 0; inside < 256; ++inside) all[inside] = trace_loops(inside);
      return all;
    }();
    const Cell& size = voxels_.lattice.size;
    const Eigen::ArrayXf empty = Eigen::ArrayXf::Zero(size.z());
    for (int x = -1; x < size.x(); ++x) {
      std::fill_n(&slot({x + 1, -1, -1}, 0), made_.size() / 2, -1);
      for (int y = -1; y < size.y(); ++y) {
        std::array<const float*, 4> lines;
        for (int k = 0; k < 4; ++k) {
          const Cell start = Cell(x, y, 0) + corner_offset(k);
          lines[k] = voxels_.lattice.contains(start) ? &voxels_.values[voxels_.lattice.index(start)]
                                                     : empty.data();
        }
        for (int z = -1, inside = 0; z < size.z(); ++z) {
          inside >>= 4;
          for (int k = 0; k < 4 && z + 1 < size.z(); ++k)
            inside |= lines[k][z + 1] > level_ ? 16 << k : 0;
          for (const Loop& loop : loops[inside]) span(loop, {x, y, z});
        }
      }
    }
    return std::move(mesh_);
  }

 private:
  int& slot(const Cell& cell, int axis) {
    const Cell at = cell + 1;
    return made_[((at.x() % 2 * size_.y() + at.y()) * size_.z() + at.z()) * 3 + axis];
  }

  int vertex(const Cell& cube, int edge) {
    const Cell cell = cube + corner_offset(edge / 3);
    int& made = slot(cell, edge % 3);
    if (made >= 0) return made;
    const Cell way = corner_offset(1 << edge % 3);
    const double t = (level_ - voxels_[cell]) / (voxels_[cell + way] - voxels_[cell]);
    made = static_cast<int>(mesh_.vertices.size());
    // Vertices stay apart, even as floats in a file.
    mesh_.vertices.emplace_back(voxels_.lattice.centre(cell) + voxels_.lattice.step *
                                                                   std::clamp(t, 0.01, 0.99) *
                                                                   way.cast<double>().matrix());
    return made;
  }

  void span(const Loop& loop, const Cell& cube) {
    std::array<int, 12> ring{};
    const std::size_t count = loop.size();
    for (std::size_t k = 0; k < count; ++k) ring[k] = vertex(cube, loop[k]);
    if (count < 6) {
      for (std::size_t k = 2; k < count; ++k)
        mesh_.triangles.push_back({ring[0], ring[k - 1], ring[k]});
      return;
    }
    // A long loop can cross a face twice, and a chord along that face could be the neighbour's too.
    Point middle = Point::Zero();
    for (std::size_t k = 0; k < count; ++k) {
      middle += mesh_.vertices[ring[k]] / count;
      mesh_.triangles.push_back(
          {static_cast<int>(mesh_.vertices.size()), ring[k], ring[(k + 1) % count]});
    }
    mesh_.vertices.push_back(middle);
  }

  const Voxels& voxels_;
  float level_;
  Cell size_;
  std::vector<int> made_;  ///< The vertex on each edge of two layers.
  Mesh mesh_;
};

void smooth(Mesh& mesh, int rounds) {
  std::vector<int> degrees(mesh.vertices.size(), 0);
  for (const Mesh::Triangle& corners : mesh.triangles) {
    for (const int corner : corners) ++degrees[corner];
  }
  std::vector<Point> pulls;
  for (int pass = 0; pass < 2 * rounds; ++pass) {
    pulls.assign(mesh.vertices.size(), Point::Zero());
    for (const Mesh::Triangle& t : mesh.triangles) {
      for (int k = 0; k < 3; ++k)
        pulls[t[k]] += mesh.vertices[t[(k + 1) % 3]] - mesh.vertices[t[k]];
    }
    const double share = pass % 2 == 0 ? 0.6 : -0.62;
    for (std::size_t k = 0; k < pulls.size(); ++k)
      mesh.vertices[k] += share / degrees[k] * pulls[k];
  }
}

}  // namespace

Mesh isosurface(const Voxels& voxels, float level, int smoothing) {
  Mesh mesh = Marcher(voxels, level).run();
  smooth(mesh, smoothing);
  return mesh;
}

}  // namespace ot
