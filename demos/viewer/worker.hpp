#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "ot/core/progress.hpp"
#include "ot/core/status.hpp"

namespace ot::viewer {

struct JobContext {
  Progress progress;
  /// Has the main thread call a function that installs a result, unless a newer job or a newer
  /// result comes first.
  std::function<void(std::function<void()>)> publish;
  /// The job adds the time that it spends on files, which reports leave out.
  double file_seconds = 0;
};

using Job = std::function<Status(JobContext&)>;

struct Outcome {
  Status status = Status::converged;
  double seconds = 0;
  std::exception_ptr error;  ///< What the job threw, if anything.
};

struct Activity {
  double fraction = 0;
  std::string step;
};

/// Runs jobs one at a time on a thread of its own. The newest wins: it cancels the one before, and
/// nothing that an older job publishes or returns is seen afterwards.
class Worker {
 public:
  /// `wake` is called from the worker's thread whenever there is something new to `poll` or show.
  explicit Worker(std::function<void()> wake);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  void start(Job job);
  void cancel();

  struct News {
    bool published = false;
    std::optional<Outcome> outcome;
  };
  /// Installs what was published since the last call, and tells whether the job has ended.
  News poll();

  /// Set from `start` until `cancel`, or until `poll` returns the outcome.
  [[nodiscard]] std::optional<Activity> activity() const;

 private:
  void serve(const std::stop_token& shutdown);
  void execute(const Job& job, const std::stop_token& stop);

  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::condition_variable_any has_job_;
  Job waiting_;
  std::stop_source stop_;
  std::function<void()> published_;
  std::optional<Outcome> outcome_;
  std::optional<Activity> activity_;
  std::jthread thread_;
};

}  // namespace ot::viewer
