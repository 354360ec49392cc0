ot_test(cli SOURCES entropic_test.cpp exact_test.cpp parameters_test.cpp semidiscrete_test.cpp LIBRARIES ot_test_programs)
add_dependencies(test-cli ot)
