ot_embed(asset.cpp ot::learned::asset learned/asset.hpp ${PROJECT_SOURCE_DIR}/assets/slim.safetensors)
ot_library(learned fused.cpp kernel.cpp maps.cpp model.cpp ${CMAKE_CURRENT_BINARY_DIR}/asset.cpp)
target_link_libraries(ot_learned
  PUBLIC ot::video
  PRIVATE ot::tensor_io fmt::fmt PkgConfig::Highway TBB::tbb)
