#include "viewer/worker.hpp"

#include <utility>

#include "program/command.hpp"

namespace ot::viewer {

Worker::Worker(std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

Worker::~Worker() {
  cancel();
}

void Worker::start(Job job) {
  cancel();
  const std::scoped_lock lock(mutex_);
  stop_ = {};
  waiting_ = std::move(job);
  activity_ = Activity{0, "Starting"};
  has_job_.notify_one();
}

void Worker::cancel() {
  const std::scoped_lock lock(mutex_);
  stop_.request_stop();
  waiting_ = {};
  published_ = {};
  outcome_.reset();
  activity_.reset();
}

Worker::News Worker::poll() {
  std::unique_lock lock(mutex_);
  const std::function<void()> install = std::exchange(published_, {});
  News news{install != nullptr, std::exchange(outcome_, {})};
  if (news.outcome) activity_.reset();
  lock.unlock();
  if (install) install();
  return news;
}

std::optional<Activity> Worker::activity() const {
  const std::scoped_lock lock(mutex_);
  return activity_;
}

void Worker::serve(const std::stop_token& shutdown) {
  std::unique_lock lock(mutex_);
  while (has_job_.wait(lock, shutdown, [&] { return waiting_ != nullptr; })) {
    const std::stop_token stop = stop_.get_token();
    Job job = std::exchange(waiting_, {});
    lock.unlock();
    execute(job, stop);
    job = {};
    lock.lock();
  }
}

void Worker::execute(const Job& job, const std::stop_token& stop) {
  const auto if_current = [&](const auto& change, bool wake) {
    {
      const std::scoped_lock lock(mutex_);
      if (stop.stop_requested()) return;
      change();
    }
    if (wake) wake_();
  };
  const program::Stopwatch clock;
  double next_wake = 0;
  JobContext context{{stop,
                      [&](double fraction, std::string_view step) {
                        // Each wake draws a frame, which on a software renderer takes time from the
                        // job.
                        const bool due = clock.seconds() >= next_wake;
                        if (due) next_wake = clock.seconds() + 0.2;
                        if_current([&] { activity_ = Activity{fraction, std::string(step)}; }, due);
                      }},
                     [&](std::function<void()> install) {
                       if_current([&] { published_ = std::move(install); }, true);
                     }};
  Outcome outcome;
  try {
    outcome.status = job(context);
  } catch (...) {
    outcome.error = std::current_exception();
  }
  outcome.seconds = clock.seconds() - context.file_seconds;
  if_current([&] { outcome_ = outcome; }, true);
}

}  // namespace ot::viewer
