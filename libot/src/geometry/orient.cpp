#include "geometry/orient.hpp"

#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>

#include "geometry/triangle_tree.hpp"
#include "ot/core/error.hpp"

namespace ot::geometry {
namespace {

using Triangle = Mesh::Triangle;

void check_valid(const Mesh& mesh) {
  for (const Mesh::Triangle& corners : mesh.triangles) {
    for (const int corner : corners) {
      if (corner < 0 || corner >= std::ssize(mesh.vertices))
        throw InputError("a triangle uses a vertex that is not there");
      if (!(mesh.vertices[corner].array().abs() < 1e100).all())
        throw InputError("a vertex is not finite");
    }
  }
}

void weld(Mesh& mesh) {
  std::vector<int> order(mesh.vertices.size());
  std::iota(order.begin(), order.end(), 0);
  tbb::parallel_sort(order, [&](int a, int b) {
    const Point& p = mesh.vertices[a];
    const Point& q = mesh.vertices[b];
    return std::tie(p.x(), p.y(), p.z(), a) < std::tie(q.x(), q.y(), q.z(), b);
  });
  std::vector<int> first(order.size());
  for (std::size_t k = 0; k < order.size(); ++k) {
    const bool repeats = k > 0 && mesh.vertices[order[k]] == mesh.vertices[order[k - 1]];
    first[order[k]] = repeats ? first[order[k - 1]] : order[k];
  }
  for (Triangle& corners : mesh.triangles) {
    for (int& corner : corners) corner = first[corner];
    std::ranges::rotate(corners, std::ranges::min_element(corners));
  }
}

/// A two-sided mesh has every triangle twice, back to back, and then one of each is kept. If only
/// some are, they are walls between parts that touch, and each part needs its own.
void drop_repeats(Mesh& mesh) {
  std::vector<Triangle>& all = mesh.triangles;
  std::erase_if(all,
                [](const Triangle& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; });
  const auto corners = [](const Triangle& t) {
    return Triangle{t[0], std::min(t[1], t[2]), std::max(t[1], t[2])};
  };
  tbb::parallel_sort(all, [&](const Triangle& a, const Triangle& b) {
    return std::pair(corners(a), a[1]) < std::pair(corners(b), b[1]);
  });
  all.erase(std::unique(all.begin(), all.end()), all.end());
  std::vector<Triangle> single = all;
  single.erase(std::ranges::unique(single, {}, corners).begin(), single.end());
  if (static_cast<double>(single.size()) < 0.55 * static_cast<double>(all.size()))
    all = std::move(single);
}

struct Neighbour {
  int triangle = -1;
  bool agrees = false;
};

/// One side of one triangle.
struct Edge {
  std::pair<int, int> ends;  ///< The lower number first.
  int side;                  ///< 3 × the triangle + its corner.
  bool rises;                ///< The triangle runs from the first end to the second.

  auto operator<=>(const Edge&) const = default;
};

/// Calls visit(uses) with all the sides that lie on each edge.
template <class Visit>
void for_edges(const Mesh& mesh, const Visit& visit) {
  std::vector<Edge> edges;
  for (int k = 0; k < 3 * std::ssize(mesh.triangles); ++k) {
    const Triangle& t = mesh.triangles[k / 3];
    edges.push_back({std::minmax(t[k % 3], t[(k + 1) % 3]), k, t[k % 3] < t[(k + 1) % 3]});
  }
  tbb::parallel_sort(edges);
  for (std::size_t k = 0, end = 0; k < edges.size(); k = end) {
    while (end < edges.size() && edges[end].ends == edges[k].ends) ++end;
    visit(std::span<const Edge>(&edges[k], end - k));
  }
}

/// Across each edge that has exactly two triangles.
std::vector<std::array<Neighbour, 3>> find_neighbours(const Mesh& mesh) {
  std::vector<std::array<Neighbour, 3>> neighbours(mesh.triangles.size());
  for_edges(mesh, [&](std::span<const Edge> uses) {
    if (uses.size() != 2) return;
    const int a = uses[0].side;
    const int b = uses[1].side;
    neighbours[a / 3][a % 3] = {b / 3, uses[0].rises != uses[1].rises};
    neighbours[b / 3][b % 3] = {a / 3, uses[0].rises != uses[1].rises};
  });
  return neighbours;
}

void flip(Mesh& mesh, std::span<const int> some) {
  for (const int k : some) std::swap(mesh.triangles[k][1], mesh.triangles[k][2]);
}

/// Makes the triangles of each patch face the way that most of its area does. Returns the patches.
std::vector<std::vector<int>> orient_patches(Mesh& mesh) {
  const auto neighbours = find_neighbours(mesh);
  std::vector<std::vector<int>> patches;
  std::vector<int> sides(mesh.triangles.size(), 0);
  for (int start = 0; start < std::ssize(sides); ++start) {
    if (sides[start] != 0) continue;
    sides[start] = 1;
    std::vector<int> patch{start};
    double vote = 0;
    for (std::size_t done = 0; done < patch.size(); ++done) {
      const int k = patch[done];
      vote += sides[k] * mesh.area_vector(mesh.triangles[k]).norm();
      for (const auto [other, agrees] : neighbours[k]) {
        if (other < 0 || sides[other] != 0) continue;
        sides[other] = agrees ? sides[k] : -sides[k];
        patch.push_back(other);
      }
    }
    for (const int k : patch) {
      if (sides[k] * (vote < 0 ? -1 : 1) < 0) flip(mesh, {&k, 1});
    }
    patches.push_back(std::move(patch));
  }
  return patches;
}

struct Extent {
  double volume;  ///< Signed, of the cones from the centroid.
  bool encloses;  ///< Its holes are small, so that the sign can be trusted.
};

Extent measure(const Mesh& mesh, std::span<const int> some) {
  const Point base = mesh.vertices[mesh.triangles[some[0]][0]];
  Point opening = Point::Zero();
  Point centroid = Point::Zero();
  double area = 1e-300;
  double volume = 0;
  for (const int k : some) {
    const auto& [a, b, c] = mesh.triangles[k];
    const Point normal = mesh.area_vector(mesh.triangles[k]);
    const Point middle = (mesh.vertices[a] + mesh.vertices[b] + mesh.vertices[c]) / 3 - base;
    opening += normal;
    area += normal.norm();
    centroid += normal.norm() * middle;
    volume += normal.dot(middle);
  }
  return {(volume - opening.dot(centroid) / area) / 6, opening.norm() < 0.2 * area};
}

}  // namespace

std::vector<std::array<Point, 2>> rim_of(const Mesh& mesh) {
  std::vector<std::array<Point, 2>> rim;
  for_edges(mesh, [&](std::span<const Edge> uses) {
    int net = 0;
    for (const Edge& use : uses) net += use.rises ? 1 : -1;
    const auto [a, b] = uses[0].ends;
    for (; net > 0; --net) rim.push_back({mesh.vertices[a], mesh.vertices[b]});
    for (; net < 0; ++net) rim.push_back({mesh.vertices[b], mesh.vertices[a]});
  });
  return rim;
}

void orient(Mesh& mesh) {
  check_valid(mesh);
  weld(mesh);
  drop_repeats(mesh);
  if (mesh.triangles.empty()) return;
  const std::vector<std::vector<int>> patches = orient_patches(mesh);
  std::vector<int> all(mesh.triangles.size());
  std::iota(all.begin(), all.end(), 0);
  if (measure(mesh, all).volume < 0) flip(mesh, all);

  // A patch that faces inwards is a cavity if there is solid behind it, and otherwise inside out.
  std::optional<TriangleTree> tree;
  for (const std::vector<int>& patch : patches) {
    const Extent extent = measure(mesh, patch);
    if (extent.volume >= 0 || !extent.encloses) continue;
    if (!tree) tree.emplace(mesh);
    const std::size_t probes = std::min<std::size_t>(patch.size(), 32);
    std::size_t negative = 0;
    for (std::size_t k = 0; k < probes; ++k) {
      const Triangle& t = mesh.triangles[patch[k * patch.size() / probes]];
      const Point normal = mesh.area_vector(t);
      const Point middle = (mesh.vertices[t[0]] + mesh.vertices[t[1]] + mesh.vertices[t[2]]) / 3;
      const Point in_front = middle + 1e-3 * normal / std::sqrt(normal.norm() + 1e-300);
      negative += tree->winding(in_front) < -0.5 ? 1 : 0;
    }
    if (8 * negative > probes) flip(mesh, patch);
  }
}

}  // namespace ot::geometry
