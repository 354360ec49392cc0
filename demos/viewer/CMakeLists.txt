file(GLOB shaders LIST_DIRECTORIES OFF CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
ot_embed(resources.cpp ot::viewer::resource viewer/resources.hpp
  ${shaders} ${OT_FONT_REGULAR} ${OT_FONT_STRONG})

add_library(ot_viewer STATIC
  camera.cpp canvas.cpp exporter.cpp file_cache.cpp file_dialog.cpp folders.cpp gl.cpp interface.cpp
  lettering.cpp line_renderer.cpp mesh_renderer.cpp page.cpp panel.cpp picture_renderer.cpp
  playback.cpp polygon.cpp rehearsal.cpp run.cpp session.cpp solids.cpp theme.cpp time_bar.cpp
  widgets.cpp window.cpp worker.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/resources.cpp)
target_include_directories(ot_viewer SYSTEM PRIVATE ${OT_STB_INCLUDE_DIR})
target_link_libraries(ot_viewer
  PUBLIC ot_program ot_device_option ot::egl ot::geometry ot_glad ot_glm
  PRIVATE ot_imgui glfw TBB::tbb Threads::Threads)
ot_warnings(ot_viewer)
