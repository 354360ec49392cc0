#pragma once

// Entropic solves on grids, on a graphics card, through OpenGL 4.3 compute shaders. They need no
// display, and leave the calling thread's own OpenGL context alone. Link ot::gpu.
//
// The environment variable OT_GPU_MEMORY, in megabytes, lowers the memory that solves may take.

#include <string>

#include "ot/entropic/device.hpp"

namespace ot {

/// Takes real hardware for solves that it has room for and is measured to be faster at, and the CPU
/// for all others. It never takes a software renderer.
Device gpu_where_faster();

/// Takes the first OpenGL device, which is a software renderer if there is no other. A solve that
/// cannot run there throws std::runtime_error with the cause.
Device gpu_always();

/// What its driver calls the card that solves have used. Empty before the first.
std::string gpu_name();

}  // namespace ot
