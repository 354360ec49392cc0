ot_test(cli SOURCES clouds_test.cpp entropic_test.cpp exact_test.cpp parameters_test.cpp semidiscrete_test.cpp LIBRARIES ot_test_programs ot_device_option)
add_dependencies(test-cli ot)
target_compile_definitions(test-cli PRIVATE OT_HAS_FLUID=$<BOOL:${OT_WITH_FFTW}>)
