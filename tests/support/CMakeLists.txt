add_library(ot_test_support STATIC main.cpp files.cpp)
target_include_directories(ot_test_support PUBLIC ..)
target_link_libraries(ot_test_support PUBLIC doctest::doctest)
ot_warnings(ot_test_support)

add_library(ot_test_programs INTERFACE)
target_compile_definitions(ot_test_programs INTERFACE OT_PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(ot_test_programs INTERFACE ot_program)
