ot_test(semidiscrete
  SOURCES diagram_test.cpp transport_test.cpp
  LIBRARIES ot::semidiscrete ot::discrete PkgConfig::Highway TBB::tbb)

if(OT_WITH_CGAL)
  target_sources(test-semidiscrete PRIVATE regular_test.cpp)
  target_link_libraries(test-semidiscrete PRIVATE ot::regular)
endif()
