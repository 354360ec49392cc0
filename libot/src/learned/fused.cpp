// The network of training/network.cpp. Nothing at full size is stored but the last frame and one
// plane: the inputs are made a row at a time for the first layers, and the last layer's rows go
// straight into the result.

#include <memory>

#include "learned/maps.hpp"
#include "ot/video/resample.hpp"
#include "video/rows.hpp"

namespace ot {
namespace learned {
namespace {

using video::Row;

constexpr int inputs = processed_inputs + original_inputs;

/// Row `y`, with the last row and column repeated to fill it.
void fetch(const Colours& colours, int y, Plane& rows) {
  const Eigen::Index width = colours[0].cols();
  for (int c = 0; c < 3; ++c) {
    rows.row(c).head(width) = colours[c].row(std::min<Eigen::Index>(y, colours[c].rows() - 1));
    rows.row(c).tail(rows.cols() - width).setConstant(rows(c, width - 1));
  }
}

/// The mean of each box of `wide_cells` along the columns, with zeros beyond the ends, transposed.
Plane boxed(const Plane& plane) {
  Plane means(plane.cols(), plane.rows());
  for (Eigen::Index y = 0; y < plane.rows(); ++y) {
    const Eigen::Index first = std::max<Eigen::Index>(y - wide_cells / 2, 0);
    const Eigen::Index end = std::min(y + wide_cells / 2 + 1, plane.rows());
    Row sum = plane.row(first);
    for (Eigen::Index k = first + 1; k < end; ++k) sum += plane.row(k);
    means.col(y) = sum.transpose() / wide_cells;
  }
  return means;
}

class Shot {
 public:
  explicit Shot(std::shared_ptr<const Kernels> kernels) : kernels_(std::move(kernels)) {}

  void operator()(const Colours& original, const Colours& processed, Colours& result) {
    if (height_ == 0) {
      start(original, processed);
      result = processed;
      return;
    }
    parallel_for(height_ / cell, 1, [&](int band) { encode(original, processed, band); });
    std::swap(original_, next_original_);
    transform();
    parallel_for(4, 1, [&](int c) {
      const Plane means = boxed(boxed(cells_[c])) / (boxed(boxed(cells_[4])) + least_likeness);
      wide_[c] = resized(means, width_, height_ / cell);
    });
    video::resize_like(result, processed[0]);
    parallel_for(height_ / 2 + 1, 4, [&](int y) { decode(processed, result, y); });
  }

 private:
  void start(const Colours& original, const Colours& processed) {
    height_ = static_cast<int>((processed[0].rows() + cell - 1) / cell * cell);
    width_ = static_cast<int>((processed[0].cols() + cell - 1) / cell * cell);
    alike_.resize(height_, width_);
    for (Colours* colours : {&original_, &next_original_, &result_})
      video::resize_like(*colours, alike_);
    Plane rows(3, width_);
    for (int y = 0; y < height_; ++y) {
      for (const auto& [from, to] : {std::pair{&original, &original_}, {&processed, &result_}}) {
        fetch(*from, y, rows);
        for (int c = 0; c < 3; ++c) (*to)[c].row(y) = rows.row(c);
      }
    }
    for (Plane& plane : cells_) plane.resize(height_ / cell, width_ / cell);
    const int channels = kernels_->width;
    for (Maps* maps : {&skip_, &half_}) *maps = {height_ / 2, width_ / 2, channels};
    for (Maps* maps : {&code_, &inner_}) *maps = {height_ / 4, width_ / 4, 2 * channels};
    for (Maps* maps : {&hidden_, &next_hidden_, &memory_})
      *maps = {height_ / 4, width_ / 4, channels};
  }

  /// The first layers of both streams, and the cells' means, for one row of cells.
  void encode(const Colours& original, const Colours& processed, int band) {
    Plane ring = Plane::Zero(3 * inputs, width_ + 1);  // The last three rows, after a zero each.
    Plane sums = Plane::Zero(std::ssize(cells_), width_);
    Plane now(3, width_);
    Plane given(3, width_);
    std::array<Run, std::size_t{3} * inputs> runs{};
    for (int y = std::max(band * cell - 1, 0); y < (band + 1) * cell; ++y) {
      const auto input = [&](int channel) { return ring.row(3 * channel + y % 3).tail(width_); };
      const auto motion = [&](int c) { return original_[c].row(y) - now.row(c); };
      fetch(original, y, now);
      fetch(processed, y, given);
      auto alike = input(inputs - 1);
      alike = (-alpha * (motion(0).square() + motion(1).square() + motion(2).square()))
                  .max(-30.0F)
                  .exp();
      for (int c = 0; c < 3; ++c) {
        input(c) = given.row(c) - 0.5F;
        input(3 + c) = difference_gain * (result_[c].row(y) - given.row(c));
        input(6 + c) = alike * input(3 + c);
        input(processed_inputs + c) = now.row(c) - 0.5F;
        input(processed_inputs + 3 + c) = difference_gain * motion(c);
      }
      if (y < band * cell) continue;
      for (int c = 0; c < 3; ++c) {
        next_original_[c].row(y) = now.row(c);
        sums.row(c) += input(6 + c) * (1 / difference_gain);
      }
      sums.row(3) +=
          (input(6).abs() + input(7).abs() + input(8).abs()) * (1 / (3 * difference_gain));
      sums.row(4) += alike_.row(y) = alike;
      if (y % 2 == 0) continue;
      for (int k = 0; k < 3 * inputs; ++k) runs[k] = {&ring(k / 3 * 3 + (y + 1 + k) % 3, 0), 3, 2};
      kernels_->processed.apply(std::span(runs).first(3 * processed_inputs), width_ / 2,
                                Finish::leaky, skip_.at(y / 2));
      kernels_->original.apply(std::span(runs).last(3 * original_inputs), width_ / 2, Finish::leaky,
                               half_.at(y / 2));
    }
    for (int c = 0; c < sums.rows(); ++c)
      cells_[c].row(band) =
          Eigen::Map<Plane>(&sums(c, 0), width_ / cell, cell).rowwise().sum() / (cell * cell);
  }

  /// From the two streams at half size, down and up again into `half_`.
  void transform() {
    const Kernels& kernels = *kernels_;
    const int columns = code_.columns;
    parallel_for(code_.rows, 1, [&](int y) {
      kernels.merge.apply(runs_of({&skip_, &half_}, y, 3, 2), columns, Finish::leaky, code_.at(y));
    });
    const auto layer = [&](const Tiled& tiled, const std::vector<Maps*>& from, const auto& take) {
      constexpr int band = 10;
      parallel_for((code_.rows + band - 1) / band, 1, [&](int k) {
        TiledRows rows(tiled, from, k * band);
        for (int y = k * band; y < std::min((k + 1) * band, code_.rows); ++y) take(rows, y);
      });
    };
    for (std::size_t k = 0; k < kernels.blocks.size(); k += 2) {
      layer(kernels.blocks[k], {&code_},
            [&](TiledRows& rows, int y) { rows.next(Finish::leaky, inner_.at(y)); });
      layer(kernels.blocks[k + 1], {&inner_},
            [&](TiledRows& rows, int y) { rows.next(Finish::add, code_.at(y)); });
    }
    layer(kernels.memory, {&code_, &hidden_}, [&](TiledRows& rows, int y) {
      Row gates(4 * columns * kernels.width);
      rows.next(Finish::plain, gates.data());
      update_memory(gates.data(), columns, kernels.width, memory_.at(y), next_hidden_.at(y));
    });
    std::swap(hidden_, next_hidden_);
    parallel_for(half_.rows, 2, [&](int y) {
      kernels.enlarge[(y + 1) % 2].apply(runs_of({&code_, &hidden_}, (y + 1) / 2, 2), columns + 1,
                                         Finish::leaky, half_.at(y, -1));
      for (const int x : {-1, half_.columns}) std::fill_n(half_.at(y, x), half_.channels, 0);
    });
  }

  /// Rows 2 × `pair` − 1 and 2 × `pair` of the result.
  void decode(const Colours& processed, Colours& result, int pair) {
    const int step = kernels_->output.outputs;
    Row packed((width_ / 2 + 1) * step);
    kernels_->output.apply(runs_of({&half_, &skip_}, pair, 2), width_ / 2 + 1, Finish::gate,
                           packed.data());
    Plane unpacked(outputs, width_ + 2);
    Plane given(3, width_);
    for (int y = std::max(2 * pair - 1, 0); y < std::min(2 * pair + 1, height_); ++y) {
      for (int x = 0; x <= width_ / 2; ++x) {
        for (int c = 0; c < outputs; ++c)
          std::copy_n(&packed[x * step + 4 * c + 2 * ((y + 1) % 2)], 2, &unpacked(c, 2 * x));
      }
      const auto out = [&](int c) { return unpacked.row(c).segment(1, width_); };
      const auto wide = [&, place = video::between_pixels(y, height_, height_ / cell)](int c) {
        return (1 - place.second) * wide_[c].row(place.first) +
               place.second * wide_[c].row(std::min(place.first + 1, height_ / cell - 1));
      };
      fetch(processed, y, given);
      out(3) *= alike_.row(y);
      const Row room = (1 - out(4)) * wide(3);
      for (int c = 0; c < 3; ++c) {
        auto row = result_[c].row(y);
        row = given.row(c) +
              most_memory * (out(3) * (row - given.row(c)) +
                             (1 - out(3)) * (out(4) * wide(c) + (2 * out(c) - 1) * room));
        if (y < result[c].rows()) result[c].row(y) = row.head(result[c].cols());
      }
    }
  }

  std::shared_ptr<const Kernels> kernels_;
  int height_ = 0;  ///< Padded, like all below.
  int width_ = 0;
  Colours original_;
  Colours next_original_;
  Colours result_;
  Plane alike_;
  std::array<Plane, 5> cells_;  ///< Means of the flicker, of its size, and of the likeness.
  std::array<Plane, 4> wide_;   ///< A row for each row of cells, at full width.
  Maps skip_;
  Maps half_;  ///< The original's stream, and later the decoder's.
  Maps code_;
  Maps inner_;
  Maps hidden_;
  Maps next_hidden_;
  Maps memory_;
};

}  // namespace
}  // namespace learned

Network fused_network(const ConsistencyModel& model) {
  return [kernels = std::make_shared<const learned::Kernels>(model)] {
    return learned::Shot(kernels);
  };
}

}  // namespace ot
