#include "entropic/axis_pass.hpp"

#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "entropic/axis_pass.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "entropic/simd_math.hpp"

HWY_BEFORE_NAMESPACE();
namespace ot::entropic::HWY_NAMESPACE {
namespace {

constexpr int lanes = AxisPass::lanes;
using Tag = hn::CappedTag<double, lanes>;
constexpr Tag doubles;
using Lanes = std::array<double, lanes>;

/// A range of inputs, both ends included. It is empty if `last` is less than `first`.
struct Window {
  int first;
  int last;
};

/// Works through bundles of `lanes` lines. Positions count from the middle of the inputs, and a
/// term is tilted[j] + slope(y) × position[j] − y² / (2 variance).
template <class T>
class Convolver {
 public:
  Convolver(const AxisPass& pass, const T* table)
      : pass_(pass),
        table_(table),
        middle_(pass.from.at((pass.from.size - 1) / 2.0)),
        blocks_((pass.to.size + pass.block - 1) / pass.block),
        positions_(pass.from.size),
        tilted_(pass.from.size),
        edges_(blocks_ + 1),
        weights_(static_cast<std::size_t>(pass.segment) * lanes),
        sums_(static_cast<std::size_t>(pass.padded_block) * lanes),
        results_(pass.block),
        partial_(pass.block) {
    for (int j = 0; j < pass.from.size; ++j) positions_[j] = pass.from.at(j) - middle_;
  }

  void run(const double* in, double* out, Index lines, Index first_line) {
    const int count = static_cast<int>(std::min<Index>(lanes, lines - first_line));
    const int outputs = pass_.to.size;
    out += first_line * outputs;
    const Window all = load(in + first_line, lines, count);
    if (all.last < all.first) {
      std::fill_n(out, count * outputs, log_zero);
      return;
    }
    find_edges(0, blocks_, all);
    for (int k = 0; k < blocks_; ++k) {
      const int first = k * pass_.block;
      const int size = std::min(pass_.block, outputs - first);
      sum_block(first, size, {edges_[k].first, edges_[k + 1].last});
      for (int lane = 0; lane < count; ++lane) {
        double* line = out + lane * outputs + first;
        for (int a = 0; a < size; ++a) line[a] = results_[a][lane];
      }
    }
  }

 private:
  [[nodiscard]] double output_position(double index) const { return pass_.to.at(index) - middle_; }

  HWY_INLINE auto term(int j, std::size_t lane, hn::Vec<Tag> slope) const {
    return hn::MulAdd(slope, hn::Set(doubles, positions_[j]),
                      hn::LoadU(doubles, &tilted_[j][lane]));
  }

  /// Returns the inputs outside which every line is empty.
  Window load(const double* in, Index stride, int count) {
    Window filled{pass_.from.size, -1};
    Lanes padded;
    padded.fill(log_zero);
    const double curvature = 0.5 / pass_.variance;
    for (int j = 0; j < pass_.from.size; ++j) {
      const double* row = in + j * stride;
      if (count < lanes) row = std::copy_n(row, count, padded.data()) - count;
      const auto bend = hn::Set(doubles, curvature * positions_[j] * positions_[j]);
      auto most = hn::Set(doubles, log_zero);
      for (std::size_t lane = 0; lane < lanes; lane += hn::Lanes(doubles)) {
        const auto value = hn::Sub(hn::LoadU(doubles, row + lane), bend);
        hn::StoreU(value, doubles, &tilted_[j][lane]);
        most = hn::Max(most, value);
      }
      const bool empty = hn::AllTrue(doubles, hn::Lt(most, hn::Set(doubles, -1e150)));
      filled = {std::min(filled.first, empty ? filled.first : j), empty ? filled.last : j};
    }
    return filled;
  }

  HWY_INLINE Lanes largest_terms(Window window, hn::Vec<Tag> slope) const {
    Lanes largest;
    for (std::size_t lane = 0; lane < lanes; lane += hn::Lanes(doubles)) {
      auto even = term(window.last, lane, slope);
      auto odd = even;
      for (int j = window.first; j < window.last; j += 2) {
        even = hn::Max(even, term(j, lane, slope));
        odd = hn::Max(odd, term(j + 1, lane, slope));
      }
      hn::StoreU(hn::Max(even, odd), doubles, &largest[lane]);
    }
    return largest;
  }

  /// For the edges between blocks from `low` to `high`, the inputs that matter there in any line.
  void find_edges(int low, int high, Window window) {
    if (low > high) return;
    const int edge = (low + high) / 2;
    const double index = std::clamp(edge * pass_.block - 0.5, 0.0, pass_.to.size - 1.0);
    const auto slope = hn::Set(doubles, output_position(index) / pass_.variance);
    Lanes bars = largest_terms(window, slope);
    for (double& bar : bars) bar = is_log_zero(bar) ? -log_zero : bar - pass_.threshold();
    const auto matters = [&](int j) HWY_ATTR {
      auto reached = hn::Ge(term(j, 0, slope), hn::LoadU(doubles, bars.data()));
      for (std::size_t lane = hn::Lanes(doubles); lane < lanes; lane += hn::Lanes(doubles)) {
        reached = hn::Or(reached, hn::Ge(term(j, lane, slope), hn::LoadU(doubles, &bars[lane])));
      }
      return !hn::AllFalse(doubles, reached);
    };
    Window found = window;
    while (found.first < found.last && !matters(found.first)) ++found.first;
    while (found.first < found.last && !matters(found.last)) --found.last;
    edges_[edge] = found;
    find_edges(low, edge - 1, {window.first, found.last});
    find_edges(edge + 1, high, {found.first, window.last});
  }

  /// sums = tableᵀ × weights, eight outputs at a time.
  HWY_INLINE void multiply(const T* table, int inputs, int outputs) {
    const hn::CappedTag<T, lanes> tag;
    for (int a = 0; a < outputs; a += 8) {
      for (std::size_t lane = 0; lane < lanes; lane += hn::Lanes(tag)) {
        auto s0 = hn::Zero(tag), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
        const T* row = table + a;
        for (int b = 0; b < inputs; ++b, row += pass_.padded_block) {
          const auto weight = hn::LoadU(tag, &weights_[b * lanes + lane]);
          s0 = hn::MulAdd(weight, hn::Set(tag, row[0]), s0);
          s1 = hn::MulAdd(weight, hn::Set(tag, row[1]), s1);
          s2 = hn::MulAdd(weight, hn::Set(tag, row[2]), s2);
          s3 = hn::MulAdd(weight, hn::Set(tag, row[3]), s3);
          s4 = hn::MulAdd(weight, hn::Set(tag, row[4]), s4);
          s5 = hn::MulAdd(weight, hn::Set(tag, row[5]), s5);
          s6 = hn::MulAdd(weight, hn::Set(tag, row[6]), s6);
          s7 = hn::MulAdd(weight, hn::Set(tag, row[7]), s7);
        }
        T* sums = &sums_[a * lanes + lane];
        const auto finish = [&](auto sum) HWY_ATTR {
          hn::StoreU(lowered_log(tag, sum), tag, sums);
          sums += lanes;
        };
        finish(s0), finish(s1), finish(s2), finish(s3), finish(s4), finish(s5), finish(s6),
            finish(s7);
      }
    }
  }

  /// A block's outputs from at most `segment` inputs.
  HWY_INLINE void sum_segment(int first, int size, Window window, Lanes* results) {
    const double centre = output_position(first + (pass_.block - 1) / 2.0);
    const double precision = 1 / pass_.variance;
    const auto slope = hn::Set(doubles, centre * precision);
    const Lanes largest = largest_terms(window, slope);
    const int inputs = window.last - window.first + 1;
    for (int b = 0; b < inputs; ++b) {
      for (std::size_t lane = 0; lane < lanes; lane += hn::Lanes(doubles)) {
        const auto below =
            hn::Sub(term(window.first + b, lane, slope), hn::LoadU(doubles, &largest[lane]));
        store_as(doubles, hn::Max(below, hn::Set(doubles, -1e4)), &weights_[b * lanes + lane]);
      }
    }
    const hn::CappedTag<T, lanes> tag;
    for (std::size_t i = 0; i < std::size_t{lanes} * inputs; i += hn::Lanes(tag)) {
      hn::StoreU(raised_exp(tag, hn::LoadU(tag, &weights_[i])), tag, &weights_[i]);
    }
    const int skipped = (pass_.segment - inputs) / 2;
    multiply(table_ + skipped * pass_.padded_block, inputs, size);

    const double anchor =
        pass_.from.at(window.first - skipped + (pass_.segment - 1) / 2.0) - middle_;
    for (int a = 0; a < size; ++a) {
      const double y = output_position(first + a);
      const auto offset =
          hn::Set(doubles, pass_.bias + ((y - centre) * anchor - y * y / 2) * precision);
      for (std::size_t lane = 0; lane < lanes; lane += hn::Lanes(doubles)) {
        const auto sum = hn::Add(load_as(doubles, &sums_[a * lanes + lane]), offset);
        hn::StoreU(hn::Add(sum, hn::LoadU(doubles, &largest[lane])), doubles, &results[a][lane]);
      }
    }
  }

  void sum_block(int first, int size, Window window) {
    const int inputs = window.last - window.first + 1;
    const int segments = (inputs + pass_.segment - 1) / pass_.segment;
    for (int k = 0; k < segments; ++k) {
      const Window part{window.first + inputs * k / segments,
                        window.first + inputs * (k + 1) / segments - 1};
      sum_segment(first, size, part, k == 0 ? results_.data() : partial_.data());
      if (k > 0) merge(size);
    }
  }

  /// results = log(exp(results) + exp(partial)).
  void merge(int size) {
    const hn::CappedTag<T, lanes> tag;
    for (int a = 0; a < size; ++a) {
      T* gaps = &sums_[a * lanes];
      for (std::size_t lane = 0; lane < lanes; lane += hn::Lanes(doubles)) {
        const auto x = hn::LoadU(doubles, &results_[a][lane]);
        const auto y = hn::LoadU(doubles, &partial_[a][lane]);
        hn::StoreU(hn::Max(x, y), doubles, &results_[a][lane]);
        store_as(doubles, hn::Neg(hn::Min(hn::Abs(hn::Sub(x, y)), hn::Set(doubles, 1e4))),
                 gaps + lane);
      }
    }
    const auto one = raised_exp(tag, hn::Zero(tag));
    for (std::size_t i = 0; i < std::size_t{lanes} * size; i += hn::Lanes(tag)) {
      hn::StoreU(lowered_log(tag, hn::Add(one, raised_exp(tag, hn::LoadU(tag, &sums_[i])))), tag,
                 &sums_[i]);
    }
    for (int a = 0; a < size; ++a) {
      for (int lane = 0; lane < lanes; ++lane) results_[a][lane] += sums_[a * lanes + lane];
    }
  }

  const AxisPass& pass_;
  const T* table_;
  double middle_;
  int blocks_;
  std::vector<double> positions_;
  std::vector<Lanes> tilted_;
  std::vector<Window> edges_;
  std::vector<T> weights_;
  std::vector<T> sums_;
  std::vector<Lanes> results_;
  std::vector<Lanes> partial_;
};

}  // namespace

void convolve(const AxisPass& pass, const double* in, double* out, Index lines, Index first,
              Index end) {
  const auto run = [&](auto convolver) {
    for (Index line = first; line < end; line += lanes) convolver.run(in, out, lines, line);
  };
  if (pass.precision == Precision::single) {
    run(Convolver<float>(pass, pass.single_table.data()));
  } else {
    run(Convolver<double>(pass, pass.full_table.data()));
  }
}

}  // namespace ot::entropic::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ot::entropic {

HWY_EXPORT(convolve);

AxisPass::AxisPass(const Convolution& convolution) : Convolution(convolution) {
  // Across a block and a segment the table tilts the terms by up to this, and the weights must
  // still hold every term that matters: about `threshold` more, within the type's range.
  const double max_tilt = precision == Precision::single ? 96 : 600;
  const auto longest_segment = [&] {
    return 1 + 2 * max_tilt * variance / std::max((block - 1) * to.step * from.step, 1e-300);
  };
  // Larger blocks share each exponential among more outputs, until their windows need splitting.
  const double reach = 2 * std::sqrt(2 * 16 * variance);
  for (block = 64; block > 1; block -= block > 8 ? 8 : 1) {
    const double usual_window = (block * to.step + reach) / from.step;
    if (block < to.size + 8 && longest_segment() >= 1.3 * usual_window) break;
  }
  padded_block = (block + 7) / 8 * 8;
  segment = static_cast<int>(std::min<double>(longest_segment(), from.size));
  full_table.assign(static_cast<std::size_t>(segment) * padded_block, 0);
  for (int b = 0; b < segment; ++b) {
    for (int a = 0; a < block; ++a) {
      full_table[b * padded_block + a] =
          (a - (block - 1) / 2.0) * to.step * (b - (segment - 1) / 2.0) * from.step / variance;
    }
  }
  exponentiate(full_table.data(), std::ssize(full_table));
  if (precision == Precision::single) single_table.assign(full_table.begin(), full_table.end());
}

void AxisPass::apply(const double* in, double* out, Index lines) const {
  const Index task = lanes * std::max(1, 512 / std::max(from.size, to.size));
  const auto tasks = static_cast<int>((lines + task - 1) / task);
  const auto run = [&](const tbb::blocked_range<int>& range) {
    HWY_DYNAMIC_DISPATCH(convolve)
    (*this, in, out, lines, range.begin() * task, std::min(range.end() * task, lines));
  };
  if (tasks == 1) return run({0, 1});
  tbb::parallel_for(tbb::blocked_range(0, tasks), run);
}

}  // namespace ot::entropic
#endif
