file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
set(embedded ${shaders} ${OT_FONT_REGULAR} ${OT_FONT_STRONG})
add_custom_command(
  OUTPUT resources.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=resources.cpp "-DFILES=${embedded}"
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${embedded} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)

add_library(ot_viewer STATIC
  camera.cpp canvas.cpp exporter.cpp file_cache.cpp file_dialog.cpp folders.cpp gl.cpp interface.cpp
  line_renderer.cpp mesh_renderer.cpp offscreen.cpp panel.cpp picture_renderer.cpp playback.cpp
  polygon.cpp run.cpp session.cpp solids.cpp theme.cpp widgets.cpp window.cpp worker.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/resources.cpp)
target_link_libraries(ot_viewer
  PUBLIC ot_program ot::geometry ot_glad ot_glm
  PRIVATE ot_imgui glfw PkgConfig::Egl TBB::tbb Threads::Threads)
ot_warnings(ot_viewer)
