#include "viewer/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "viewer/folders.hpp"

namespace ot::viewer {

namespace fs = std::filesystem;

Session::Session(Demo& running, program::Command& parsed, const Playback& playback,
                 program::DeviceOption& device, const Request& mode, std::function<void()> wake)
    : demo(running),
      command(parsed),
      description(running.describe()),
      playback_(playback),
      device_(device),
      watched_(mode.wants_preview),
      wants_views_(mode.wants_views),
      wake_(std::move(wake)),
      worker_(wake_) {
  recompute();
}

void Session::recompute() {
  complete_ = job_has_shown_ = outdated_ = false;
  job_start_ = clock_.seconds();
  device_.restart();
  worker_.start(demo.compute(
      {command.inputs, command.seed, watched_, wants_views_, wake_, device_.device(),
       !watched_ && (command.json || !command.output.empty()), command.output, command.json}));
}

void Session::set_inputs(program::Paths files) {
  if (exporting()) {
    message = {"Wait for the export to finish, or cancel it.", true};
    return;
  }
  message = {};
  command.inputs = std::move(files);
  recompute();
}

void Session::open(const program::Paths& files) {
  try {
    program::Paths all = command.inputs;
    all.insert(all.end(), files.begin(), files.end());
    set_inputs(expand_inputs(all, description));
  } catch (const InputError& error) {
    message = {error.what(), true};
  }
}

void Session::changed(bool needs_compute) {
  ++revision_;
  if (!needs_compute) return;
  message = {};
  outdated_ = true;
  if (!worker_.activity() || job_has_shown_) recompute();
}

void Session::undo() {
  if (exporting() || !demo.can_undo()) return;
  demo.undo();
  changed(true);
}

void Session::save(const fs::path& file) {
  if (exporting()) return;
  message = {};
  playback_start_.reset();
  wanted_file_ = file;
  if (stale()) recompute();
}

void Session::cancel() {
  exporter_.reset();
  wanted_file_.clear();
  worker_.cancel();
  outdated_ = false;
  if (has_result_) command.inputs = shown_inputs_;
}

std::optional<Timeline> Session::timeline() const {
  const std::optional<Timeline> timeline = demo.timeline();
  return timeline && timeline->steps > 0 ? timeline : std::nullopt;
}

void Session::set_time(double time) {
  playback_start_.reset();
  demo.follow_time();
  if (const auto line = timeline()) *line->time = line->clamped(time);
  last_move_ = clock_.seconds();
}

void Session::toggle_playback() {
  if (playing()) {
    playback_start_.reset();
  } else if (const auto line = timeline(); line && !exporting()) {
    demo.follow_time();
    playback_start_ = clock_.seconds() - playback_.seconds_at(*line);
  }
}

std::optional<Outcome> Session::update() {
  const auto [published, outcome] = worker_.poll();
  if (published) {
    has_result_ = job_has_shown_ = true;
    shown_inputs_ = command.inputs;
    ++revision_;
  }
  if (has_result_) demo.refresh();
  constexpr double patience = 1;
  if (outdated_ && (published || outcome || clock_.seconds() > job_start_ + patience)) {
    recompute();
    return {};
  }
  if (outcome) finish(*outcome);
  if (const auto line = timeline(); !line) {
    playback_start_.reset();
  } else if (watched_) {
    const double time = playing() ? playback_.time_at(*line, clock_.seconds() - *playback_start_)
                                  : line->clamped(*line->time);
    if (std::exchange(*line->time, time) != time) last_move_ = clock_.seconds();
  }
  advance_export();
  return outcome;
}

void Session::finish(const Outcome& outcome) {
  try {
    if (outcome.error) std::rethrow_exception(outcome.error);
    complete_ = outcome.status == Status::converged;
    if (complete_ && description.uses_device) computed_on_ = device_.description();
    if (complete_) return;
    message = {fmt::format("The computation stopped short: {}.", to_string(outcome.status)), true};
  } catch (const std::exception& error) {
    message = {error.what(), true};
  }
  wanted_file_.clear();
  if (watched_ && command.inputs != shown_inputs_) {
    command.inputs = shown_inputs_;
    recompute();
  }
}

void Session::advance_export() {
  if (wanted_file_.empty() || !complete_) return;
  try {
    if (!exporter_) {
      exporter_.emplace(demo, wanted_file_, output_format(wanted_file_, demo, command.inputs),
                        playback_, command.inputs);
    }
    if (!exporter_->advance()) return;
    message = {"Saved " + wanted_file_.string()};
  } catch (const std::exception& error) {
    message = {error.what(), true};
  }
  exporter_.reset();
  wanted_file_.clear();
}

std::optional<Activity> Session::activity() const {
  return exporter_ ? exporter_->activity() : worker_.activity();
}

std::string Session::command_line() const {
  std::vector<std::string> words{command.usage.name};
  for (const fs::path& file : command.inputs) words.push_back(fs::absolute(file));
  for (std::string& word : command.parameters.arguments()) words.push_back(std::move(word));
  if (command.seed != 0) words.insert(words.end(), {"--seed", std::to_string(command.seed)});
  return program::shell_line(words);
}

}  // namespace ot::viewer
