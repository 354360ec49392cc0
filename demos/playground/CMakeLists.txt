ot_demo(ot-playground
  SOURCES controls.cpp distributions.cpp figures.cpp lab.cpp main.cpp
  LIBRARIES ot::comparison)
