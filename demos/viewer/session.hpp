#pragma once

#include "program/device.hpp"
#include "viewer/exporter.hpp"

namespace ot::viewer {

struct Message {
  std::string text;
  bool is_error = false;
};

/// A running demo, apart from how it is shown: its files, its jobs, playback and exports.
class Session {
 public:
  /// `command` holds the inputs and parameters, `mode` what is wanted of each job, and `wake` is as
  /// for `Worker`.
  Session(Demo& running, program::Command& parsed, const Playback& playback,
          program::DeviceOption& device, const Request& mode, std::function<void()> wake);

  /// Each starts the computation again. If files turn out to be bad, the last good ones return.
  void set_inputs(program::Paths files);
  /// Adds files to the user's own, or replaces the sample. A folder stands for the files in it.
  void open(const program::Paths& files);
  /// A control has moved. A job that is about to show its first result may finish that, so that a
  /// drag sees results however fast it goes.
  void changed(bool needs_compute);

  /// Takes back the last stroke, if the demo can.
  void undo();

  /// Writes the file once the result for the current parameters is complete.
  void save(const std::filesystem::path& file);
  /// Stops the export or the computation. The last result stays.
  void cancel();

  void set_time(double time);
  void toggle_playback();

  /// Takes in results, and moves playback and the export on. Returns how the computation ended, if
  /// it just did.
  std::optional<Outcome> update();

  [[nodiscard]] bool watched() const { return watched_; }
  [[nodiscard]] bool has_result() const { return has_result_; }
  /// The timeline, if there is anything to play.
  [[nodiscard]] std::optional<Timeline> timeline() const;
  [[nodiscard]] bool playing() const { return playback_start_.has_value(); }
  [[nodiscard]] bool exporting() const { return exporter_ || !wanted_file_.empty(); }
  /// Whether `update` has work that waits for no event.
  [[nodiscard]] bool animating() const { return playing() || exporter_; }
  /// Whether what is shown was cut short, or is for other parameters, with nothing under way.
  [[nodiscard]] bool stale() const { return !complete_ && !activity(); }
  [[nodiscard]] std::optional<Activity> activity() const;
  /// The files of the result shown.
  [[nodiscard]] const program::Paths& shown_inputs() const { return shown_inputs_; }
  /// Whether the time has changed within the last moment.
  [[nodiscard]] bool moving() const { return clock_.seconds() < last_move_ + 0.25; }
  /// Changes whenever the views would look different at one time.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  /// Where the last whole result was computed, in words. Empty if the demo has no choice.
  [[nodiscard]] const std::string& computed_on() const { return computed_on_; }
  /// The command that reproduces what is shown.
  [[nodiscard]] std::string command_line() const;

  void recompute();
  /// For a change that needs no computation.
  void redraw() { ++revision_; }

  Demo& demo;
  program::Command& command;
  const Description description;
  Message message;

 private:
  void finish(const Outcome& outcome);
  void advance_export();

  const Playback& playback_;
  program::DeviceOption& device_;
  std::string computed_on_;
  bool watched_;
  bool wants_views_;
  bool has_result_ = false;
  bool complete_ = false;
  bool job_has_shown_ = false;
  bool outdated_ = false;  ///< The job is for earlier parameters.
  double job_start_ = 0;
  double last_move_ = -1;
  std::uint64_t revision_ = 0;
  program::Paths shown_inputs_;
  program::Stopwatch clock_;
  std::optional<double> playback_start_;
  std::filesystem::path wanted_file_;
  std::optional<Exporter> exporter_;
  std::function<void()> wake_;
  Worker worker_;
};

}  // namespace ot::viewer
