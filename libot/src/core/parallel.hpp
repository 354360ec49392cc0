#pragma once

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

namespace ot {

/// Calls body(i) for i in [0, count). Work of at most `grain` items stays on the calling thread and
/// never touches the scheduler, which keeps small problems cheap.
template <class Body>
void parallel_for(int count, int grain, const Body& body) {
  const auto run = [&](const tbb::blocked_range<int>& range) {
    for (int i = range.begin(); i < range.end(); ++i) body(i);
  };
  const tbb::blocked_range<int> all(0, count, grain);
  if (count <= grain) {
    run(all);
  } else {
    tbb::parallel_for(all, run);
  }
}

}  // namespace ot
