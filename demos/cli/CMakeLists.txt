add_executable(ot
  barycenter.cpp clouds.cpp exact.cpp inputs.cpp main.cpp outputs.cpp pair_inputs.cpp radon.cpp
  semidiscrete.cpp sinkhorn.cpp)
target_link_libraries(ot PRIVATE
  ot_program ot_device_option ot::discrete ot::entropic ot::gaussian ot::semidiscrete ot::sliced
  $<TARGET_NAME_IF_EXISTS:ot_mesh_io>)
target_compile_definitions(ot PRIVATE
  OT_HAS_RADON=$<BOOL:${OT_WITH_FFTW}> OT_HAS_MESHES=$<BOOL:${OT_WITH_CGAL}>)
ot_warnings(ot)

if(OT_WITH_FFTW)
  target_sources(ot PRIVATE fluid.cpp)
  target_link_libraries(ot PRIVATE ot::fluid ot::radon)
endif()
