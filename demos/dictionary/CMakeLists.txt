ot_demo(ot-dictionary
  SOURCES corpus.cpp figures.cpp main.cpp state.cpp trainer.cpp
  LIBRARIES ot::dictionary TBB::tbb)
