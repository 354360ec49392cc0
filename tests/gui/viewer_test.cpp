#include <glm/gtc/matrix_transform.hpp>
#include <latch>

#include "ot/io/image.hpp"
#include "support/programs.hpp"
#include "viewer/camera.hpp"
#include "viewer/playback.hpp"

using namespace ot;
using namespace ot::viewer;
using doctest::Approx;

namespace {

Outcome wait_for(Worker& worker) {
  while (true) {
    if (const auto outcome = worker.poll().outcome) return *outcome;
    std::this_thread::yield();
  }
}

glm::vec2 on_screen(const Frame& frame, glm::vec3 point) {
  const glm::vec3 pixel =
      glm::project(point, frame.view, frame.projection, glm::ivec4(0, 0, frame.pixels));
  return {pixel.x, static_cast<float>(frame.pixels.y) - pixel.y};
}

}  // namespace

TEST_CASE("the newest job wins, and older ones are cancelled and never seen") {
  Worker worker([] {});
  std::vector<int> shown;
  std::latch started(1);
  worker.start([&](JobContext& context) {
    started.count_down();
    while (!context.progress.cancelled()) std::this_thread::yield();
    context.publish([&] { shown.push_back(0); });
    return Status::cancelled;
  });
  started.wait();
  CHECK(worker.activity());
  for (const int number : {1, 2, 3}) {
    worker.start([&, number](JobContext& context) {
      context.publish([&, number] { shown.push_back(number); });
      return Status::converged;
    });
  }
  CHECK(wait_for(worker).status == Status::converged);
  CHECK(shown == std::vector{3});
  CHECK(!worker.activity());

  worker.start([](JobContext&) -> Status { throw InputError("bad"); });
  CHECK_THROWS_AS(std::rethrow_exception(wait_for(worker).error), InputError);
}

TEST_CASE("playback rests on each input, eases between them and resumes where it was") {
  const Playback playback{.duration = 2, .hold = 1};
  double time = 0;
  const Timeline loop{&time, 3, true};
  CHECK(playback.period(loop) == 9);
  CHECK(playback.time_at(loop, 3.9) == 1);
  CHECK(playback.time_at(loop, 2) == Approx(0.5));
  CHECK(playback.time_at(loop, 1.2) < 0.03);
  CHECK(playback.time_at({&time, 1, false}, 5.8) < 0.03);
  for (const double start : {0.0, 0.3, 1.0, 2.9}) {
    time = start;
    CHECK(playback.time_at(loop, playback.seconds_at(loop)) == Approx(start));
  }
}

TEST_CASE("panning follows the cursor, and zooming keeps what is under it") {
  const glm::vec2 pixels(800, 500);
  for (const bool solid : {false, true}) {
    const View view{.solid = solid, .size = {4, 2, 1}, .centre = {7, 1, 0}};
    Camera camera;
    camera.orbit({40, 25}, pixels);
    camera.pan({30, -20}, view, pixels);
    const glm::vec2 cursor = on_screen(camera.frame(view, pixels), view.centre);
    CHECK(glm::distance(cursor, {430, 230}) < 0.01);
    camera.zoom(3, cursor, view, pixels);
    CHECK(glm::distance(on_screen(camera.frame(view, pixels), view.centre), cursor) < 0.01);
  }
}

TEST_CASE("a minimal demo draws a lit mesh over its shadow") {
  const test::Scratch scratch;
  test::report({"example-demo", "-o", scratch / "ring.png", "--screenshot", scratch / "window.png",
                "--window", "500x400"});
  CHECK(io::read_image(scratch / "window.png").width == 500);
  const Image ring = io::read_image(scratch / "ring.png");
  int orange = 0;
  int shadow = 0;
  for (int y = 0; y < ring.height; ++y) {
    for (int x = 0; x < ring.width; ++x) {
      const auto pixel = ring.at(x, y);
      if (pixel[0] > pixel[2] + 0.2) ++orange;
      if (pixel[0] == pixel[2] && pixel[0] < 0.8 && y > ring.height * 2 / 3) ++shadow;
    }
  }
  CHECK(orange > 100'000);
  CHECK(shadow > 5000);
}
