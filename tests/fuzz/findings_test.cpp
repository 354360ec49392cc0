#include <doctest/doctest.h>

#include "fuzz/readers.hpp"

TEST_CASE("each file that once broke a reader is refused with a message") {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(OT_FINDINGS)) {
    CAPTURE(entry.path());
    CHECK_FALSE(ot::test::is_read(entry.path()));
    ++count;
  }
  CHECK(count > 0);
}
