ot_test(graphics SOURCES stipple_test.cpp LIBRARIES ot::graphics ot::io TBB::tbb)
