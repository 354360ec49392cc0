add_library(ot_shape_demo STATIC completer.cpp files.cpp samples.cpp scene.cpp)
target_link_libraries(ot_shape_demo PUBLIC ot_viewer ot::shape PRIVATE ot::mesh_io TBB::tbb)
ot_warnings(ot_shape_demo)

ot_demo(ot-shape SOURCES controls.cpp main.cpp renderer.cpp LIBRARIES ot_shape_demo)
