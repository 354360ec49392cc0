#include "ot/gpu/device.hpp"

#include <fmt/format.h>

#include "entropic/grid_ladder.hpp"
#include "entropic/pointwise.hpp"
#include "gpu/choice.hpp"

namespace ot {
namespace gpu {
namespace {

using namespace entropic;
using Software = HeadlessContext::Software;

/// A solve of fewer bytes is over on the CPU before a card has started.
constexpr double least_bytes = 1e8;
/// A clear lead, so that the choice is the same from run to run.
constexpr double least_advantage = 1.5;

/// A wide kernel passes through some 24 places along even the shortest side.
double cells_of(const Device::Demand& demand, std::size_t least_side = 1) {
  double cells = 1;
  for (const std::size_t side : demand.shape) cells *= std::max(side, least_side);
  return cells;
}

/// The process's one card. It is never destroyed, since drivers unload themselves at exit in an
/// order of their own.
struct Shared {
  std::mutex mutex;
  GlCard* card = nullptr;
  bool has_no_hardware = false;
  std::map<std::pair<Shape, int>, bool> wins;  ///< By shape and octave of ε.
};

Shared& shared() {
  static auto* one = new Shared;
  return *one;
}

Card* choose_always(const Device::Demand& demand) {
  Shared& state = shared();
  const std::scoped_lock lock(state.mutex);
  if (state.card == nullptr) state.card = new GlCard(Software::allowed);
  if (const std::string cause = obstacle(*state.card, demand); !cause.empty())
    throw std::runtime_error(
        fmt::format("cannot use the GPU ({}): {}", state.card->traits().name, cause));
  return state.card;
}

Card* choose_faster(const Device::Demand& demand) {
  const double cells = cells_of(demand);
  if (cells < least_card_cells || 8 * cells * demand.fields < least_bytes) return nullptr;
  Shared& state = shared();
  std::unique_lock lock(state.mutex);
  try {
    if (state.card == nullptr && !std::exchange(state.has_no_hardware, true))
      state.card = new GlCard(Software::never);
    GlCard* card = state.card;
    if (card == nullptr || card->traits().is_software() || !obstacle(*card, demand).empty())
      return nullptr;
    const std::pair key{demand.shape, std::ilogb(demand.epsilon)};
    if (!state.wins.contains(key)) {
      // The race waits for threads, which may take up another solve that comes here.
      lock.unlock();
      const bool wins = advantage(*card, demand) > least_advantage;
      lock.lock();
      state.wins.emplace(key, wins);
    }
    return state.wins[key] ? card : nullptr;
  } catch (const std::runtime_error&) {
    return nullptr;
  }
}

}  // namespace

std::string obstacle(GlCard& card, const Device::Demand& demand) {
  const Traits& traits = card.traits();
  if (traits.version < 43)
    return fmt::format("it has OpenGL {:.1f}, and compute shaders need 4.3", traits.version / 10.0);
  if (const std::size_t side = std::ranges::max(demand.shape); side > GlCard::max_side)
    return fmt::format("a side of {} cells is past the limit of {}", side, GlCard::max_side);
  const double largest = 8 * cells_of(demand, 24);
  if (largest > traits.largest_array) {
    return fmt::format("the grid needs arrays of {:.0f} MB, and its limit is {:.0f} MB",
                       largest / 1e6, traits.largest_array / 1e6);
  }
  const double bytes = 8 * cells_of(demand) * demand.fields + 2 * largest;
  if (const double room = card.room(bytes); room < bytes)
    return fmt::format("this needs {:.1f} MB of its memory, and {:.1f} MB are free", bytes / 1e6,
                       room / 1e6);
  return {};
}

double advantage(GlCard& card, const Device::Demand& demand) {
  const auto seconds_on = [&](Card* place) {
    const GridLadder ladder(demand.shape, demand.shape, demand.epsilon, place);
    int level = 0;
    while (ladder.cells(level) > 1 << 19) ++level;
    const std::unique_ptr<Kernel> kernel = ladder.kernel(level, Precision::single);
    const Buffer flat(Field::Zero(ladder.cells(level)), ladder.card(level));
    Buffer sums;
    double best = HUGE_VAL;
    for (int round = 0; round < 3; ++round) {
      const auto start = std::chrono::steady_clock::now();
      kernel->to_sources(flat, sums);
      for_cells(sums, [&](auto& cells) { cells.bound(cells(sums)); });
      best = std::min(
          best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return best;
  };
  return seconds_on(nullptr) / seconds_on(&card);
}

}  // namespace gpu

Device gpu_where_faster() {
  return Device(gpu::choose_faster);
}

Device gpu_always() {
  return Device(gpu::choose_always);
}

std::string gpu_name() {
  gpu::Shared& state = gpu::shared();
  const std::scoped_lock lock(state.mutex);
  return state.card != nullptr ? state.card->traits().name : "";
}

}  // namespace ot
