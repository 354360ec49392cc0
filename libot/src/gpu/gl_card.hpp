#pragma once

#include <optional>

#include "gpu/memory.hpp"
#include "gpu/queue.hpp"

namespace ot::gpu {

class GlCard final : public entropic::Card {
 public:
  /// One thread's loops must stay under 65,535 rounds, at which Mesa's software renderer cuts them
  /// short.
  static constexpr std::size_t max_side = 16'384;

  /// Throws std::runtime_error if there is no context. One of an old version can only be asked for
  /// its traits.
  explicit GlCard(HeadlessContext::Software software);
  ~GlCard() override;

  [[nodiscard]] const Traits& traits() const { return driver_->traits(); }
  /// The bytes that a new solve can have, or `wanted` if that is less.
  double room(double wanted);

  std::unique_ptr<entropic::CardArray> allocate(Index size) override;
  void write(entropic::CardArray& array, entropic::Field values) override;
  entropic::Field read(const entropic::CardArray& array) override;
  entropic::Totals run(std::span<const entropic::Formula> statements, Index size) override;
  void convolve(const entropic::Convolution& convolution, Index before, Index after,
                const entropic::CardArray& in, entropic::CardArray& out) override;

 private:
  GLuint program(std::string_view file, const std::string& prelude);
  void post(std::vector<Dispatch> dispatches);
  /// On the queue's thread.
  void destroy_spares();

  Memory memory_;
  std::mutex programs_mutex_;
  std::map<std::string, GLuint> programs_;  ///< By prelude.
  std::optional<Driver> driver_;
  Queue queue_;
};

}  // namespace ot::gpu
