ot_library(lagrangian grid_interpolation.cpp interpolation.cpp particles.cpp site_tree.cpp sites.cpp)
target_link_libraries(ot_lagrangian PUBLIC ot::core PRIVATE ot::discrete fmt::fmt TBB::tbb)
