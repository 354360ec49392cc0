#pragma once

// Deflickering around the user's own program, which processes one picture.

#include <string>

#include "ot/video/deflicker.hpp"

namespace ot::demo {

struct Filter {
  std::vector<std::string> words;  ///< The program and its arguments, with {in} and {out}. Or none.
  int passes = 1;                  ///< Each filters the last one's result.
  int every = 1;  ///< Cameras other than the anchor have one frame in so many filtered.
  int depth = 8;  ///< Of the pictures that it is given.

  /// Throws InputError if it cannot work.
  void check() const;
};

/// As `deflicker`, with each camera's processed clip made from its original. The filter's pictures
/// wait in the temporary folder. The report compares with the last pass's pictures.
DeflickerReport filter_and_deflicker(const std::vector<Clip>& originals, const Filter& filter,
                                     const std::function<void(const Deflickered&)>& take,
                                     DeflickerOptions options);

}  // namespace ot::demo
