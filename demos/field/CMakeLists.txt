ot_demo(ot-field
  SOURCES controls.cpp field.cpp main.cpp morph.cpp painter.cpp samples.cpp
  LIBRARIES ot::control ot::lagrangian TBB::tbb)
