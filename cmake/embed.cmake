# Writes OUTPUT, a C++ file that defines ot::viewer::resource for each of FILES.
set(arrays "")
set(lookups "")
foreach(file IN LISTS FILES)
  get_filename_component(name ${file} NAME)
  string(MAKE_C_IDENTIFIER ${name} symbol)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char ${symbol}[] = {${bytes}};\n")
  string(APPEND lookups
    "  if (name == \"${name}\") return {reinterpret_cast<const char*>(${symbol}), sizeof ${symbol}};\n")
endforeach()
file(WRITE ${OUTPUT} "#include <stdexcept>
#include <string>
#include \"viewer/resources.hpp\"
${arrays}
std::string_view ot::viewer::resource(std::string_view name) {
${lookups}  throw std::logic_error(\"no resource named \" + std::string(name));
}
")
