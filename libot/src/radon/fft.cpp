#include "radon/fft.hpp"

#include <fftw3.h>

#include <array>
#include <mutex>

#include "core/parallel.hpp"

namespace ot::radon {
namespace {

/// Lines that are worked on together: a few cache lines of each row.
constexpr Index batch = 16;

std::mutex planner;

// FFTW's plans ask for the alignment of 16 bytes that Eigen gives.
fftwf_complex* raw(Line& line) {
  return reinterpret_cast<fftwf_complex*>(line.data());
}

template <class Body>
void for_batches(Index count, const Body& body) {
  parallel_for(static_cast<int>((count + batch - 1) / batch), 1,
               [&](int k) { body(k * batch, std::min(batch, count - k * batch)); });
}

}  // namespace

Fft::Fft(Index length) : length_(length) {
  const int size = static_cast<int>(length);
  Line in(length);
  Line out(length);
  Eigen::ArrayXf real(length);
  const std::scoped_lock lock(planner);
  forward_ = fftwf_plan_dft_1d(size, raw(in), raw(out), FFTW_FORWARD, FFTW_ESTIMATE);
  backward_ = fftwf_plan_dft_1d(size, raw(in), raw(out), FFTW_BACKWARD, FFTW_ESTIMATE);
  from_real_ = fftwf_plan_dft_r2c_1d(size, real.data(), raw(out), FFTW_ESTIMATE);
  to_real_ = fftwf_plan_dft_c2r_1d(size, raw(in), real.data(), FFTW_ESTIMATE);
}

Fft::~Fft() {
  const std::scoped_lock lock(planner);
  for (fftwf_plan plan : {forward_, backward_, from_real_, to_real_}) fftwf_destroy_plan(plan);
}

void Fft::forward(Line& in, Line& out) const {
  fftwf_execute_dft(forward_, raw(in), raw(out));
}

void Fft::backward(Line& in, Line& out) const {
  fftwf_execute_dft(backward_, raw(in), raw(out));
}

Spectra Fft::of_rows(Index count, const std::function<void(Index, Eigen::ArrayXf&)>& load) const {
  Spectra spectra(count, length_ / 2 + 1);
  for_batches(count, [&](Index first, Index size) {
    Eigen::ArrayXf real(length_);
    Line half(spectra.cols());
    for (Index row = first; row < first + size; ++row) {
      load(row, real.setZero());
      fftwf_execute_dft_r2c(from_real_, real.data(), raw(half));
      spectra.row(row) = half;
    }
  });
  return spectra;
}

void Fft::to_rows(const Spectra& spectra,
                  const std::function<void(Index, const Eigen::ArrayXf&)>& store) const {
  for_batches(spectra.rows(), [&](Index first, Index size) {
    Eigen::ArrayXf real(length_);
    Line half(spectra.cols());
    for (Index row = first; row < first + size; ++row) {
      half = spectra.row(row);
      fftwf_execute_dft_c2r(to_real_, raw(half), real.data());
      store(row, real);
    }
  });
}

Cosines::Cosines(Index rows, Index columns) {
  Plane plane(rows, columns);
  const auto plan = [&](fftwf_r2r_kind kind) {
    const std::scoped_lock lock(planner);
    return fftwf_plan_r2r_2d(static_cast<int>(rows), static_cast<int>(columns), plane.data(),
                             plane.data(), kind, kind, FFTW_ESTIMATE);
  };
  forward_ = plan(FFTW_REDFT10);
  backward_ = plan(FFTW_REDFT01);
}

Cosines::~Cosines() {
  const std::scoped_lock lock(planner);
  for (fftwf_plan plan : {forward_, backward_}) fftwf_destroy_plan(plan);
}

void Cosines::forward(Plane& plane) const {
  fftwf_execute_r2r(forward_, plane.data(), plane.data());
}

void Cosines::backward(Plane& plane) const {
  plane *= 0.25F / static_cast<float>(plane.size());
  fftwf_execute_r2r(backward_, plane.data(), plane.data());
}

void change_columns(Spectra& spectra, Index length,
                    const std::function<void(Index, Line&, Line&)>& change) {
  for_batches(spectra.cols(), [&](Index first, Index size) {
    // Not a power of two apart, or the columns would share their places in the cache.
    Eigen::ArrayXXcf some(spectra.rows() + 8, size);
    for (Index row = 0; row < spectra.rows(); ++row)
      some.row(row) = spectra.row(row).segment(first, size);
    Line line(length);
    Line spare(length);
    for (Index k = 0; k < size; ++k) {
      line.head(spectra.rows()) = some.col(k).head(spectra.rows());
      line.tail(length - spectra.rows()).setZero();
      change(first + k, line, spare);
      some.col(k).head(spectra.rows()) = line.head(spectra.rows());
    }
    for (Index row = 0; row < spectra.rows(); ++row)
      spectra.row(row).segment(first, size) = some.row(row);
  });
}

Spectra fourier(const Plane& plane) {
  Spectra spectra = Fft(plane.cols()).of_rows(plane.rows(), [&](Index row, Eigen::ArrayXf& line) {
    line = plane.row(row);
  });
  const Fft down(plane.rows());
  change_columns(spectra, plane.rows(), [&](Index, Line& line, Line& spare) {
    down.forward(line, spare);
    line.swap(spare);
  });
  return spectra;
}

Plane inverse_fourier(Spectra spectra, Index columns) {
  const Fft down(spectra.rows());
  change_columns(spectra, spectra.rows(), [&](Index, Line& line, Line& spare) {
    down.backward(line, spare);
    line.swap(spare);
  });
  Plane plane(spectra.rows(), columns);
  const float scale = 1 / static_cast<float>(plane.size());
  Fft(columns).to_rows(
      spectra, [&](Index row, const Eigen::ArrayXf& line) { plane.row(row) = scale * line; });
  return plane;
}

}  // namespace ot::radon
