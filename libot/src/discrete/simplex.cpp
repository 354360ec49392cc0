#include "discrete/simplex.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "discrete/candidates.hpp"

namespace ot::discrete {
namespace {

/// The arcs that one pricing keeps for each site.
constexpr int list_length = 5;
/// Each rise of the prices is this many times the last.
constexpr double growth = 4;

// These are in widths. A width is the typical gap between the first and last arc of a site's list.
constexpr double first_rise = 0.6;
constexpr double listed_margin = 0.5;  ///< Arcs of lower reduced cost become candidates,
constexpr double kept_margin = 4;      ///< and stay so until it exceeds this.
constexpr double estimate_error = 1;

/// Sources are scanned in blocks. One that gave a pivot is revisited this many times before it has
/// to wait for a full sweep.
constexpr int block_size = 8;
constexpr int revisits = 4;

class Simplex {
 public:
  Simplex(const Sites& sources, const Sites& targets, const Start& start, Context& context,
          const Progress& progress)
      : n_(sources.size()),
        m_(targets.size()),
        context_(context),
        progress_(progress),
        source_pricer_(context.make_pricer(sources, targets)),
        target_pricer_(context.make_pricer(targets, sources)),
        candidates_(n_, start.arcs),
        basis_(sources.masses, targets.masses, tighten(start)),
        heat_((n_ + block_size - 1) / block_size) {}

  Status run(Accuracy accuracy);
  Solution solution();

 private:
  struct Violations {
    std::int64_t count = 0;
    double worst = 0;
    double dearest = 0;  ///< The largest magnitude among the costs of the arcs.

    void add(double amount, double cost) {
      ++count;
      worst = std::max(worst, amount);
      dearest = std::max(dearest, std::abs(cost));
    }
  };

  std::vector<double> tighten(const Start& start);
  void scan(int block, Violations& pivots);
  void optimize(double allowed_violation);
  Violations price();
  bool is_cut_off();

  [[nodiscard]] bool stopped() const { return out_of_iterations_ || progress_.cancelled(); }

  int n_;
  int m_;
  Context& context_;
  const Progress& progress_;
  bool out_of_iterations_ = false;
  double width_ = 0;
  std::unique_ptr<Pricer> source_pricer_;
  std::unique_ptr<Pricer> target_pricer_;
  Shortlists source_lists_;
  Shortlists target_lists_;
  Candidates candidates_;
  Basis basis_;
  std::vector<int> heat_;  ///< By block, the revisits left.
};

/// Makes the estimate feasible and tight at every site, and takes the first candidates and the
/// width from it. Returns the duals by node.
std::vector<double> Simplex::tighten(const Start& start) {
  std::vector<double> duals(n_ + m_);
  std::ranges::copy(start.target_duals, duals.begin() + n_);
  std::vector<double> gaps;
  gaps.reserve(duals.size());
  double dearest = 0;
  const auto pass = [&](Pricer& pricer, Shortlists& lists, std::span<double> own,
                        std::span<const double> others) {
    lists.reset(static_cast<int>(own.size()), list_length);
    pricer.price(others, lists, progress_);
    for (int i = 0; i < lists.nodes(); ++i) {
      if (lists[i].empty()) continue;
      own[i] = lists[i].front().value;
      dearest =
          std::max({dearest, std::abs(lists[i].front().cost), std::abs(lists[i].back().cost)});
      // A gap that only rounding opened is a tie.
      const double gap = lists[i].back().value - own[i];
      if (gap > 1e-13 * (std::abs(own[i]) + std::abs(lists[i].front().cost))) gaps.push_back(gap);
    }
  };
  const std::span all(duals);
  pass(*source_pricer_, source_lists_, all.first(n_), all.last(m_));
  pass(*target_pricer_, target_lists_, all.last(m_), all.first(n_));
  candidates_.update(source_lists_, target_lists_, duals, 0);

  // A gap wider than every cost reflects a poor estimate, not the problem.
  if (dearest == 0) dearest = 1;
  if (gaps.empty()) gaps.push_back(dearest);
  const auto median = gaps.begin() + std::ssize(gaps) / 2;
  std::nth_element(gaps.begin(), median, gaps.end());
  width_ = std::max(std::min({*median, dearest, start.max_width}), 1e-300);
  return duals;
}

/// Brings in the most violated candidate of each source in the block.
void Simplex::scan(int block, Violations& pivots) {
  const double tolerance = basis_.tolerance();
  --heat_[block];
  for (int i = block * block_size; i < std::min(n_, (block + 1) * block_size); ++i) {
    double least = infinity;
    const Candidates::Entry* best = nullptr;
    for (const Candidates::Entry& arc : candidates_[i]) {
      const double value = arc.cost - basis_.dual(arc.target);
      best = value < least ? &arc : best;
      least = std::min(least, value);
    }
    const double violation = basis_.dual(i) - least;
    if (violation <= tolerance) continue;
    if (context_.iterations >= context_.options.max_iterations) {
      out_of_iterations_ = true;
      return;
    }
    basis_.pivot(i, best->target, best->cost);
    ++context_.iterations;
    pivots.add(violation, best->cost);
    heat_[block] = revisits;
  }
}

/// Pivots until a sweep of the candidates finds few violations, none above `allowed_violation`.
void Simplex::optimize(double allowed_violation) {
  const int blocks = static_cast<int>(heat_.size());
  const std::int64_t before = context_.iterations;
  while (!stopped()) {
    Violations pivots;
    for (int block = 0; block < blocks; ++block) scan(block, pivots);
    const bool few = pivots.count * 20 <= context_.iterations - before;
    if (few && pivots.worst <= allowed_violation) return;
    // Pivots cause others nearby. Follow them there, for no more work than a sweep takes.
    for (int budget = blocks;;) {
      const auto hot = std::ranges::count_if(heat_, [](int heat) { return heat > 0; });
      budget -= static_cast<int>(hot);
      if (hot == 0 || budget <= 0) break;
      for (int block = 0; block < blocks; ++block) {
        if (heat_[block] > 0) scan(block, pivots);
      }
    }
  }
}

/// Searches all pairs for violated and nearly tight arcs, and makes them candidates.
Simplex::Violations Simplex::price() {
  const std::span<const double> duals = basis_.duals();
  const auto pass = [&](Pricer& pricer, Shortlists& lists, std::span<const double> own,
                        std::span<const double> others) {
    lists.reset(static_cast<int>(own.size()), list_length);
    std::ranges::transform(own, lists.limits().begin(),
                           [&](double dual) { return dual + listed_margin * width_; });
    if (!own.empty()) pricer.price(others, lists, progress_);
  };
  pass(*source_pricer_, source_lists_, duals.first(n_), duals.subspan(n_, m_));
  Violations found;
  for (int i = 0; i < n_; ++i) {
    if (source_lists_[i].empty()) continue;
    // Twice the pivot rule's tolerance: a pricer may round the same value another way.
    const Shortlists::Entry& best = source_lists_[i].front();
    if (duals[i] - best.value > 2 * basis_.tolerance()) found.add(duals[i] - best.value, best.cost);
  }
  // One side's lists prove optimality. The other's only speed up a solve that is far from it.
  const bool far = found.count * 50 > n_;
  pass(*target_pricer_, target_lists_, duals.subspan(n_, far ? m_ : 0), duals.first(n_));
  candidates_.update(source_lists_, target_lists_, duals, kept_margin * width_);
  return found;
}

/// Whether no allowed arc leads from a branch with mass to spare to one that lacks mass, which
/// proves that no plan exists.
bool Simplex::is_cut_off() {
  const std::vector<bool> surplus = basis_.surplus_branches();
  std::vector<double> lacking(m_);
  for (int j = 0; j < m_; ++j) lacking[j] = surplus[n_ + j] ? -infinity : 0;
  Shortlists lists;
  lists.reset(n_, 1);
  source_pricer_->price(lacking, lists, progress_);
  for (int i = 0; i < n_; ++i) {
    if (surplus[i] && !lists[i].empty()) return false;
  }
  return true;
}

Status Simplex::run(Accuracy accuracy) {
  double rise = first_rise * width_;
  basis_.raise_slack_costs(rise);
  Flow unplaced = std::numeric_limits<Flow>::max();
  while (true) {
    // Large violations must go before the next rise, or prices would run away from the duals.
    const bool was_placed = unplaced <= context_.dust;
    optimize(was_placed ? 0 : rise < width_ ? infinity : rise);
    const Flow unplaced_before = std::exchange(unplaced, basis_.unplaced());
    const bool placed = unplaced <= context_.dust;
    // The mass left falls about geometrically, down to a hundredth of a site's.
    const double left = std::clamp(static_cast<double>(unplaced) * unit_mass, 0.01 / n_, 1.0);
    progress_.report(0.9 * std::log(left) / std::log(0.01 / n_), "Transporting");

    std::optional<Status> verdict;
    bool high_enough = placed;
    if (!stopped() && (placed || rise > width_)) {
      const Violations found = price();
      // Prices far above the costs lack only the arcs just found. More would waste their digits.
      high_enough |= found.worst > 64 * std::max(width_, found.dearest);
      const double allowed = accuracy == Accuracy::exact ? 0 : estimate_error * width_;
      if (placed && found.worst <= allowed) verdict = Status::converged;
      if (!placed && unplaced == unplaced_before && source_pricer_->may_forbid() && is_cut_off()) {
        verdict = Status::infeasible;
      }
    }
    if (stopped()) return out_of_iterations_ ? Status::iteration_limit : Status::cancelled;
    if (verdict) return *verdict;
    if (!high_enough) {
      rise *= growth;
      basis_.raise_slack_costs(rise);
    }
  }
}

Solution Simplex::solution() {
  Solution result = solution_of(basis_, n_, m_);
  // The last pricing saw every pair. Taking off what it found makes the duals feasible.
  for (int i = 0; i < n_; ++i) {
    if (!source_lists_[i].empty()) result.source_duals[i] = source_lists_[i].front().value;
  }
  return result;
}

}  // namespace

Solution solution_of(Basis& basis, int sources, int targets) {
  const auto duals = basis.duals().begin();
  Solution result{Status::converged,
                  {},
                  {duals, duals + sources},
                  {duals + sources, duals + sources + targets}};
  result.shipments.reserve(sources + targets);
  basis.for_each_arc([&](int source, int target, Flow flow) {
    if (flow > 0) result.shipments.push_back({source, target, flow});
  });
  return result;
}

Solution solve_simplex(const Sites& sources, const Sites& targets, const Start& start,
                       Accuracy accuracy, Context& context, const Progress& progress) {
  Simplex simplex(sources, targets, start, context, progress);
  const Status status = simplex.run(accuracy);
  return status == Status::converged ? simplex.solution() : Solution{status};
}

}  // namespace ot::discrete
