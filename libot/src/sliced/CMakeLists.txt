ot_library(sliced binned.cpp line.cpp partial.cpp sliced.cpp slices.cpp)
target_link_libraries(ot_sliced
  PUBLIC ot::core
  PRIVATE ot::discrete fmt::fmt PkgConfig::HighwaySort PkgConfig::Highway TBB::tbb)
