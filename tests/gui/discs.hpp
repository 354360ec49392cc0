#pragma once

#include "ot/io/image.hpp"
#include "support/files.hpp"
#include "support/pictures.hpp"

namespace ot::test {

/// Files of a disc on the left and of one on the right.
struct Discs {
  Scratch scratch;
  std::string left = scratch / "left.png";
  std::string right = scratch / "it's right.png";

  Discs() {
    io::write_image(left, disc_picture(0.25, 0.5));
    io::write_image(right, disc_picture(0.75, 0.5));
  }
};

}  // namespace ot::test
