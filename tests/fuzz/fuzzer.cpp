// The entry for libFuzzer. OT_FUZZ_TYPE is one of the extensions in readers.cpp.

#include <fstream>

#include "fuzz/readers.hpp"
#include "ot/io/output.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t count) {
  const char* type = std::getenv("OT_FUZZ_TYPE");
  static const ot::io::ScratchFile file(type != nullptr ? type : ".csv");
  std::ofstream(file.path(), std::ios::binary).write(bytes, static_cast<std::streamsize>(count));
  ot::test::is_read(file.path());
  return 0;
}
