ot_library(gaussian gaussian.cpp information.cpp)
target_link_libraries(ot_gaussian PUBLIC ot::core PRIVATE fmt::fmt)
