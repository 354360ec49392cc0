ot_test(core SOURCES core_test.cpp LIBRARIES ot::core)
