ot_test(package SOURCES package_test.cpp LIBRARIES ot_test_programs)
target_compile_definitions(test-package PRIVATE
  OT_SOURCE="${PROJECT_SOURCE_DIR}" OT_BUILD="${PROJECT_BINARY_DIR}"
  OT_COMPILER="${CMAKE_CXX_COMPILER}" OT_FLAGS="${CMAKE_CXX_FLAGS}")
