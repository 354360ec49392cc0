#pragma once

#include <stdexcept>

namespace ot {

/// Thrown for input that cannot be used. The message is one line that names the cause and the
/// place (file, line, row or index), fit to show to the user.
class InputError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

}  // namespace ot
