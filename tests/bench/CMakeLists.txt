add_executable(bench-small-solves small_solves.cpp)
target_link_libraries(bench-small-solves PRIVATE ot_program ot::discrete)
ot_warnings(bench-small-solves)

if(TARGET ot_shape_demo)
  add_executable(bench-shape-preview shape_preview.cpp)
  target_link_libraries(bench-shape-preview PRIVATE ot_shape_demo)
  ot_warnings(bench-shape-preview)
endif()

add_executable(bench-materials materials.cpp)
target_include_directories(bench-materials PRIVATE ..)
target_link_libraries(bench-materials PRIVATE ot_program ot::brdf)
ot_warnings(bench-materials)
