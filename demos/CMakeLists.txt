include(${PROJECT_SOURCE_DIR}/third_party/programs.cmake)
add_subdirectory(program)
add_subdirectory(cli)

if(OT_BUILD_DEMOS)
  include(${PROJECT_SOURCE_DIR}/third_party/viewer.cmake)
  add_subdirectory(viewer)
  add_subdirectory(stipple)
endif()
