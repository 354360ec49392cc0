#pragma once

#include <doctest/doctest.h>

#include "ot/core/error.hpp"

/// Checks that the expression throws InputError with `text` in its message.
#define CHECK_INPUT_ERROR(expression, text) \
  CHECK_THROWS_WITH_AS(static_cast<void>(expression), doctest::Contains(text), ot::InputError)
