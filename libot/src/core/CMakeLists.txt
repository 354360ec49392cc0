ot_library(core clip.cpp cost.cpp measure.cpp progress.cpp status.cpp)
target_link_libraries(ot_core PUBLIC Eigen3::Eigen PRIVATE fmt::fmt)
