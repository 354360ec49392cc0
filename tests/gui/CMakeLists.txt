ot_demo(example-demo SOURCES ${PROJECT_SOURCE_DIR}/examples/demo.cpp)

ot_test(viewer SOURCES viewer_test.cpp LIBRARIES ot_test_programs ot_viewer)
add_dependencies(test-viewer example-demo)

add_library(ot_test_screen STATIC screen.cpp)
target_link_libraries(ot_test_screen PUBLIC ot_test_programs ot_test_support)
ot_warnings(ot_test_screen)

ot_test(stipple
  SOURCES stipple_headless_test.cpp stipple_window_test.cpp
  LIBRARIES ot_test_screen)
add_dependencies(test-stipple ot-stipple)

ot_test(gallery SOURCES gallery_test.cpp LIBRARIES ot_test_screen)
add_dependencies(test-gallery ot-gallery ot-stipple)

ot_test(palette SOURCES palette_test.cpp LIBRARIES ot_test_screen)
add_dependencies(test-palette ot-palette)

ot_test(field SOURCES field_test.cpp LIBRARIES ot_test_screen)
add_dependencies(test-field ot-field)

ot_test(dictionary SOURCES dictionary_test.cpp LIBRARIES ot_test_screen)
add_dependencies(test-dictionary ot-dictionary)

if(TARGET ot-shape)
  ot_test(shape SOURCES shape_test.cpp LIBRARIES ot_test_screen ot::mesh_io)
  add_dependencies(test-shape ot-shape)

  ot_test(brdf SOURCES brdf_test.cpp LIBRARIES ot_test_screen ot::brdf ot::mesh_io)
  add_dependencies(test-brdf ot-brdf)

  ot_test(morph SOURCES morph_test.cpp LIBRARIES ot_test_screen ot::morph ot::mesh_io)
  add_dependencies(test-morph ot-morph)
endif()

if(TARGET ot-texture)
  ot_test(texture SOURCES texture_test.cpp LIBRARIES ot_test_screen)
  add_dependencies(test-texture ot-texture ot)

  ot_test(playground SOURCES playground_test.cpp LIBRARIES ot_test_screen ot::comparison)
  add_dependencies(test-playground ot-playground)
endif()

if(OT_WITH_VIDEO)
  ot_test(video-demos SOURCES intrinsic_test.cpp video_test.cpp
    LIBRARIES ot_test_screen ot::clip_io ot::learned ot::tensor_io)
  add_dependencies(test-video-demos ot-deflicker ot-grade ot-intrinsic)
endif()

# Under AddressSanitizer, the globals of an unloaded OpenGL driver look like leaks.
get_property(tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
