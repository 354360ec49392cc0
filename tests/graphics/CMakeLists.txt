ot_test(graphics SOURCES material_files_test.cpp material_test.cpp morph_test.cpp palette_test.cpp shape_test.cpp stipple_test.cpp LIBRARIES ot::graphics ot::io TBB::tbb)
