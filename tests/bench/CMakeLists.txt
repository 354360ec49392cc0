add_executable(bench-small-solves small_solves.cpp)
target_link_libraries(bench-small-solves PRIVATE ot_program ot::discrete)
ot_warnings(bench-small-solves)
