ot_demo(ot-playground
  SOURCES distributions.cpp figures.cpp lab.cpp main.cpp
  LIBRARIES ot::comparison)
