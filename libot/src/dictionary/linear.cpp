#include "ot/dictionary/linear.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>

#include "ot/core/error.hpp"

namespace ot {
namespace {

void check(const Matrix& inputs, int atoms) {
  if (inputs.size() == 0 || !inputs.allFinite() || atoms < 1)
    throw InputError("a linear model needs finite inputs and at least one atom");
}

Matrix orthonormal_rows(const Matrix& rows) {
  const Eigen::MatrixXd columns = rows.transpose();
  return (columns.householderQr().householderQ() *
          Eigen::MatrixXd::Identity(columns.rows(), columns.cols()))
      .transpose();
}

/// The inputs that those before them explain least, scaled to length 1.
Matrix pivots(const Matrix& inputs, int atoms) {
  Matrix rest = inputs;
  Matrix chosen(atoms, inputs.cols());
  for (int k = 0; k < atoms; ++k) {
    Index most = 0;
    rest.rowwise().squaredNorm().maxCoeff(&most);
    chosen.row(k) = inputs.row(most).normalized();
    const Eigen::RowVectorXd way = rest.row(most).normalized();
    rest -= Vector(rest * way.transpose()) * way;
  }
  return chosen;
}

/// One pass over the rows of `factor`, for factorᵀ × other ≈ data, given other × otherᵀ and other ×
/// dataᵀ.
void improve_rows(Matrix& factor, const Matrix& gram, const Matrix& pull) {
  for (Index k = 0; k < factor.rows(); ++k) {
    const Eigen::RowVectorXd step = (pull.row(k) - gram.row(k) * factor) / (gram(k, k) + 1e-300);
    factor.row(k) = (factor.row(k) + step).cwiseMax(0);
  }
}

}  // namespace

LinearModel pca(const Matrix& inputs, int atoms) {
  check(inputs, atoms);
  LinearModel model{Matrix::Zero(atoms, inputs.cols()), Matrix::Zero(inputs.rows(), atoms)};
  model.atoms.row(0) = inputs.colwise().mean();
  model.weights.col(0).setOnes();
  const Matrix centred = inputs.rowwise() - model.atoms.row(0);
  const Index count = std::min<Index>({atoms - 1, inputs.rows(), inputs.cols()});
  if (count == 0) return model;
  const bool wide = inputs.cols() > inputs.rows();
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(wide ? Matrix(centred * centred.transpose())
                                                          : Matrix(centred.transpose() * centred));
  const Matrix leading = solver.eigenvectors().rightCols(count).rowwise().reverse().transpose();
  model.atoms.middleRows(1, count) = wide ? orthonormal_rows(leading * centred) : leading;
  model.weights.middleCols(1, count) = centred * model.atoms.middleRows(1, count).transpose();
  return model;
}

LinearModel nmf(const Matrix& inputs, int atoms) {
  check(inputs, atoms);
  Matrix basis = pivots(inputs, atoms).cwiseMax(0);
  Matrix weights = Matrix::Zero(atoms, inputs.rows());
  double before = HUGE_VAL;
  for (int round = 0; round < 500; ++round) {
    const Matrix gram = basis * basis.transpose();
    const Matrix pull = basis * inputs.transpose();
    for (int pass = 0; pass < 30; ++pass) improve_rows(weights, gram, pull);
    const double error =
        inputs.squaredNorm() + (gram * weights - 2 * pull).cwiseProduct(weights).sum();
    if (!(error < (1 - 3e-4) * before)) break;
    before = error;
    const Matrix other_gram = weights * weights.transpose();
    const Matrix other_pull = weights * inputs;
    for (int pass = 0; pass < 3; ++pass) improve_rows(basis, other_gram, other_pull);
  }
  return {basis, weights.transpose()};
}

LinearModel k_svd(const Matrix& inputs, int atoms) {
  check(inputs, atoms);
  LinearModel model{pivots(inputs, atoms), Matrix::Zero(inputs.rows(), atoms)};
  LinearModel best = model;
  double least = HUGE_VAL;
  for (int round = 0; round < 60; ++round) {
    const Matrix gram = model.atoms * model.atoms.transpose();
    const Matrix pulls = inputs * model.atoms.transpose();
    model.weights.setZero();
    for (Index i = 0; i < inputs.rows(); ++i) {
      std::vector<Index> used;
      while (2 * std::ssize(used) < atoms) {
        Eigen::RowVectorXd left = (pulls.row(i) - model.weights.row(i) * gram).cwiseAbs();
        for (const Index k : used) left[k] = -1;
        left.maxCoeff(&used.emplace_back());
        Matrix system = gram(used, used);
        system.diagonal().array() += 1e-13;
        const Vector solved = system.ldlt().solve(Vector(pulls.row(i)(used)));
        model.weights.row(i)(used) = solved;
      }
    }
    // Each atom becomes the leading direction of what its users lack without it.
    Matrix rest = inputs - model.weights * model.atoms;
    for (int k = 0; k < atoms; ++k) {
      const Vector users = (model.weights.col(k).array() != 0).cast<double>();
      rest.noalias() += model.weights.col(k) * model.atoms.row(k);
      for (int power = 0; power < 2 && users.any(); ++power) {
        model.atoms.row(k) = (model.weights.col(k).transpose() * rest).normalized();
        model.weights.col(k) = users.cwiseProduct(rest * model.atoms.row(k).transpose());
      }
      rest.noalias() -= model.weights.col(k) * model.atoms.row(k);
    }
    const bool slowed = rest.squaredNorm() > 0.997 * least;
    if (rest.squaredNorm() < least) std::tie(least, best) = std::pair(rest.squaredNorm(), model);
    if (slowed && round >= 8) break;
  }
  return best;
}

}  // namespace ot
