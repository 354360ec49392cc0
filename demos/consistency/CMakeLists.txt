add_executable(ot-consistency main.cpp)
target_link_libraries(ot-consistency PRIVATE ot_program ot::clip_io ot::tensor_io ot::training TBB::tbb)
ot_warnings(ot-consistency)
