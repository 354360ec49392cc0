ot_demo(ot-stipple SOURCES loop.cpp main.cpp renderer.cpp samples.cpp LIBRARIES ot::stipple TBB::tbb)
