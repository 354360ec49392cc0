# A library, so that the fuzzer reaches it.
add_library(ot_dictionary_state STATIC state.cpp)
target_link_libraries(ot_dictionary_state PUBLIC ot_program ot_glm ot::dictionary)
ot_warnings(ot_dictionary_state)

ot_demo(ot-dictionary
  SOURCES controls.cpp corpus.cpp figures.cpp main.cpp trainer.cpp
  LIBRARIES ot_dictionary_state TBB::tbb)
