ot_demo(ot-field
  SOURCES field.cpp main.cpp morph.cpp painter.cpp samples.cpp
  LIBRARIES ot::control ot::lagrangian TBB::tbb)
