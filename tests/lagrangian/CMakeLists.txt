ot_test(lagrangian SOURCES interpolation_test.cpp LIBRARIES ot::lagrangian ot::control TBB::tbb)
