// Notay's K-cycle: each coarser problem gets two steps of the same conjugate gradients.

#include "semidiscrete/laplacian.hpp"

#include <algorithm>
#include <memory>
#include <span>

#include "core/parallel.hpp"

namespace ot::semidiscrete {
namespace {

using Link = Laplacian::Link;

/// Rows are relaxed in order within a band, and bands side by side.
constexpr int band_size = 4096;

std::span<const Link> row(const Laplacian& matrix, int node) {
  return {matrix.links.data() + matrix.starts[node], matrix.links.data() + matrix.starts[node + 1]};
}

/// Calls body(band, first, end) for each band of rows.
template <class Body>
void for_bands(int size, const Body& body) {
  parallel_for((size + band_size - 1) / band_size, 1, [&](int band) {
    body(band, band * band_size, std::min(size, (band + 1) * band_size));
  });
}

/// Pairs each node with a strongly linked one that is free, or else adds it to the group of its
/// strongest link. Nodes with no link get −1. Returns the number of groups.
int pair_up(const Laplacian& matrix, std::vector<int>& groups) {
  const int size = matrix.size();
  std::vector<Link> strongest(size, {-1, 0});
  parallel_for(size, band_size, [&](int i) {
    for (const Link& link : row(matrix, i)) {
      if (link.conductance > strongest[i].conductance) strongest[i] = link;
    }
  });
  groups.assign(size, -1);
  int count = 0;
  for (int i = 0; i < size; ++i) {
    if (groups[i] >= 0 || strongest[i].to < 0) continue;
    Link best{strongest[i].to, 0.25F * strongest[i].conductance};
    for (const Link& link : row(matrix, i)) {
      if (groups[link.to] < 0 && link.conductance > best.conductance &&
          link.conductance >= 0.25F * strongest[link.to].conductance)
        best = link;
    }
    if (groups[best.to] < 0) groups[best.to] = count++;
    groups[i] = groups[best.to];
  }
  return count;
}

Laplacian merged(const Laplacian& matrix, const std::vector<int>& groups, int count) {
  std::vector<int> head(count, -1);
  std::vector<int> next(groups.size());
  for (int i = matrix.size() - 1; i >= 0; --i) {
    if (groups[i] >= 0) next[i] = std::exchange(head[groups[i]], i);
  }
  Laplacian coarse;
  coarse.starts.reserve(count + 1);
  coarse.links.reserve(matrix.links.size() * 2 / 3);
  std::vector<int> slots(count, -1);
  for (int group = 0; group < count; ++group) {
    for (int i = head[group]; i >= 0; i = next[i]) {
      for (const Link& link : row(matrix, i)) {
        const int to = groups[link.to];
        if (to == group) continue;
        if (slots[to] >= coarse.starts.back()) {
          coarse.links[slots[to]].conductance += link.conductance;
        } else {
          slots[to] = static_cast<int>(coarse.links.size());
          coarse.links.push_back({to, link.conductance});
        }
      }
    }
    coarse.starts.push_back(static_cast<int>(coarse.links.size()));
  }
  return coarse;
}

struct Shrunk {
  double before;
  bool operator()(const Vector& residual) const { return 16 * residual.squaredNorm() <= before; }
};

class Level {
 public:
  explicit Level(Laplacian matrix)
      : matrix_(std::move(matrix)), inverse_(matrix_.size()), lower_(matrix_.size()) {
    for (Vector* room : {&b, &x, &direction_, &image_, &z_, &z_image_, &work_})
      room->resize(matrix_.size());
    // Each row starts with the earlier rows of its band. Links to other bands weigh on the
    // diagonal, which keeps the relaxation convergent.
    for_bands(matrix_.size(), [&](int, int first, int end) {
      for (int i = first; i < end; ++i) {
        Link* const links = matrix_.links.data();
        lower_[i] = matrix_.starts[i];
        double diagonal = 0;
        for (int k = matrix_.starts[i]; k < matrix_.starts[i + 1]; ++k) {
          const Link link = links[k];
          diagonal += (link.to >= first && link.to < end ? 1.0 : 1.5) * link.conductance;
          links[k] = links[lower_[i]];
          links[lower_[i]] = link;
          lower_[i] += link.to >= first && link.to < i ? 1 : 0;
        }
        inverse_[i] = diagonal > 0 ? 1 / diagonal : 0;
      }
    });
    if (matrix_.links.empty()) return;
    std::vector<int> again;
    const Laplacian half = merged(matrix_, groups_, pair_up(matrix_, groups_));
    Laplacian quarter = merged(half, again, pair_up(half, again));
    for (int& group : groups_) group = group < 0 ? -1 : again[group];
    if (!quarter.links.empty()) coarser_ = std::make_unique<Level>(std::move(quarter));
  }

  /// Leaves the residual in `b`.
  template <class Done>
  void iterate(int steps, const Done& done) {
    x.setZero();
    double energy = 0;
    for (int step = 0; step < steps; ++step) {
      precondition();
      for_bands(matrix_.size(), [&](int, int first, int end) {
        for (int i = first; i < end; ++i) z_image_[i] = apply(z_, i);
      });
      if (step == 0) {
        direction_.swap(z_);
        image_.swap(z_image_);
      } else {
        const double overlap = z_.dot(image_) / energy;
        direction_ = z_ - overlap * direction_;
        image_ = z_image_ - overlap * image_;
      }
      energy = direction_.dot(image_);
      if (!(energy > 0)) return;
      const double length = direction_.dot(b) / energy;
      x += length * direction_;
      b -= length * image_;
      if (done(b)) return;
    }
  }

  Vector b;
  Vector x;

 private:
  [[nodiscard]] double apply(const Vector& values, int i) const {
    double sum = 0;
    for (const Link& link : row(matrix_, i))
      sum += link.conductance * (values[i] - values[link.to]);
    return sum;
  }

  /// Relaxes the rows of one band in order, or in reverse, from zero.
  void precondition() {
    const Link* const links = matrix_.links.data();
    for_bands(matrix_.size(), [&](int, int first, int end) {
      for (int i = first; i < end; ++i) {
        double sum = b[i];
        for (int k = matrix_.starts[i]; k < lower_[i]; ++k)
          sum += links[k].conductance * work_[links[k].to];
        work_[i] = sum * inverse_[i];
      }
    });
    if (coarser_) {
      parallel_for(matrix_.size(), band_size, [&](int i) { z_[i] = b[i] - apply(work_, i); });
      coarser_->b.setZero();
      for (int i = 0; i < matrix_.size(); ++i) {
        if (groups_[i] >= 0) coarser_->b[groups_[i]] += z_[i];
      }
      coarser_->b.array() -= coarser_->b.mean();
      coarser_->iterate(2, Shrunk{coarser_->b.squaredNorm()});
      parallel_for(matrix_.size(), 4 * band_size, [&](int i) {
        if (groups_[i] >= 0) work_[i] += coarser_->x[groups_[i]];
      });
    }
    for_bands(matrix_.size(), [&](int, int first, int end) {
      z_.segment(first, end - first) = work_.segment(first, end - first);
      for (int i = end - 1; i >= first; --i) {
        double sum = b[i];
        for (const Link& link : row(matrix_, i)) {
          const bool near = static_cast<unsigned>(link.to - first) < band_size;
          sum += link.conductance * ((near ? z_.data() : work_.data())[link.to] - work_[i]);
        }
        z_[i] += sum * inverse_[i];
      }
    });
  }

  Laplacian matrix_;
  Vector inverse_;
  std::vector<int> lower_;
  std::vector<int> groups_;
  std::unique_ptr<Level> coarser_;
  Vector direction_, image_, z_, z_image_, work_;
};

}  // namespace

Vector solve(Laplacian matrix, const Vector& b, const Vector& allowed) {
  Level level(std::move(matrix));
  level.b = b;
  level.iterate(60, [&](const Vector& residual) {
    return (residual.array().abs() <= allowed.array()).all();
  });
  return std::move(level.x);
}

}  // namespace ot::semidiscrete
