ot_demo(example-demo SOURCES ${PROJECT_SOURCE_DIR}/examples/demo.cpp)

ot_test(viewer SOURCES viewer_test.cpp LIBRARIES ot_test_programs ot_viewer)
add_dependencies(test-viewer example-demo)

ot_test(stipple
  SOURCES screen.cpp stipple_headless_test.cpp stipple_window_test.cpp
  LIBRARIES ot_test_programs)
add_dependencies(test-stipple ot-stipple)
