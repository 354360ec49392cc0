#pragma once

#include <string_view>

namespace ot::gpu {

/// A file of shaders/compute, which the build embedded.
std::string_view shader_source(std::string_view name);

}  // namespace ot::gpu
