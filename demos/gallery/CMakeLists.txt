file(GLOB tiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/gallery/*.jpg)
ot_embed(assets.cpp ot::demo::asset gallery/catalogue.hpp ${PROJECT_SOURCE_DIR}/assets/demos.txt ${tiles})
ot_demo(ot-gallery SOURCES catalogue.cpp main.cpp ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp LIBRARIES ot_imgui)
