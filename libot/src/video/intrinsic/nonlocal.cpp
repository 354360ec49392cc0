#include "video/intrinsic/nonlocal.hpp"

#include "video/rows.hpp"

namespace ot::video {
namespace {

constexpr int clusters = 16;
using Centres = Eigen::Array<float, clusters, 3>;
using Distances = Eigen::Array<float, clusters, 1>;

Distances distances(const Centres& centres, const Eigen::Array3f& point) {
  return (centres.col(0) - point[0]).square() + (centres.col(1) - point[1]).square() +
         (centres.col(2) - point[2]).square();
}

/// Each goes to the point that lowers the sum of capped distances most, which finds crowds and not
/// strays.
Centres first_centres(const Eigen::Array3Xf& points) {
  const Eigen::ArrayX3f some =
      points(Eigen::indexing::all, Eigen::seq(0, Eigen::indexing::last, 1 + points.cols() / 300))
          .eval()
          .transpose();
  Eigen::ArrayXXf apart(some.rows(), some.rows());
  for (Eigen::Index k = 0; k < some.rows(); ++k)
    apart.col(k) = (some.rowwise() - some.row(k)).square().rowwise().sum();
  Eigen::ArrayXf nearest = Eigen::ArrayXf::Constant(some.rows(), 4);
  Centres centres;
  for (int k = 0; k < clusters; ++k) {
    Eigen::Index best = 0;
    Eigen::ArrayXf::NullaryExpr(some.rows(),
                                [&](Eigen::Index i) { return apart.col(i).min(nearest).sum(); })
        .eval()
        .minCoeff(&best);
    centres.row(k) = some.row(best);
    nearest = nearest.min(apart.col(best));
  }
  return centres;
}

/// A step of k-means in which far points count for little.
void move_centres(const Eigen::Array3Xf& points, Centres& centres) {
  Eigen::Array<float, clusters, 4> sums = Eigen::Array<float, clusters, 4>::Zero();
  for (const auto& point : points.colwise()) {
    int nearest = 0;
    const float distance = distances(centres, point).minCoeff(&nearest);
    sums.row(nearest) +=
        Eigen::Array4f(point[0], point[1], point[2], 1) / ((1 + distance) * (1 + distance));
  }
  centres = (sums.leftCols<3>() + 1e-3F * centres).colwise() / (sums.col(3) + 1e-3F);
}

}  // namespace

Pull pull_together(const Logs& logs, const Plane& shading) {
  // The differences at which two colours stop being alike.
  constexpr float chroma_unit = 0.045F;
  constexpr float reflectance_unit = 1;
  const Logs few = logs.sampled();
  const Plane reflectance = few.brightness - sampled(shading);
  const auto point = [&](Eigen::Index i) {
    return Eigen::Array3f(few.chroma[0](i) / chroma_unit, few.chroma[1](i) / chroma_unit,
                          reflectance(i) / reflectance_unit);
  };
  Eigen::Array3Xf points(3, std::min<Eigen::Index>(reflectance.size(), 3000));
  // Steps of the golden ratio fall in with no pattern of the picture.
  for (Eigen::Index k = 0; k < points.cols(); ++k)
    points.col(k) =
        point(static_cast<Eigen::Index>(std::fmod(k * 0.6180339887, 1) * reflectance.size()));
  Centres centres = first_centres(points);
  for (int step = 0; step < 4; ++step) move_centres(points, centres);
  Pull pull{reflectance, reflectance};
  parallel_for(static_cast<int>(reflectance.size()), 4096, [&](int i) {
    const Distances nearness = (1 + distances(centres, point(i))).inverse().cube();
    const float total = nearness.sum();
    pull.weights(i) = std::min(total, 1.0F);
    pull.changes(i) -= reflectance_unit * (nearness * centres.col(2)).sum() / total;
  });
  return pull;
}

}  // namespace ot::video
