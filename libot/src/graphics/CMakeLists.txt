ot_library(graphics lloyd.cpp plane.cpp stipple.cpp stipple_motion.cpp stipple_svg.cpp)
target_link_libraries(ot_graphics PUBLIC ot::core PRIVATE ot::discrete fmt::fmt TBB::tbb)
