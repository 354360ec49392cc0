#pragma once

#include <string_view>

namespace ot::viewer {

/// A file that the build embedded, by its name without folders: a shader or a font.
std::string_view resource(std::string_view name);

}  // namespace ot::viewer
