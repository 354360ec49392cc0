ot_test(radon SOURCES radon_test.cpp texture_test.cpp LIBRARIES ot::texture ot::discrete ot::io)
