ot_library(egl context.cpp)
target_link_libraries(ot_egl PRIVATE PkgConfig::Egl)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/compute/*)
ot_embed(shaders.cpp ot::gpu::shader_source gpu/shader_source.hpp ${shaders})
ot_library(gpu
  batch.cpp device.cpp driver.cpp gl_card.cpp memory.cpp queue.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/shaders.cpp)
target_link_libraries(ot_gpu PUBLIC ot::entropic PRIVATE ot::egl fmt::fmt TBB::tbb Threads::Threads)
