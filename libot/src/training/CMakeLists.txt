include(${PROJECT_SOURCE_DIR}/third_party/torch.cmake)

ot_library(training features.cpp filters.cpp network.cpp pairs.cpp snippets.cpp trainer.cpp)
target_link_libraries(ot_training
  PUBLIC ot::learned
  PRIVATE ot::stipple ot::palette ot_opencv ot_torch fmt::fmt TBB::tbb)
# These only call LibTorch, whose headers are slow to optimise.
set_source_files_properties(features.cpp network.cpp trainer.cpp PROPERTIES COMPILE_OPTIONS -O1)
