ot_demo(ot-texture SOURCES loom.cpp main.cpp pictures.cpp LIBRARIES ot::texture)
