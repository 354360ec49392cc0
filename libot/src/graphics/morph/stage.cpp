// A stage is worked out in the blend of the shapes' own frames, and then placed.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "graphics/morph/data.hpp"

namespace ot {
namespace {

using Vector4 = Eigen::Array4f;

float smoothstep(float low, float high, float value) {
  const float t = std::clamp((value - low) / (high - low), 0.0F, 1.0F);
  return t * t * (3 - 2 * t);
}

/// Drops the parts of less than `least` in volume, unless that is all there is. Fills such bubbles,
/// and those of less than `bubble`.
void drop_crumbs(Mesh& mesh, double least, double bubble) {
  std::vector<int> parents(mesh.vertices.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](int vertex) {
    while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  for (const auto& [a, b, c] : mesh.triangles) {
    for (const int other : {b, c}) {
      const auto [low, high] = std::minmax({root(a), root(other)});
      parents[high] = low;
    }
  }
  std::vector<double> volumes(parents.size(), 0);
  for (const Mesh::Triangle& corners : mesh.triangles) {
    const int part = root(corners[0]);
    volumes[part] +=
        mesh.area_vector(corners).dot(mesh.vertices[corners[0]] - mesh.vertices[part]) / 6;
  }
  if (!volumes.empty()) least = std::min(least, std::ranges::max(volumes));
  std::vector<int> numbers(parents.size(), -1);
  int count = 0;
  for (int vertex = 0; vertex < std::ssize(parents); ++vertex) {
    if (const double volume = volumes[root(vertex)];
        volume < least && -volume < std::max(least, bubble))
      continue;
    mesh.vertices[numbers[vertex] = count++] = mesh.vertices[vertex];
  }
  mesh.vertices.resize(count);
  std::erase_if(mesh.triangles,
                [&](const Mesh::Triangle& corners) { return numbers[corners[0]] < 0; });
  for (Mesh::Triangle& corners : mesh.triangles) {
    for (int& corner : corners) corner = numbers[corner];
  }
}

}  // namespace

class MorphStage::Field {
 public:
  struct Sample {
    std::array<Point, max_morph_shapes> places;  ///< In the shapes' own frames.
    float distance = 0;
    float shallowest = -HUGE_VALF;  ///< The greatest distance in any shape that has weight.
    float tear = 0;
  };

  Field(std::shared_ptr<const Morph::Data> morph, const Vector& weights, double coarseness)
      : data(std::move(morph)), count_(data->count()) {
    const Vector given = normalized_masses(weights, count_, "weights");
    for (int k = 0; k < count_; ++k) {
      centre += given[k] * data->shapes[k].centre;
      size += given[k] * data->shapes[k].size;
    }
    Point origin = Point::Zero();
    double step = 0;
    Box box(Point::Zero(), Point::Zero());
    for (int k = 0; k < count_; ++k) {
      const MorphShape& shape = data->shapes[k];
      const double share = shares_[k] = given[k] * shape.size / size;
      origin += share * shape.distances().lattice.origin;
      step += share * shape.distances().lattice.step;
      box = {box.min() + share * shape.bounds().min(), box.max() + share * shape.bounds().max()};
    }
    away = 1 - std::ranges::max(shares_);
    unit_ = static_cast<float>(std::max(data->cell_size, 2 * step));
    step *= std::max(coarseness, 1.0);
    // At the ends the samples are those of the shapes, and a translate is the same all the way.
    const double spare = 2 * step + std::min(1.0, 8 * away) * unit_;
    const Lattice all{Cell::Ones(), origin, step};
    const Cell low = all.nearest(box.min().array() - spare);
    lattice = Lattice{all.nearest(box.max().array() + spare) - low + 1, all.centre(low), step}
                  .in_dimensions(dimension());
    nodes_ = Lattice::around(lattice.bounds(), std::max(0.6 * data->cell_size, 1.5 * step), 2)
                 .in_dimensions(dimension());
    spread_cells();
  }

  [[nodiscard]] int dimension() const { return data->shapes[0].dimension(); }

  [[nodiscard]] Sample at(const Point& point) const {
    Sample sample;
    const float cover = trace(point, sample.places);
    std::array<float, max_morph_shapes> distances{};
    float deepest = HUGE_VALF;
    for (int k = 0; k < count_; ++k) {
      distances[k] = data->shapes[k].distance(sample.places[k]);
      deepest = std::min(deepest, distances[k]);
      if (shares_[k] > 0) sample.shallowest = std::max(sample.shallowest, distances[k]);
    }
    // The wall of a tear is deep in one shape and on the surface of another, which must then decide
    // alone. It does so by degrees as it gains weight, so that tears open from nothing.
    const std::array<float, max_morph_shapes> pulls = pulls_at(distances);
    float total = 0;
    for (int k = 0; k < count_; ++k) {
      total += pulls[k];
      sample.distance += pulls[k] * std::clamp(distances[k], -2 * unit_, 4 * unit_);
      sample.tear = std::max(sample.tear, tear(distances[k], deepest));
    }
    // Nothing stays behind where no cell is.
    const float stray = static_cast<float>(away * std::max(data->furthest, 1.0)) *
                        (1 - smoothstep(0, 0.01F, cover));
    sample.distance = sample.distance / total + stray;
    sample.shallowest += stray;
    return sample;
  }

  /// Finely near the surface, and elsewhere by blocks.
  [[nodiscard]] Voxels sample() const {
    constexpr int side = 3;
    const auto sure = static_cast<float>(1.1 * side * lattice.step);
    const Lattice corners =
        Lattice{(lattice.size + side - 1) / side + 1, lattice.origin, side * lattice.step}
            .in_dimensions(dimension());
    const Voxels states = tabulate(corners, [&](const Point& point) -> float {
      const Sample found = at(point);
      return found.distance > std::min(sure, 3 * unit_) ? -1 : found.shallowest < -sure ? 1 : 0;
    });
    Voxels solid{lattice, Eigen::ArrayXf(lattice.count())};
    const Cell blocks = (corners.size - 1).max(1);
    parallel_for(blocks.x() * blocks.y(), 8, [&](int line) {
      for (Cell block(line / blocks.y(), line % blocks.y(), 0); block.z() < blocks.z();
           ++block.z()) {
        float sum = 0;
        for (int k = 0; k < 8; ++k)
          sum += states[(block + Cell(k / 4, k / 2 % 2, k % 2)).min(corners.size - 1)];
        const Lattice part{(lattice.size - side * block).min(side)};
        part.for_each([&](const Cell& offset, Index) {
          const Cell cell = side * block + offset;
          solid.values[lattice.index(cell)] =
              std::abs(sum) == 8
                  ? sum / 4
                  : 0.5F - at(lattice.centre(cell)).distance / static_cast<float>(2 * lattice.step);
        });
      }
    });
    solid.lattice = {lattice.size, centre + size * lattice.origin, size * lattice.step};
    return solid;
  }

  std::shared_ptr<const Morph::Data> data;
  Point centre = Point::Zero();
  double size = 0;
  double away = 0;  ///< From the nearest end: 1 − the greatest share.
  Lattice lattice;

 private:
  [[nodiscard]] float tear(float distance, float deepest) const {
    return smoothstep(0.5F * unit_, 1.8F * unit_, std::min(distance, 0.0F) - deepest);
  }

  [[nodiscard]] std::array<float, max_morph_shapes> pulls_at(
      const std::array<float, max_morph_shapes>& distances) const {
    // A shape of little weight is deep by as little.
    float deepest = 0;
    for (int k = 0; k < count_; ++k)
      deepest =
          std::min(deepest, distances[k] * std::min(1.0F, 8 * static_cast<float>(shares_[k])));
    std::array<float, max_morph_shapes> pulls{};
    for (int k = 0; k < count_; ++k) {
      const auto share = static_cast<float>(shares_[k]);
      // At a tear's lip nothing is deep, but one shape is far outside. Early on, that also holds of
      // thin parts, which are to stay.
      const float outside = smoothstep(0.03F, 0.3F, share) * std::max(distances[k], 0.0F);
      const float gap = std::min(distances[k], 0.0F) - deepest + outside;
      pulls[k] = share *
                 (1 + 20 * std::min(1.0F, 8 * share) * smoothstep(0.2F * unit_, 2.2F * unit_, gap));
    }
    return pulls;
  }

  /// Gives each node the mean, over the cells around it, of their ways from the first shape to each
  /// other one. The fourth number is how well cells cover the node: about 1 inside.
  void spread_cells() {
    struct Blob {
      Eigen::Vector3f centre;
      Eigen::Matrix3f metric;  ///< It reaches to where this is 1.
      Cell low, high;
      /// Times a node's indices from the centre and a 1, they give the weighted ways and the
      /// weight.
      std::array<Eigen::Matrix4f, max_morph_shapes - 1> ways;
    };
    const int cells = static_cast<int>(data->cells[0].size());
    const double least = std::max(1.3 * data->cell_size, 1.6 * nodes_.step);
    const double volume = std::pow(data->cell_size, dimension());
    std::vector<Blob> blobs(cells);
    parallel_for(cells, 1024, [&](int i) {
      Point mean = Point::Zero();
      Eigen::Matrix3d stretch = Eigen::Matrix3d::Zero();
      Eigen::Matrix3d reach = least * least * Eigen::Matrix3d::Identity();
      for (int k = 0; k < count_; ++k) {
        mean += shares_[k] * data->cells[k][i].centroid;
        stretch += shares_[k] * data->cells[k][i].stretch;
        reach += 40 * shares_[k] * data->cells[k][i].covariance;
      }
      const Point half = reach.diagonal().cwiseSqrt();
      Blob& blob = blobs[i];
      blob.centre = ((mean - nodes_.origin) / nodes_.step).cast<float>();
      blob.metric = (nodes_.step * nodes_.step * reach.inverse()).cast<float>();
      blob.low = nodes_.nearest(mean - half).max(0);
      blob.high = nodes_.nearest(mean + half).min(nodes_.size - 1);
      const double weight =
          2 * volume / std::sqrt(reach.determinant() / (dimension() == 2 ? reach(2, 2) : 1));
      for (int k = 1; k < count_; ++k) {
        const Morph::Data::Cell& from = data->cells[0][i];
        const Morph::Data::Cell& to = data->cells[k][i];
        Eigen::Affine3d way(Eigen::Translation3d(to.centroid - from.centroid));
        way.linear() = nodes_.step * (to.stretch - from.stretch) * stretch.inverse();
        blob.ways[k - 1] = (weight * way.matrix()).cast<float>();
      }
    });
    const int others = count_ - 1;
    ways_.assign(others * nodes_.count(), Vector4::Zero());
    constexpr int slab = 4;
    parallel_for((nodes_.size.x() + slab - 1) / slab, 1, [&](int index) {
      const int first = index * slab;
      const int last = std::min(first + slab, nodes_.size.x()) - 1;
      for (const Blob& blob : blobs) {
        for (int x = std::max(first, blob.low.x()); x <= std::min(last, blob.high.x()); ++x) {
          for (int y = blob.low.y(); y <= blob.high.y(); ++y) {
            const Eigen::Vector3f offset = Cell(x, y, 0).cast<float>().matrix() - blob.centre;
            const Eigen::Vector3f pull = blob.metric * offset;
            const float start = 1 - offset.dot(pull);
            for (int k = 0; k < others; ++k) {
              Vector4* const line = &ways_[others * nodes_.index({x, y, 0}) + k];
              const Vector4 base = blob.ways[k] * Eigen::Vector4f(offset.homogeneous());
              const Vector4 slope = blob.ways[k].col(2);
              for (int z = blob.low.z(); z <= blob.high.z(); ++z) {
                const auto along = static_cast<float>(z);
                const float left =
                    std::max(start - along * (2 * pull.z() + along * blob.metric(2, 2)), 0.0F);
                line[others * z] += left * left * left * (base + along * slope);
              }
            }
          }
        }
      }
      for (Index k = others * nodes_.index({first, 0, 0});
           k < others * nodes_.index({last + 1, 0, 0}); ++k)
        ways_[k].head<3>() /= ways_[k][3] + 1e-12F;
    });
  }

  /// Returns the cover.
  float trace(const Point& point, std::array<Point, max_morph_shapes>& places) const {
    const Eigen::Array3f place = ((point - nodes_.origin) / nodes_.step)
                                     .cast<float>()
                                     .array()
                                     .max(0)
                                     .min((nodes_.size - 1).cast<float>());
    const Cell low = place.cast<int>().min(nodes_.size - 2).max(0);
    const Eigen::Array3f t = place - low.cast<float>();
    const Index others = count_ - 1;
    const Index z = nodes_.size.z() > 1 ? others : 0;
    const Index y = others * nodes_.size.z();
    const Index x = y * nodes_.size.y();
    const auto mix = [](const Vector4& a, const Vector4& b, float share) -> Vector4 {
      return a + share * (b - a);
    };
    places[0] = point;
    float cover = 0;
    for (int k = 1; k < count_; ++k) {
      const Vector4* const at = &ways_[others * nodes_.index(low) + k - 1];
      const auto layer = [&](const Vector4* from) {
        return mix(mix(from[0], from[z], t.z()), mix(from[y], from[y + z], t.z()), t.y());
      };
      const Vector4 way = mix(layer(at), layer(at + x), t.x());
      places[k] = way.head<3>().cast<double>();
      places[0] -= shares_[k] * places[k];
      cover = way[3];
    }
    for (int k = 1; k < count_; ++k) places[k] += places[0];
    return cover;
  }

  int count_;
  std::array<double, max_morph_shapes> shares_{};  ///< The weights, by the shapes' sizes.
  float unit_ = 0;                                 ///< A cell's size, or two samples.
  Lattice nodes_;
  std::vector<Vector4> ways_;
};

MorphStage Morph::at(const Vector& weights, double coarseness) const {
  const auto field = std::make_shared<const MorphStage::Field>(data_, weights, coarseness);
  return {field, field->sample()};
}

Mesh MorphStage::surface() const {
  const Field& field = *field_;
  double crumb = std::min(1.0, 10 * field.away) *
                 std::pow(field.size * field.data->cell_size, field.dimension());
  Mesh mesh;
  if (field.dimension() == 3) {
    mesh = isosurface(solid_);
  } else {
    // Every other sample, which is as fine as a solid's surface.
    const Lattice& fine = solid_.lattice;
    const Lattice coarse{
        {(fine.size.x() + 1) / 2, (fine.size.y() + 1) / 2, 1}, fine.origin, 2 * fine.step};
    mesh = isosurface(tabulate(coarse,
                               [&](const Point& point) {
                                 return std::clamp(0.25F + solid_.at(point) / 2, 0.0F, 1.0F);
                               }),
                      0.5F, 0);
    for (Point& vertex : mesh.vertices) vertex.z() *= field.size / 20 / coarse.step;
    crumb *= field.size / 20;
  }
  drop_crumbs(mesh, crumb, std::pow(2 * solid_.lattice.step, 3));
  return mesh;
}

Track MorphStage::track(const Point& point) const {
  const Field& field = *field_;
  const Field::Sample sample = field.at((point - field.centre) / field.size);
  Track track{.tear = sample.tear};
  for (int k = 0; k < max_morph_shapes; ++k) {
    const int shape = std::min(k, field.data->count() - 1);
    track.places[k] = field.data->placed(shape, sample.places[shape]);
  }
  return track;
}

}  // namespace ot
