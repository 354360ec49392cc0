#pragma once

#include <string_view>

namespace ot::learned {

/// A file of assets/, which the build embeds.
std::string_view asset(std::string_view name);

}  // namespace ot::learned
