ot_library(dictionary learner.cpp linear.cpp objective.cpp)
target_link_libraries(ot_dictionary PUBLIC ot::entropic PRIVATE fmt::fmt TBB::tbb)
