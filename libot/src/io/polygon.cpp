#include "io/polygon.hpp"

#include <algorithm>

namespace ot::io {

void add_polygon(Mesh& mesh, std::span<const int> corners) {
  if (corners.size() < 3) return;
  if (corners.size() == 3) return mesh.triangles.push_back({corners[0], corners[1], corners[2]});
  std::vector<int> ring(corners.begin(), corners.end());
  Point normal = Point::Zero();
  for (std::size_t k = 2; k < ring.size(); ++k)
    normal += mesh.area_vector({ring[0], ring[k - 1], ring[k]});
  const auto turn = [&](int a, int b, int c) { return mesh.area_vector({a, b, c}).dot(normal); };
  const auto corner = [&](std::size_t k) {
    return Mesh::Triangle{ring[k % ring.size()], ring[(k + 1) % ring.size()],
                          ring[(k + 2) % ring.size()]};
  };
  // Only a corner that bends inwards can lie in an ear.
  std::vector<int> dents;
  for (std::size_t k = 0; k < ring.size(); ++k) {
    if (std::apply(turn, corner(k)) < 0) dents.push_back(corner(k)[1]);
  }
  // A face that crosses itself runs out of ears, and is then cut up as it comes.
  for (std::size_t k = 0, misses = 0; ring.size() > 2; k = (k + 1) % ring.size()) {
    const Mesh::Triangle ear = corner(k);
    const auto inside = [&](int p) {
      return std::ranges::count(ear, p) == 0 && turn(ear[0], ear[1], p) >= 0 &&
             turn(ear[1], ear[2], p) >= 0 && turn(ear[2], ear[0], p) >= 0;
    };
    if (misses <= ring.size() &&
        (std::apply(turn, ear) < 0 || std::ranges::any_of(dents, inside))) {
      ++misses;
      continue;
    }
    if (misses <= ring.size()) misses = 0;
    mesh.triangles.push_back(ear);
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>((k + 1) % ring.size()));
  }
}

}  // namespace ot::io
