#include "gpu/gl_card.hpp"

#include <fmt/format.h>

#include "gpu/batch.hpp"

namespace ot::gpu {
namespace {

using namespace entropic;

constexpr Index group_size = 256;
/// The most that one dispatch takes on. Each is a few milliseconds on a modest card.
constexpr Index max_dispatch_cells = 1 << 21;
constexpr double max_dispatch_terms = 1 << 26;
/// About as many threads as keep a large card busy.
constexpr Index many_threads = 1 << 17;

constexpr Index divide_up(Index count, Index by) {
  return (count + by - 1) / by;
}

}  // namespace

GlCard::GlCard(HeadlessContext::Software software) : queue_([this] { destroy_spares(); }) {
  queue_.call([&] { driver_.emplace(software); });
}

GlCard::~GlCard() {
  queue_.call([&] {
    destroy_spares();
    driver_.reset();
  });
}

void GlCard::destroy_spares() {
  for (const GLuint buffer : memory_.take_spares()) driver_->destroy_buffer(buffer);
}

double GlCard::room(double wanted) {
  const auto [used, spare] = memory_.bytes();
  if (const char* megabytes = std::getenv("OT_GPU_MEMORY"))
    wanted = std::clamp(1e6 * std::strtod(megabytes, nullptr) - used, 0.0, wanted);
  return queue_.call([&, spare = spare] {
    if (const double free = driver_->free_memory(); std::isfinite(free))
      return std::min(wanted, free + spare);
    // A driver that does not tell is asked for the memory itself.
    constexpr double piece = 1 << 24;
    std::vector<GLuint> held;
    double found = spare;
    while (found < wanted && held.emplace_back(driver_->create_buffer(piece / 8)) != 0)
      found += piece;
    for (const GLuint buffer : held) driver_->destroy_buffer(buffer);
    return std::min(wanted, found);
  });
}

std::unique_ptr<CardArray> GlCard::allocate(Index size) {
  if (auto spare = memory_.reuse(size)) return spare;
  // Spares of other sizes go first if they have piled up. Work that was posted before they were
  // given back may still use them, so they wait their turn.
  const auto make = [&](bool tidy) {
    const std::vector<GLuint> spares = tidy ? memory_.take_spares() : std::vector<GLuint>();
    return queue_.call([&] {
      for (const GLuint spare : spares) driver_->destroy_buffer(spare);
      return driver_->create_buffer(size);
    });
  };
  const auto [used, spare] = memory_.bytes();
  GLuint buffer = make(spare > used + 1e9);
  if (buffer == 0) buffer = make(true);
  if (buffer == 0) throw std::runtime_error(traits().name + " ran out of memory");
  return std::make_unique<Memory::Array>(memory_, buffer, size);
}

void GlCard::write(CardArray& array, Field values) {
  queue_.post([this, buffer = own(array).buffer, values = std::move(values)] {
    driver_->write(buffer, {values.data(), values.data() + values.size()});
  });
}

Field GlCard::read(const CardArray& array) {
  Field values(own(array).size);
  queue_.call([&] {
    driver_->read(own(array).buffer, {values.data(), values.data() + values.size()});
  });
  return values;
}

GLuint GlCard::program(std::string_view file, const std::string& prelude) {
  const std::scoped_lock lock(programs_mutex_);
  GLuint& found = programs_[prelude];
  if (found == 0) found = queue_.call([&] { return driver_->compile(file, prelude); });
  return found;
}

void GlCard::post(std::vector<Dispatch> dispatches) {
  queue_.post([this, dispatches = std::move(dispatches)] {
    for (const Dispatch& dispatch : dispatches) driver_->run(dispatch);
  });
}

Totals GlCard::run(std::span<const Formula> statements, Index size) {
  const std::vector<Batch> batches = make_batches(statements);
  // Each group leaves its totals in a row of a table, which is added up here in order.
  constexpr Index row_size = 5;
  const Index rounds = std::clamp<Index>(size / many_threads, 1, 16);
  const Index slice = max_dispatch_cells / (group_size * rounds);
  const Index groups = divide_up(size, group_size * rounds);
  const Index rows = groups * std::ranges::count(batches, true, &Batch::gathers);
  const std::unique_ptr<CardArray> table = rows > 0 ? allocate(row_size * rows) : nullptr;

  std::vector<Dispatch> dispatches;
  Index row = 0;
  for (const Batch& batch : batches) {
    Dispatch dispatch{
        .program =
            program("pointwise.comp", fmt::format("#define GATHERS {:d}\n#define STATEMENTS {}\n",
                                                  batch.gathers, batch.code)),
        .constants = batch.constants,
        .is_long = groups > slice};
    for (const CardArray* array : batch.arrays) dispatch.buffers.push_back(own(*array).buffer);
    if (batch.gathers) {
      dispatch.buffers.resize(Batch::max_arrays);
      dispatch.buffers.push_back(own(*table).buffer);
    }
    for (Index first = 0; first < groups; first += slice) {
      const std::array counts{first, rounds, size, row};
      dispatch.counts.assign(counts.begin(), counts.end());
      dispatch.groups = std::min(slice, groups - first);
      dispatches.push_back(dispatch);
    }
    if (batch.gathers) row += groups;
  }
  post(std::move(dispatches));

  Totals totals;
  const Field parts = table ? read(*table) : Field();
  for (Index k = 0; k < parts.size(); k += row_size)
    totals = totals + Totals{{parts[k], parts[k + 1], parts[k + 2]}, parts[k + 3], parts[k + 4]};
  return totals;
}

void GlCard::convolve(const Convolution& convolution, Index before, Index after,
                      const CardArray& in, CardArray& out) {
  constexpr Index branching = 16;
  const auto& [from, to, variance, precision, bias] = convolution;
  const double unit = std::sqrt(0.5 / variance);
  Index stride = 1;
  while (stride * branching < to.size) stride *= branching;

  // Every stride-th output finds its window, within those of the round before. The last round sums.
  std::vector<Dispatch> dispatches;
  std::vector<std::unique_ptr<CardArray>> windows;
  for (Index outer = 0; stride > 0; outer = stride, stride /= branching) {
    const Index count = stride == 1 ? to.size : (to.size - 1) / stride + 2;
    const Index probes = before * count * after;
    const double window =
        outer == 0
            ? from.size
            : std::min<double>(
                  from.size,
                  (outer * to.step + 2 * std::sqrt(convolution.threshold()) / unit) / from.step);
    // A few long windows would leave most of the card idle, unless threads share each.
    const Index sharers = window > 128 && probes < many_threads ? 16 : 1;
    Dispatch dispatch{
        .program = program(
            "convolve.comp",
            fmt::format("#define SUMS {:d}\n#define SHARERS {}\n#define FULL_PRECISION {:d}\n",
                        stride == 1, sharers, stride == 1 && precision == Precision::full)),
        .buffers = {own(in).buffer, own(outer == 0 ? in : *windows.back()).buffer},
        .constants = {unit * (to.origin - from.origin), unit * to.step, unit * from.step,
                      stride == 1 ? bias : convolution.threshold()}};
    dispatch.buffers.push_back(
        own(stride == 1 ? out : *windows.emplace_back(allocate(probes))).buffer);
    const Index per_group = group_size / sharers;
    const Index groups = divide_up(probes, per_group);
    const Index slice = std::clamp<Index>(max_dispatch_terms / window / per_group, 1, 65'535);
    dispatch.is_long = groups > slice;
    for (Index first = 0; first < groups; first += slice) {
      const std::array<Index, 8> counts{first,     probes,  after,  count,
                                        from.size, to.size, stride, outer};
      dispatch.counts.assign(counts.begin(), counts.end());
      dispatch.groups = std::min(slice, groups - first);
      dispatches.push_back(dispatch);
    }
  }
  post(std::move(dispatches));
}

}  // namespace ot::gpu
