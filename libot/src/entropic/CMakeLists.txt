ot_library(entropic
  adjoint.cpp axis_pass.cpp barycenters.cpp cloud_ladder.cpp coordinates.cpp dense_kernels.cpp
  dense_ladder.cpp descent.cpp device.cpp field.cpp footprints.cpp grid_ladder.cpp kernel.cpp
  losses.cpp recorder.cpp relaxation.cpp scalings.cpp sinkhorn.cpp)
target_link_libraries(ot_entropic
  PUBLIC ot::core
  PRIVATE ot::discrete fmt::fmt PkgConfig::Highway TBB::tbb)
