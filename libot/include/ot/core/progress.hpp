#pragma once

#include <functional>
#include <stop_token>
#include <string_view>
#include <vector>

namespace ot {

/// Lets a caller watch and cancel a long computation. The default does neither.
struct Progress {
  /// Once a stop is requested, the computation returns soon with `Status::cancelled`.
  std::stop_token stop;
  /// Receives the fraction done, in [0, 1], and a few words on the current step. Calls never
  /// overlap.
  std::function<void(double fraction, std::string_view step)> callback;

  [[nodiscard]] bool cancelled() const { return stop.stop_requested(); }

  void report(double fraction, std::string_view step) const {
    if (callback) callback(fraction, step);
  }

  /// The progress of a subtask that fills [from, to] of this one.
  [[nodiscard]] Progress part(double from, double to) const;

  /// The progress of `count` equal subtasks, which may run at the same time.
  [[nodiscard]] std::vector<Progress> split(std::size_t count) const;
};

}  // namespace ot
