ot_demo(ot-brdf
  SOURCES controls.cpp analytic.cpp environment.cpp files.cpp lobe.cpp main.cpp quadrature.cpp renderer.cpp
          study.cpp
  LIBRARIES ot::brdf ot::mesh_io TBB::tbb)
