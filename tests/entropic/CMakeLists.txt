# The same tests run on both back ends. The kernels are checked directly.
add_library(ot_entropic_tests OBJECT
  barycenter_test.cpp dictionary_test.cpp kernel_test.cpp sinkhorn_test.cpp)
target_link_libraries(ot_entropic_tests PUBLIC
  ot_test_support ot::entropic ot::dictionary ot::discrete PkgConfig::Highway TBB::tbb)
target_include_directories(ot_entropic_tests PUBLIC ${PROJECT_SOURCE_DIR}/libot/src)
ot_warnings(ot_entropic_tests)

ot_test(entropic SOURCES cpu.cpp LIBRARIES ot_entropic_tests)
if(OT_WITH_GPU)
  # The long searches take a software renderer a quarter of an hour; gpu_test.cpp has short ones.
  ot_test(gpu SOURCES gpu_test.cpp LIBRARIES ot_entropic_tests ot::gpu
    ARGUMENTS --test-suite-exclude=long)
endif()
