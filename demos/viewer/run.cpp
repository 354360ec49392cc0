// A demo's three ways to run: in a window, writing files, and drawing its window off screen.

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <semaphore>

#include "viewer/folders.hpp"
#include "viewer/offscreen.hpp"
#include "viewer/rehearsal.hpp"
#include "viewer/window.hpp"

namespace ot::viewer {
namespace {

namespace fs = std::filesystem;

int run_headless(Demo& demo, program::Command& command, const Playback& playback,
                 program::DeviceOption& device, const Display& display,
                 std::optional<OffscreenContext>& context) {
  command.parameters.check_purposes();
  bool draws = !display.screenshot.empty();
  if (draws) {
    display.check_screenshot(expand_folders(command.inputs, demo.describe().input_extensions));
    program::check_distinct(display.screenshot, command.output);
  }
  if (!command.output.empty()) {
    draws |= output_format(command.output, demo, command.inputs).kind != Format::Kind::data;
  }

  std::counting_semaphore<> news(0);
  Session session(demo, command, playback, device, {.wants_views = draws}, [&] { news.release(); });
  if (draws) context.emplace();
  std::optional<Outcome> outcome;
  {
    const Progress progress = command.progress();
    const auto show_progress = [&] {
      if (const auto activity = session.activity())
        progress.report(activity->fraction, activity->step);
    };
    for (; !outcome; outcome = session.update()) {
      show_progress();
      static_cast<void>(news.try_acquire_for(std::chrono::milliseconds(100)));
    }
    if (outcome->error) std::rethrow_exception(outcome->error);
    if (outcome->status == Status::converged) {
      if (const auto line = session.timeline(); line && *line->time > line->steps + line->margin) {
        throw InputError(fmt::format("--time takes a number from 0 to {} with these inputs, not {}",
                                     line->steps, *line->time));
      }
      if (!command.output.empty()) session.save(command.output);
      for (; session.exporting(); session.update()) show_progress();
      if (session.message.is_error) throw InputError(session.message.text);
    }
  }

  program::Json fields;
  if (outcome->status == Status::converged) {
    demo.report(fields);
    if (!display.screenshot.empty()) {
      session.message = {};
      display.write_screenshot(Interface(session, display.offscreen_scale()));
    }
  }
  if (session.description.uses_device) fields["device"] = device.used();
  return command.finish(outcome->status, outcome->seconds, fields, false);
}

}  // namespace

int run(std::unique_ptr<Demo> demo, int argc, char** argv) {
  const Description description = demo->describe();
  return program::guarded_main(
      description.usage.name, argc, argv, [&](std::span<const std::string> arguments) {
        // The demo's OpenGL objects go before their context does.
        std::optional<OffscreenContext> offscreen;
        std::optional<Window> window;
        const std::unique_ptr<Demo> running = std::move(demo);

        program::Command command(description.usage);
        Playback playback;
        program::DeviceOption device;
        Display display;
        running->declare(command.parameters);
        if (running->timeline() && !description.takes_clips) playback.declare(command.parameters);
        if (description.uses_device) device.declare(command.parameters);
        display.declare(command.general);
        std::vector<std::string> rehearsed;
        command.general.command(
            "--rehearse", rehearsed,
            "For timing the window: it sets an option, such as \"blur 2\", once "
            "it has finished, prints a line for each picture, and closes.");
        if (!command.parse(arguments)) return 0;
        command.inputs = expand_inputs(command.inputs, description);

        if (!command.output.empty() || !display.screenshot.empty() || command.json) {
          return run_headless(*running, command, playback, device, display, offscreen);
        }
        window.emplace(description.title, display);
        Session session(*running, command, playback, device, {.wants_preview = true}, Window::wake);
        const std::unique_ptr<Page> page =
            rehearsed.empty() ? std::make_unique<Interface>(session, window->scale())
                              : std::make_unique<Rehearsal>(session, window->scale(), rehearsed);
        window->run(*page);
        return 0;
      });
}

fs::path programs_folder() {
  std::error_code error;
  return fs::read_symlink("/proc/self/exe", error).parent_path();
}

std::optional<fs::path> find_sample(std::string_view name) {
  std::error_code error;
  const fs::path file = programs_folder().parent_path() / "share/libot/samples" / name;
  return fs::exists(file, error) ? std::optional(file) : std::nullopt;
}

}  // namespace ot::viewer
