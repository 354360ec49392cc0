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

if(TARGET ot_radon)
  add_executable(bench-radon radon.cpp)
  target_link_libraries(bench-radon PRIVATE ot_program ot::radon)
  ot_warnings(bench-radon)
endif()

add_executable(bench-diagram diagram.cpp)
target_link_libraries(bench-diagram PRIVATE ot_program ot::semidiscrete)
ot_warnings(bench-diagram)

add_executable(bench-colours colours.cpp ${PROJECT_SOURCE_DIR}/demos/cli/inputs.cpp)
target_link_libraries(bench-colours PRIVATE ot_program ot::sliced)
ot_warnings(bench-colours)

add_executable(bench-gradient gradient.cpp)
target_link_libraries(bench-gradient PRIVATE ot_program ot::dictionary)
ot_warnings(bench-gradient)

if(OT_WITH_GPU)
  add_executable(bench-gpu gpu.cpp)
  target_link_libraries(bench-gpu PRIVATE ot_program ot::gpu)
  ot_warnings(bench-gpu)
endif()

if(OT_WITH_VIDEO)
  add_executable(bench-flicker flicker.cpp)
  target_link_libraries(bench-flicker PRIVATE ot_program ot::clip_io ot::video)
  ot_warnings(bench-flicker)
endif()
