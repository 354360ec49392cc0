ot_test(discrete
  SOURCES certify.cpp known_answers_test.cpp properties_test.cpp real_data_test.cpp
  LIBRARIES ot::discrete ot::io ot_lemon PkgConfig::Highway TBB::tbb)
