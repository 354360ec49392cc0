// Times the first gradient of dictionary learning, which has no warm start.

#include <nlohmann/json.hpp>

#include "ot/dictionary/dictionary.hpp"
#include "ot/io/array.hpp"
#include "program/command.hpp"

int main(int argc, char** argv) {
  using namespace ot;
  return program::guarded_main("bench-gradient", argc, argv, [](auto arguments) {
    program::Command command({.name = "bench-gradient", .inputs = "FRAMES"});
    if (!command.parse(arguments)) return 0;
    const Array frames = io::read_array(command.inputs.at(0));
    const auto count = static_cast<Index>(frames.shape.at(0));
    DictionaryLearner learner(
        GridSupport{{frames.shape.begin() + 1, frames.shape.end()}, 1},
        Matrix::Map(frames.values.data(), count, std::ssize(frames.values) / count),
        {.max_steps = 0});
    const program::Stopwatch clock;
    const Status status = learner.run();
    return command.finish(learner.losses().empty() ? status : Status::converged, clock.seconds(),
                          program::Json::object(), true);
  });
}
