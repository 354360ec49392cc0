// Each half of the directions takes three steps: an FFT of the rows, for each frequency a
// fractional FFT from rows to slopes, and an inverse FFT. The highest frequency is left out, which
// makes the normal equations an exact convolution.

#include "ot/radon/transform.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "core/parallel.hpp"
#include "ot/core/error.hpp"
#include "radon/fft.hpp"

namespace ot {
namespace {

using namespace radon;
using std::numbers::pi;

/// A multiple of 4 with only small factors, which FFTW is fast on.
Index side_for(Index rows, Index columns) {
  if (std::min(rows, columns) < 1 || std::max(rows, columns) > RadonTransform::max_side) {
    throw InputError(fmt::format("a Radon transform takes 1 to {} cells a side, not {}x{}",
                                 RadonTransform::max_side, rows, columns));
  }
  for (Index side = (std::max(rows, columns) + 3) / 4 * 4;; side += 4) {
    Index rest = side;
    for (const Index factor : {2, 3, 5}) {
      while (rest % factor == 0) rest /= factor;
    }
    if (rest == 1) return side;
  }
}

/// exp(i × rate × (first + j)²) for j below `count`, by a recurrence in double.
Line chirp(double rate, double first, Index count) {
  Line line(count);
  std::complex<double> value = std::polar(1.0, rate * first * first);
  std::complex<double> step = std::polar(1.0, rate * (2 * first + 1));
  const std::complex<double> turn = std::polar(1.0, 2 * rate);
  for (Complex& entry : line) {
    entry = Complex(value);
    value *= step;
    step *= turn;
  }
  return line;
}

void check_size(const Plane& plane, Index rows, Index columns) {
  if (plane.rows() == rows && plane.cols() == columns) return;
  throw InputError(
      fmt::format("expected {}x{} values, not {}x{}", rows, columns, plane.rows(), plane.cols()));
}

double dot(const Plane& a, const Plane& b) {
  return (a * b).rowwise().sum().cast<double>().sum();
}

}  // namespace

class RadonTransform::Engine {
 public:
  Engine(Index rows, Index columns)
      : n(side_for(rows, columns)),
        size_{rows, columns},
        fft_(2 * n),
        chirps_(n),
        kernels_(n),
        normal_(2 * n, n + 1) {
    const auto side = static_cast<double>(n);
    parallel_for(static_cast<int>(n), 16, [&](int k) {
      const double rate = pi * k / (side * side);
      chirps_[k] = chirp(-rate, (1 - side) / 2, n);
      const Line half = chirp(rate, 0, n + 1);
      Line kernel(2 * n);
      kernel << half, half.segment(1, n - 1).reverse();
      fft_.forward(kernel, kernels_[k] = Line(2 * n));
      kernels_[k] /= static_cast<float>(4 * side * side);
    });
    prepare_normal();
  }

  [[nodiscard]] Plane apply(const Plane& image) const {
    check_size(image, size_[0], size_[1]);
    Plane projections(2 * n, 2 * n);
    for (const int half : {0, 1}) {
      const Plane turned = half == 0 ? image : Plane(image.transpose());
      Spectra spectra = fft_.of_rows(n, [&](Index row, Eigen::ArrayXf& line) {
        const Index own = row - (n - turned.rows()) / 2;
        if (own >= 0 && own < turned.rows())
          line.segment(start(turned.cols()), turned.cols()) = turned.row(own);
      });
      shear(spectra, false, false);
      fft_.to_rows(spectra, [&](Index row, const Eigen::ArrayXf& line) {
        projections.row(half * n + row) = line;
      });
    }
    return projections;
  }

  [[nodiscard]] Plane adjoint(const Plane& projections, bool filtered) const {
    check_size(projections, 2 * n, 2 * n);
    std::array<Plane, 2> halves;
    for (const int half : {0, 1}) {
      Spectra spectra = fft_.of_rows(
          n, [&](Index row, Eigen::ArrayXf& line) { line = projections.row(half * n + row); });
      shear(spectra, true, filtered);
      Plane& turned = halves[half] = Plane(size_[half], size_[1 - half]);
      fft_.to_rows(spectra, [&](Index row, const Eigen::ArrayXf& line) {
        const Index own = row - (n - turned.rows()) / 2;
        if (own >= 0 && own < turned.rows())
          turned.row(own) = line.segment(start(turned.cols()), turned.cols());
      });
    }
    return halves[0] + halves[1].transpose();
  }

  /// The filtered adjoint of the transform, at half of the cost of either.
  [[nodiscard]] Plane normal(const Plane& image) const {
    Spectra spectra = fft_.of_rows(image.rows(), [&](Index row, Eigen::ArrayXf& line) {
      line.head(image.cols()) = image.row(row);
    });
    change_columns(spectra, 2 * n, [&](Index k, Line& line, Line& spare) {
      fft_.forward(line, spare);
      spare *= normal_.col(k);
      fft_.backward(spare, line);
    });
    Plane result(image.rows(), image.cols());
    fft_.to_rows(spectra, [&](Index row, const Eigen::ArrayXf& line) {
      result.row(row) = line.head(image.cols());
    });
    return result;
  }

  const Index n;

 private:
  [[nodiscard]] Index start(Index length) const { return n / 2 + (n - length) / 2; }

  /// In proportion to the area of the frequency plane that a sample stands for.
  [[nodiscard]] double ramp(Index k) const {
    return std::max(static_cast<double>(k), 0.25) / static_cast<double>(n * n);
  }

  /// Bluestein's method. The adjoint is the same between conjugates.
  void shear(Spectra& spectra, bool back, bool filtered) const {
    change_columns(spectra, 2 * n, [&](Index k, Line& line, Line& spare) {
      if (k == n) return void(line.setZero());
      auto head = line.head(n);
      if (back) head = head.conjugate();
      head *= chirps_[k];
      fft_.forward(line, spare);
      spare *= kernels_[k];
      fft_.backward(spare, line);
      head *= chirps_[k];
      if (back) head = head.conjugate() * (filtered ? static_cast<float>(ramp(k)) : 1);
    });
  }

  /// The sum over slopes in the convolution's kernel is Dirichlet's kernel.
  void prepare_normal() {
    const auto side = static_cast<double>(n);
    Spectra spectra = Spectra::Zero(n, n + 1);
    parallel_for(static_cast<int>(n), 16, [&](int row) {
      for (Index k = 0; k < n; ++k) {
        const double angle = pi * static_cast<double>(k * row) / side;
        const double slopes = angle == 0 ? side : std::sin(angle) / std::sin(angle / side);
        spectra(row, k) = static_cast<float>(ramp(k) * slopes / (2 * side));
      }
    });
    Plane half = Plane::Zero(2 * n, 2 * n);
    fft_.to_rows(spectra, [&](Index row, const Eigen::ArrayXf& line) {
      half.row(row) = half.row((2 * n - row) % (2 * n)) = line;
    });
    normal_ = fourier(half + half.transpose()).real() / static_cast<float>(4 * side * side);
  }

  std::array<Index, 2> size_;
  Fft fft_;
  std::vector<Line> chirps_;  ///< By frequency.
  std::vector<Line> kernels_;
  Eigen::ArrayXXf normal_;  ///< The convolution's spectrum.
};

RadonTransform::RadonTransform(Index rows, Index columns)
    : engine_(std::make_shared<Engine>(rows, columns)) {}

Index RadonTransform::side() const {
  return engine_->n;
}

Plane RadonTransform::apply(const Plane& image) const {
  return engine_->apply(image);
}

Plane RadonTransform::adjoint(const Plane& projections) const {
  return engine_->adjoint(projections, false);
}

Plane RadonTransform::rough_inverse(const Plane& projections) const {
  return engine_->adjoint(projections, true);
}

RadonInverse RadonTransform::inverse(const Plane& projections,
                                     const RadonInverseOptions& options) const {
  Plane residue = rough_inverse(projections);
  // Squares of floats must stay in range.
  const float unit = std::max(residue.abs().maxCoeff(), 1e-30F);
  residue /= unit;
  double error = dot(residue, residue);
  if (!std::isfinite(error)) throw InputError("the projections must be finite");
  const double goal = error * options.tolerance * options.tolerance;
  RadonInverse result{.image = Plane::Zero(residue.rows(), residue.cols())};
  for (Plane way = residue; error > goal; ++result.iterations) {
    if (options.progress.cancelled()) return {Status::cancelled};
    if (result.iterations >= options.max_iterations)
      return {Status::iteration_limit, {}, result.iterations};
    options.progress.report(1 - std::pow(0.6, result.iterations), "Inverting");
    const Plane change = engine_->normal(way);
    const auto step = static_cast<float>(error / dot(way, change));
    result.image += step * unit * way;
    residue -= step * change;
    const double next = dot(residue, residue);
    way = residue + static_cast<float>(next / error) * way;
    error = next;
  }
  return result;
}

}  // namespace ot
