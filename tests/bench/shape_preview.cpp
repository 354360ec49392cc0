// Times what ot-shape's window waits for: its first preview, and a preview after a weight is
// dragged.

#include <nlohmann/json.hpp>

#include "shape/completer.hpp"

int main(int argc, char** argv) {
  using namespace ot;
  return program::guarded_main("bench-shape-preview", argc, argv, [](auto arguments) {
    program::Command command({.name = "bench-shape-preview", .inputs = "PARTIAL SHAPE ..."});
    demo::ShapeSettings settings{.request = {.wants_preview = true}};
    int drags = 0;
    command.parameters.number("--resolution", "", settings.family.resolution, 16, 1024, "");
    command.parameters.number("--drags", "", drags, 0, 100,
                              "Report the mean of this many instead.");
    if (!command.parse(arguments)) return 0;
    settings.files = command.inputs;

    demo::Completer completer;
    std::size_t members = 0;
    const auto first_result = [&] {
      const std::stop_source stop;
      viewer::JobContext context{{stop.get_token()}};
      const program::Stopwatch clock;
      double seconds = 0;
      completer.run(settings, context, [&](const auto& result) {
        if (stop.request_stop()) seconds = clock.seconds() - context.file_seconds;
        members = result->cards.size() - 1;
      });
      return seconds;
    };
    double seconds = first_result();
    if (drags > 0) seconds = 0;
    for (int k = 0; k < drags; ++k) {
      settings.weights.assign(members, 1);
      settings.weights[0] += 0.3 * k;
      seconds += first_result() / drags;
    }
    return command.finish(Status::converged, seconds, program::Json::object(), true);
  });
}
