ot_demo(ot-texture SOURCES loom.cpp main.cpp pictures.cpp polygon.cpp LIBRARIES ot::texture)
