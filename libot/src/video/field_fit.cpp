#include "video/field_fit.hpp"

#include <Eigen/Cholesky>

#include "core/parallel.hpp"

namespace ot::video {
namespace {

constexpr int powers = ColourField::powers;
constexpr double wanted_samples = 4500;
// A sample's numbers: the cubic's terms, the four corners' shares, those times each channel, and
// the wanted colour.
constexpr int first_share = powers;
constexpr int first_gain = first_share + 4;
constexpr int first_wanted = first_gain + 12;
constexpr int numbers = first_wanted + 3;

/// The sums of products of the numbers of the samples in one cell of the grid.
Eigen::MatrixXf cell_products(const ColourField& shape, int cell, const Colours& at,
                              const Colours& wanted, const Plane& weights) {
  const int stride =
      std::max(1, static_cast<int>(std::lround(std::sqrt(weights.size() / wanted_samples))));
  const auto within = [&](Eigen::Index count, int nodes, int index) {
    std::vector<std::pair<int, float>> pixels;
    for (int k = stride / 2; k < count; k += stride) {
      const float part = node_place(k, count, nodes) - index;
      if (part >= 0 && part < 1) pixels.emplace_back(k, part);
    }
    return pixels;
  };
  const auto xs = within(weights.cols(), shape.columns, cell % (shape.columns - 1));
  const auto ys = within(weights.rows(), shape.rows, cell / (shape.columns - 1));
  Eigen::MatrixXf samples(numbers, xs.size() * ys.size());
  Eigen::Index next = 0;
  for (const auto& [y, v] : ys) {
    for (const auto& [x, u] : xs) {
      auto sample = samples.col(next++);
      sample[0] = 1;
      sample.segment<4>(first_share) << (1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v;
      for (int c = 0; c < 3; ++c) {
        sample[1 + c] = centred(at[c](y, x));
        sample.segment<4>(first_gain + 4 * c) = sample[1 + c] * sample.segment<4>(first_share);
        sample[first_wanted + c] = wanted[c](y, x);
      }
      for (int k = 4; k < powers; ++k)
        sample[k] = sample[factors[k - 4][0]] * sample[factors[k - 4][1]];
      sample *= std::sqrt(weights(y, x));
    }
  }
  Eigen::MatrixXf products = Eigen::MatrixXf::Zero(numbers, numbers);
  if (next > 0) products.selfadjointView<Eigen::Lower>().rankUpdate(samples);
  return products.selfadjointView<Eigen::Lower>();
}

/// The price of a term of the cubic in one channel.
double term_price(int term, int channel) {
  if (term == 0) return 1e-7;
  const bool own = term < 13 && (term < 7 || term > 9) && (term - 1) % 3 == channel;
  return (term < 4 ? 1e-5 : 1e-4) * (own ? 1 : 10);
}

}  // namespace

FieldFit::FieldFit(const Plane& picture) : shape_(picture) {
  const Eigen::Index unknowns = shape_.coefficients.rows();
  for (Eigen::MatrixXd& equations : equations_) equations.setZero(unknowns, unknowns + 1);
}

void FieldFit::add(const Colours& at, const Colours& wanted, const Plane& weights) {
  const int across = shape_.columns - 1;
  std::vector<Eigen::MatrixXf> products(across * (shape_.rows - 1));
  parallel_for(static_cast<int>(products.size()), 8, [&](int cell) {
    products[cell] = cell_products(shape_, cell, at, wanted, weights);
  });
  std::array<int, powers + 8> unknowns{};
  std::array<int, powers + 8> places{};
  for (int k = 0; k < first_gain; ++k) unknowns[k] = places[k] = k;
  for (int cell = 0; cell < std::ssize(products); ++cell) {
    for (int c = 0; c < 3; ++c) {
      for (int corner = 0; corner < 4; ++corner) {
        const int node = (cell / across + corner / 2) * shape_.columns + cell % across + corner % 2;
        unknowns[first_share + corner] = powers + node;
        unknowns[first_gain + corner] = powers + shape_.nodes() + node;
        places[first_gain + corner] = first_gain + 4 * c + corner;
      }
      equations_[c](unknowns, unknowns) += products[cell](places, places).cast<double>();
      equations_[c](unknowns, Eigen::indexing::last) +=
          products[cell](places, first_wanted + c).cast<double>();
    }
  }
}

void FieldFit::fade(double share) {
  for (Eigen::MatrixXd& equations : equations_) equations *= share;
}

ColourField FieldFit::solve(double stiffness) const {
  ColourField field = shape_;
  const int nodes = shape_.nodes();
  const double total = equations_[0](0, 0) + 1;
  parallel_for(3, 1, [&](int c) {
    Eigen::MatrixXd matrix = equations_[c].leftCols(equations_[c].rows());
    for (int k = 0; k < powers; ++k) matrix(k, k) += stiffness * total * term_price(k, c);
    for (const auto& [first, price] : {std::pair{powers, 0.008}, {powers + nodes, 0.003}}) {
      const double pull = stiffness * price * total / nodes;
      for (int node = 0; node < nodes; ++node) {
        const int here = first + node;
        matrix(here, here) += 0.3 * pull;
        for (const int step : {1, shape_.columns}) {
          if (node + step >= nodes || (step == 1 && (node + 1) % shape_.columns == 0)) continue;
          matrix(here, here) += pull;
          matrix(here + step, here + step) += pull;
          matrix(here + step, here) -= pull;
        }
      }
    }
    field.coefficients.col(c) = matrix.llt().solve(equations_[c].rightCols<1>()).cast<float>();
  });
  return field;
}

ColourField fit_robustly(const Colours& at, const Colours& wanted, const Plane& weights,
                         double stiffness) {
  FieldFit fit(weights);
  fit.add(at, wanted, weights);
  Colours left;
  fit.solve(10 * stiffness).add_to(wanted, -1, at, left);
  const Plane errors = left[0].square() + left[1].square() + left[2].square();
  const float usual = (weights * errors.sqrt()).sum() / (weights.sum() + 1e-9F) + 1e-4F;
  fit.fade(0);
  fit.add(at, wanted, weights / (1 + errors / (usual * usual)).square());
  return fit.solve(stiffness);
}

}  // namespace ot::video
