ot_library(video
  cuts.cpp edge_aware.cpp flow.cpp patchmatch.cpp poisson.cpp resample.cpp scene.cpp warp.cpp
  colour_field.cpp deflicker.cpp field_fit.cpp flicker.cpp guide.cpp regulariser.cpp tally.cpp trial.cpp
  grade.cpp measure_tones.cpp tones.cpp
  intrinsic/layers.cpp intrinsic/logs.cpp intrinsic/marks.cpp intrinsic/nonlocal.cpp
  intrinsic/solver.cpp intrinsic/strokes.cpp)
target_link_libraries(ot_video
  PUBLIC ot::core ot::palette
  PRIVATE ot::gaussian ot_opencv fmt::fmt PkgConfig::Highway TBB::tbb)
