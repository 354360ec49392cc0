ot_library(radon barycenter.cpp fft.cpp transform.cpp)
target_link_libraries(ot_radon
  PUBLIC ot::core
  PRIVATE ot::discrete fmt::fmt PkgConfig::Fftw TBB::tbb)
