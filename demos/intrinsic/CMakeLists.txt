# A library, so that the fuzzer reaches it.
add_library(ot_stroke_file STATIC stroke_file.cpp)
target_link_libraries(ot_stroke_file PUBLIC ot_program)
ot_warnings(ot_stroke_file)

ot_demo(ot-intrinsic SOURCES controls.cpp job.cpp main.cpp preview.cpp LIBRARIES ot_clips ot_stroke_file)
