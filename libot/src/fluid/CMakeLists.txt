ot_library(fluid fluid.cpp level.cpp poisson.cpp)
target_link_libraries(ot_fluid PUBLIC ot::core PRIVATE ot::radon fmt::fmt TBB::tbb)
