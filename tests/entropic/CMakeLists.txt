ot_test(entropic
  SOURCES barycenter_test.cpp dictionary_test.cpp kernel_test.cpp sinkhorn_test.cpp
  LIBRARIES ot::entropic ot::dictionary ot::discrete PkgConfig::Highway TBB::tbb)
# The kernels are checked directly.
target_include_directories(test-entropic PRIVATE ${PROJECT_SOURCE_DIR}/libot/src)
