add_executable(ot barycenter.cpp exact.cpp main.cpp outputs.cpp pair_inputs.cpp sinkhorn.cpp)
target_link_libraries(ot PRIVATE ot_program ot::discrete ot::entropic)
ot_warnings(ot)
