ot_test(video
  SOURCES deflicker_test.cpp files_test.cpp grade_test.cpp intrinsic_test.cpp parts_test.cpp
  LIBRARIES ot::video ot::clip_io ot::gaussian PkgConfig::Highway TBB::tbb)
# The colour field is checked directly.
target_include_directories(test-video PRIVATE ${PROJECT_SOURCE_DIR}/libot/src)
