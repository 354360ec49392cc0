add_executable(ot exact.cpp main.cpp pair_inputs.cpp)
target_link_libraries(ot PRIVATE ot_program ot::discrete)
ot_warnings(ot)
