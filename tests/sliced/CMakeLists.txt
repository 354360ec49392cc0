ot_test(sliced
  SOURCES gaussian_test.cpp sliced_test.cpp
  LIBRARIES ot::sliced ot::gaussian ot::discrete TBB::tbb)

if(OT_WITH_FFTW)
  ot_test(fluid SOURCES fluid_test.cpp LIBRARIES ot::fluid ot::discrete)
endif()
