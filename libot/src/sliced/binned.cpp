// Pitié's iterative distribution transfer. One pass over the points moves them along the last
// basis, turns them into the next and fills its histograms.

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "ot/core/error.hpp"
#include "ot/discrete/line.hpp"
#include "sliced/slices.hpp"

namespace ot {
namespace {

using namespace sliced;

constexpr int bins = 4096;
/// Each has histograms of its own, so that the sums are the same at any thread count.
constexpr int parts = 8;

/// Places are in bins, from the middle one.
class BinnedCloud {
 public:
  BinnedCloud(const Points& points, double scale)
      : places((scale * points.places).cast<float>()), masses_(points.masses) {}

  /// Adds `moves`, which have a column for some axes and a row for each bin, and then multiplies by
  /// `turn`. Returns the histograms of the first `axes` axes. Only a cloud that `keeps` changes.
  Eigen::MatrixXd pass(const Eigen::MatrixXf& moves, const Eigen::MatrixXf& turn, Index axes,
                       bool keeps) {
    constexpr Index block = 512;
    parallel_for(parts, 1, [&](int part) {
      Eigen::MatrixXd& counts = counts_[part].setZero(bins, axes);
      Eigen::MatrixXf turned(block, places.cols());
      Eigen::ArrayXi found(block);
      const Index end = places.rows() * (part + 1) / parts;
      for (Index first = places.rows() * part / parts; first < end; first += block) {
        const Index rows = std::min(block, end - first);
        auto some = places.middleRows(first, rows);
        const auto find_bins = [&](const auto& column) {
          found.head(rows) = (column.array() + bins / 2)
                                 .max(0)
                                 .min(bins - 1)
                                 .template cast<int>();  // NOLINT: even.
        };
        for (Index axis = 0; axis < moves.cols(); ++axis) {
          find_bins(some.col(axis));
          for (Index i = 0; i < rows; ++i) some(i, axis) += moves(found[i], axis);
        }
        for (Index axis = 0; axis < places.cols(); ++axis)
          turned.col(axis).head(rows).noalias() = some * turn.col(axis);
        if (keeps) some = turned.topRows(rows);
        for (Index axis = 0; axis < axes; ++axis) {
          find_bins(turned.col(axis).head(rows));
          double* const column = counts.col(axis).data();
          for (Index i = 0; i < rows; ++i)
            column[found[i]] += masses_.size() > 0 ? masses_[first + i] : 1;
        }
      }
    });
    for (int part = 1; part < parts; ++part) counts_[0] += counts_[part];
    return counts_[0];
  }

  Eigen::MatrixXf places;

 private:
  Vector masses_;
  std::array<Eigen::MatrixXd, parts> counts_;
};

}  // namespace

MovedPoints sliced_match_binned(const Cloud& source, const Cloud& target,
                                const SlicedOptions& options) {
  if (options.partial) throw InputError("binned matching cannot be partial");
  const Eigen::RowVectorXd origin = check_pair(source, target, options);
  const Index dimension = origin.size();
  const Points from(source, origin, "source");
  const Points to(target, origin, "target");
  const double radius = std::sqrt(std::max(from.places.rowwise().squaredNorm().maxCoeff(),
                                           to.places.rowwise().squaredNorm().maxCoeff()));
  if (!(radius > 1e-150)) return {Status::converged, source.points};
  const double scale = 0.4 * bins / radius;
  BinnedCloud moving(from, scale);
  BinnedCloud fixed(to, scale);
  const auto rounds = static_cast<int>((options.directions + dimension - 1) / dimension);
  const Matrix bases = random_bases(static_cast<int>(rounds * dimension), dimension, options.seed);
  Matrix last = Matrix::Identity(dimension, dimension);
  Eigen::MatrixXf moves;
  for (int round = 0; round < rounds; ++round) {
    if (options.progress.cancelled()) return {Status::cancelled};
    options.progress.report(1.0 * round / rounds, "Moving the points");
    const Matrix basis = bases.middleRows(round * dimension, dimension);
    const Index axes = std::min(dimension, options.directions - round * dimension);
    const Eigen::MatrixXd mine =
        moving.pass(moves, (last * basis.transpose()).cast<float>(), axes, true);
    const Eigen::MatrixXd theirs = fixed.pass({}, basis.transpose().cast<float>(), axes, false);
    moves.resize(bins, axes);
    parallel_for(static_cast<int>(axes), 1, [&](int axis) {
      moves.col(axis) = (transport_on_line(mine.col(axis), theirs.col(axis)).map -
                         Vector::LinSpaced(bins, 0, bins - 1))
                            .cast<float>();
    });
    last = basis;
  }
  moving.pass(moves, last.cast<float>(), 0, true);
  return {Status::converged, (moving.places.cast<double>() / scale).rowwise() + origin};
}

}  // namespace ot
