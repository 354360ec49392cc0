ot_test(graphics SOURCES palette_test.cpp shape_test.cpp stipple_test.cpp LIBRARIES ot::graphics ot::io TBB::tbb)
