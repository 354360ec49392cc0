ot_demo(ot-morph
  SOURCES controls.cpp builder.cpp main.cpp looks.cpp renderer.cpp samples.cpp
  LIBRARIES ot::morph ot::mesh_io TBB::tbb)
