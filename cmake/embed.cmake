# Writes OUTPUT, a C++ file that defines FUNCTION, which HEADER declares: it gives each of FILES by name.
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
#include \"${HEADER}\"
${arrays}
std::string_view ${FUNCTION}(std::string_view name) {
${lookups}  throw std::logic_error(\"no resource named \" + std::string(name));
}
")
