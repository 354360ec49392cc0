ot_library(graphics
  lloyd.cpp plane.cpp stipple.cpp stipple_motion.cpp stipple_svg.cpp
  lut.cpp lut_fit.cpp palette.cpp palette_match.cpp palette_projection.cpp)
target_link_libraries(ot_graphics PUBLIC ot::core PRIVATE ot::discrete ot::entropic fmt::fmt TBB::tbb)
