#include "entropic/back_end.hpp"

ot::Device ot::test::device() {
  return {};
}
