#pragma once

#include <glad/gl.h>

#include <stdexcept>

#include "ot/gpu/context.hpp"

namespace ot::viewer {

/// A context with no display that is ready to draw.
struct OffscreenContext : HeadlessContext {
  OffscreenContext() {
    if (gladLoadGL(find) == 0) throw std::runtime_error("cannot load OpenGL's functions");
  }
};

}  // namespace ot::viewer
