ot_demo(ot-palette
  SOURCES files.cpp grader.cpp main.cpp renderer.cpp samples.cpp
  LIBRARIES ot::palette TBB::tbb)
