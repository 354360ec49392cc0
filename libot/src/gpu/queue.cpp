#include "gpu/queue.hpp"

#include <utility>

namespace ot::gpu {

Queue::Queue(std::function<void()> when_idle)
    : when_idle_(std::move(when_idle)),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void Queue::post(std::function<void()> task) {
  const std::scoped_lock lock(mutex_);
  tasks_.push_back(std::move(task));
  has_tasks_.notify_one();
}

void Queue::serve(const std::stop_token& stop) {
  const auto any = [this] { return !tasks_.empty(); };
  std::unique_lock lock(mutex_);
  while (has_tasks_.wait(lock, stop, any)) {
    for (bool busy = true; busy;
         busy = has_tasks_.wait_for(lock, stop, std::chrono::seconds(1), any)) {
      const auto tasks = std::exchange(tasks_, {});
      lock.unlock();
      for (const auto& task : tasks) task();
      lock.lock();
    }
    // Under the lock, so that every task posted so far is done.
    when_idle_();
  }
}

}  // namespace ot::gpu
