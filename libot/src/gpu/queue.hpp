#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace ot::gpu {

/// A thread that does tasks in order. An OpenGL context belongs to one thread, and solves come from
/// many, some of which have a window's context.
class Queue {
 public:
  /// `when_idle` runs once after each second without tasks.
  explicit Queue(std::function<void()> when_idle);

  /// The task must not throw.
  void post(std::function<void()> task);

  /// Waits for the result, or throws what the task threw.
  template <class Task>
  auto call(const Task& task) {
    const auto packed = std::make_shared<std::packaged_task<decltype(task())()>>(std::cref(task));
    auto result = packed->get_future();
    post([packed] { (*packed)(); });
    return result.get();
  }

 private:
  void serve(const std::stop_token& stop);

  std::function<void()> when_idle_;
  std::mutex mutex_;
  std::condition_variable_any has_tasks_;
  std::deque<std::function<void()>> tasks_;
  std::jthread thread_;
};

}  // namespace ot::gpu
