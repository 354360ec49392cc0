#include "gui/screen.hpp"
#include "ot/io/image.hpp"

using namespace ot;
using namespace ot::test;
namespace fs = std::filesystem;

namespace {

bool is_paper(std::span<const float, 4> pixel) {
  return std::min({pixel[0], pixel[1], pixel[2]}) > 0.95F;
}

}  // namespace

TEST_CASE("the gallery lists the demos, and draws their tiles at any scale") {
  CHECK(report({"ot-gallery"})["demos"][0] == "stipple");
  const Scratch scratch;
  report({"ot-gallery", "--screenshot", scratch / "a.png", "--window", "640x640", "--scale", "2"});
  CHECK(find_pixels(io::read_image(scratch / "a.png"), 0, 0, 640, 640, is_paper).count > 20'000);
  check_refused({"ot-gallery", "photo.jpg"}, {"no files"});
}

TEST_CASE("a click or Enter starts a demo that is beside the gallery, and a failure is shown") {
  const Scratch scratch;
  fs::copy(built({"ot-gallery"})[0], scratch.path());
  for (const char* name : {"ot-stipple", "ot-morph"}) {
    fs::permissions(scratch.write(name, "#!/bin/sh\ntouch \"$0.ran\"; echo No luck >&2; exit 1\n"),
                    fs::perms::owner_all);
  }
  Screen screen({scratch / "ot-gallery", "--window", "1280x800"});
  const auto warning = [](const Image& image) {
    return find_pixels(image, 0, 50, 700, 80, [](std::span<const float, 4> pixel) {
             return pixel[0] > pixel[1] + 0.2F;
           }).count > 100;
  };
  CHECK_FALSE(warning(screen.picture()));
  screen.drag(330, 200, 330, 200);
  CHECK(screen.shows(warning));
  CHECK(fs::exists(scratch / "ot-morph.ran"));
  CHECK_FALSE(fs::exists(scratch / "ot-stipple.ran"));
  screen.xdotool({"key", "Right", "Return"});
  CHECK(eventually([&] { return fs::exists(scratch / "ot-stipple.ran"); }));
  CHECK(screen.quit() == 0);
}
