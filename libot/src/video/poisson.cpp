#include "ot/video/poisson.hpp"

#include "video/rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "video/poisson.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

// Plain loops, which the compiler vectorises for each target.
HWY_BEFORE_NAMESPACE();
namespace ot::video::HWY_NAMESPACE {
namespace {

/// out[x] = finish(Δu, right, u, weight) along a row. A border's missing neighbour is the pixel
/// itself.
template <class Finish>
HWY_INLINE void along_row(const Plane& weights, const Plane& right, const Plane& solution, int y,
                          float* HWY_RESTRICT out, const Finish& finish) {
  const auto last = static_cast<int>(solution.cols()) - 1;
  const float* HWY_RESTRICT u = &solution(y, 0);
  const float* HWY_RESTRICT above = &solution(std::max(y - 1, 0), 0);
  const float* HWY_RESTRICT below = &solution(std::min<int>(y + 1, solution.rows() - 1), 0);
  const float* HWY_RESTRICT w = &weights(y, 0);
  const float* HWY_RESTRICT b = &right(y, 0);
  const auto at = [&](int x, int before, int after) HWY_ATTR {
    // Differences first: small weights would be lost beside 4u.
    const float curve =
        ((u[before] - u[x]) + (u[after] - u[x])) + ((above[x] - u[x]) + (below[x] - u[x]));
    return finish(curve, b[x], u[x], w[x]);
  };
  out[0] = at(0, 0, std::min(1, last));
  for (int x = 1; x < last; ++x) out[x] = at(x, x - 1, x + 1);
  out[last] = at(last, std::max(last - 1, 0), last);
}

}  // namespace

/// Jacobi's step, with `damping` in place of the Laplacian's 4.
void relax(const Plane& weights, const Plane& right, const Plane& solution, float damping,
           Plane& out, int first, int end) {
  for (int y = first; y < end; ++y) {
    along_row(weights, right, solution, y, &out(y, 0),
              [damping](float curve, float b, float u, float w)
                  HWY_ATTR { return u + (b - w * u + curve) / (damping + w); });
  }
}

/// −Δu + w u, along a row. Returns its product with u.
double apply_row(const Plane& weights, const Plane& u, int y, Plane& out) {
  along_row(weights, u, u, y, &out(y, 0),
            [](float curve, float, float value, float w) HWY_ATTR { return w * value - curve; });
  return (out.row(y) * u.row(y)).sum();
}

/// The same with links.
double apply_linked_row(const Plane& weights, const ScreenedPoisson::Links& links,
                        const Plane& plane, int y, Plane& product) {
  const auto last = static_cast<int>(plane.cols()) - 1;
  const int before = std::max(y - 1, 0);
  const float* HWY_RESTRICT u = &plane(y, 0);
  const float* HWY_RESTRICT above = &plane(before, 0);
  const float* HWY_RESTRICT below = &plane(std::min<int>(y + 1, plane.rows() - 1), 0);
  const float* HWY_RESTRICT across = &links[0](y, 0);
  const float* HWY_RESTRICT up = &links[1](before, 0);
  const float* HWY_RESTRICT down = &links[1](y, 0);
  const float* HWY_RESTRICT w = &weights(y, 0);
  float* HWY_RESTRICT out = &product(y, 0);
  const auto at = [&](int x, int left, int right) HWY_ATTR {
    out[x] = w[x] * u[x] + across[left] * (u[x] - u[left]) + across[x] * (u[x] - u[right]) +
             up[x] * (u[x] - above[x]) + down[x] * (u[x] - below[x]);
  };
  at(0, 0, std::min(1, last));
  for (int x = 1; x < last; ++x) at(x, x - 1, x + 1);
  at(last, std::max(last - 1, 0), last);
  return (product.row(y) * plane.row(y)).sum();
}

/// Adds each pair of values to one of `sums`.
void add_pairs(const float* HWY_RESTRICT values, int count, float* HWY_RESTRICT sums) {
  for (int x = 0; x < count / 2; ++x) sums[x] += values[2 * x] + values[2 * x + 1];
  if (count % 2 == 1) sums[count / 2] += values[count - 1];
}

void restrict_residual(const Plane& weights, const Plane& right, const Plane& solution,
                       Plane& coarse, int first, int end) {
  Row residuals(solution.cols());
  for (int y = first; y < end; ++y) {
    along_row(weights, right, solution, y, residuals.data(),
              [](float curve, float b, float u, float w) HWY_ATTR { return b - w * u + curve; });
    if (y % 2 == 0) coarse.row(y / 2).setZero();
    add_pairs(residuals.data(), static_cast<int>(residuals.size()), &coarse(y / 2, 0));
  }
}

/// Adds the coarse values, interpolated bilinearly.
void prolong(const Plane& coarse, Plane& fine, int first, int end) {
  const auto count = static_cast<int>(coarse.cols());
  const auto width = static_cast<int>(fine.cols());
  Row padded(count + 2);
  for (int y = first; y < end; ++y) {
    const int other = std::clamp<int>(y / 2 + (y % 2 == 0 ? -1 : 1), 0, coarse.rows() - 1);
    padded.segment(1, count) = 0.75F * coarse.row(y / 2) + 0.25F * coarse.row(other);
    padded[0] = padded[1];
    padded[count + 1] = padded[count];
    const float* HWY_RESTRICT c = padded.data() + 1;
    float* HWY_RESTRICT out = &fine(y, 0);
    for (int x = 0; x < width / 2; ++x) {
      out[2 * x] += 0.75F * c[x] + 0.25F * c[x - 1];
      out[2 * x + 1] += 0.75F * c[x] + 0.25F * c[x + 1];
    }
    if (width % 2 == 1) out[width - 1] += 0.75F * c[count - 1] + 0.25F * c[count - 2];
  }
}

}  // namespace ot::video::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ot {
namespace video {
namespace {

HWY_EXPORT(relax);
HWY_EXPORT(apply_row);
HWY_EXPORT(apply_linked_row);
HWY_EXPORT(add_pairs);
HWY_EXPORT(restrict_residual);
HWY_EXPORT(prolong);

/// Two steps with these remove all but a fifth of the errors that a coarser level cannot see.
constexpr std::array dampings{7.12F, 2.88F};

void smooth(const Plane& weights, const Plane& right, Plane& solution, Plane& scratch,
            bool from_zero) {
  for (const float damping : dampings) {
    for_bands(right, [&](int first, int end) {
      if (from_zero) {
        scratch.middleRows(first, end - first) =
            (right / (damping + weights)).middleRows(first, end - first);
      } else {
        HWY_DYNAMIC_DISPATCH(relax)(weights, right, solution, damping, scratch, first, end);
      }
    });
    solution.swap(scratch);
    from_zero = false;
  }
}

/// Of a single row or column, twice the cells' length halves the Laplacian. Doubling all else is
/// the same.
void allow_for_line(const Plane& fine, Plane& coarse) {
  if (fine.rows() == 1 || fine.cols() == 1) coarse *= 2;
}

/// The sum of value(y) over the rows, in an order that does not depend on the threads.
template <class Value>
double sum_rows(const Plane& plane, const Value& value) {
  Eigen::ArrayXd sums(plane.rows());
  for_rows(plane, [&](int y) { sums[y] = value(y); });
  return sums.sum();
}

double apply(const Plane& weights, const ScreenedPoisson::Links* links, const Plane& u,
             Plane& out) {
  out.resizeLike(u);
  return sum_rows(u, [&](int y) {
    return links != nullptr ? HWY_DYNAMIC_DISPATCH(apply_linked_row)(weights, *links, u, y, out)
                            : HWY_DYNAMIC_DISPATCH(apply_row)(weights, u, y, out);
  });
}

double dot(const Plane& a, const Plane& b) {
  return sum_rows(a, [&](int y) { return (a.row(y) * b.row(y)).sum(); });
}

void coarsen(const Plane& fine, Plane& coarse) {
  coarse.setZero((fine.rows() + 1) / 2, (fine.cols() + 1) / 2);
  for_rows(fine, [&](int y) {
    HWY_DYNAMIC_DISPATCH(add_pairs)(&fine(y, 0), static_cast<int>(fine.cols()), &coarse(y / 2, 0));
  });
  allow_for_line(fine, coarse);
}

void pass_down(const Plane& weights, const Plane& right, const Plane& solution, Plane& coarse) {
  for_bands(right, [&](int first, int end) {
    HWY_DYNAMIC_DISPATCH(restrict_residual)(weights, right, solution, coarse, first, end);
  });
  allow_for_line(right, coarse);
}

void pass_up(const Plane& coarse, Plane& fine) {
  for_bands(fine, [&](int first, int end) {
    HWY_DYNAMIC_DISPATCH(prolong)(coarse, fine, first, end);
  });
}

}  // namespace
}  // namespace video

void ScreenedPoisson::prepare() {
  std::size_t index = 0;
  for (; levels_[index].weights.size() > 1; ++index) {
    if (index + 1 == levels_.size()) levels_.emplace_back();
    levels_[index].scratch.resizeLike(levels_[index].weights);
    video::coarsen(levels_[index].weights, levels_[index + 1].weights);
    levels_[index + 1].right.resizeLike(levels_[index + 1].weights);
  }
  levels_.resize(index + 1);
}

void ScreenedPoisson::cycle(std::size_t index, const Plane& right, Plane& solution,
                            bool from_zero) {
  Level& level = levels_[index];
  if (index + 1 == levels_.size()) {
    solution = right / level.weights.max(1e-30F);
    return;
  }
  Level& coarse = levels_[index + 1];
  solution.resizeLike(right);
  video::smooth(level.weights, right, solution, level.scratch, from_zero);
  video::pass_down(level.weights, right, solution, coarse.right);
  cycle(index + 1, coarse.right, coarse.solution, true);
  // Small levels are cheap, and their last cells stand for too much where a side is odd.
  if (index % 2 == 1) cycle(index + 1, coarse.right, coarse.solution, false);
  video::pass_up(coarse.solution, solution);
  video::smooth(level.weights, right, solution, level.scratch, false);
}

void ScreenedPoisson::estimate(const Plane& right, Plane& solution) {
  cycle(0, right, solution, true);
}

// Conjugate gradients, with a cycle as the preconditioner. Cycles alone are slow where the weights
// jump.
void ScreenedPoisson::solve(const Plane& right, Plane& solution, int steps, const Links* links) {
  using namespace video;
  if (solution.size() == 0) solution.setZero(right.rows(), right.cols());
  video::apply(weights(), links, solution, residual_);
  for_rows(right, [&](int y) { residual_.row(y) = right.row(y) - residual_.row(y); });
  double stiffness = 0;
  for (int step = 0; step < steps; ++step) {
    estimate(residual_, step == 0 ? direction_ : guess_);
    if (step > 0) {
      const auto share = static_cast<float>(dot(guess_, response_) / stiffness);
      for_rows(right,
               [&](int y) { direction_.row(y) = guess_.row(y) - share * direction_.row(y); });
    }
    stiffness = video::apply(weights(), links, direction_, response_);
    if (!(stiffness > 1e-30)) return;
    const auto length = static_cast<float>(dot(direction_, residual_) / stiffness);
    for_rows(right, [&](int y) {
      solution.row(y) += length * direction_.row(y);
      residual_.row(y) -= length * response_.row(y);
    });
  }
}

}  // namespace ot
#endif
