ot_test(learned SOURCES model_test.cpp LIBRARIES ot::learned ot::clip_io ot::tensor_io TBB::tbb)

if(TARGET ot-consistency)
  ot_test(training
    SOURCES training_test.cpp
    LIBRARIES ot_test_programs ot::training ot::clip_io ot::tensor_io PkgConfig::Highway)
  add_dependencies(test-training ot-consistency)
endif()
