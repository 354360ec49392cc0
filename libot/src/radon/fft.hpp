#pragma once

#include <complex>
#include <functional>

#include "ot/radon/transform.hpp"

struct fftwf_plan_s;

namespace ot::radon {

using Complex = std::complex<float>;
using Line = Eigen::ArrayXcf;
using Spectra = Eigen::Array<Complex, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// FFTW's transforms of one length, unscaled. They are planned without timing, so results never
/// vary. Several threads may use one at once.
class Fft {
 public:
  explicit Fft(Index length);
  Fft(const Fft&) = delete;
  Fft& operator=(const Fft&) = delete;
  ~Fft();

  /// `in` and `out` differ, and have the length.
  void forward(Line& in, Line& out) const;
  void backward(Line& in, Line& out) const;

  /// The half spectra of `count` real rows. `load` gets each row as zeros.
  [[nodiscard]] Spectra of_rows(Index count,
                                const std::function<void(Index row, Eigen::ArrayXf&)>& load) const;
  void to_rows(const Spectra& spectra,
               const std::function<void(Index row, const Eigen::ArrayXf&)>& store) const;

 private:
  Index length_;
  fftwf_plan_s* forward_;
  fftwf_plan_s* backward_;
  fftwf_plan_s* from_real_;
  fftwf_plan_s* to_real_;
};

/// The cosine transform of planes of one size, in place. `backward` undoes `forward`. Several
/// threads may use one at once.
class Cosines {
 public:
  Cosines(Index rows, Index columns);
  Cosines(const Cosines&) = delete;
  Cosines& operator=(const Cosines&) = delete;
  ~Cosines();

  void forward(Plane& plane) const;
  void backward(Plane& plane) const;

 private:
  fftwf_plan_s* forward_;
  fftwf_plan_s* backward_;
};

/// Calls change(column, line, spare) for each column, on all threads. `line` has the column and
/// then zeros up to `length`, and its start goes back into the column.
void change_columns(Spectra& spectra, Index length,
                    const std::function<void(Index, Line&, Line&)>& change);

/// The 2-D transforms of real planes, between which the columns are halved. The inverse is scaled.
Spectra fourier(const Plane& plane);
Plane inverse_fourier(Spectra spectra, Index columns);

}  // namespace ot::radon
