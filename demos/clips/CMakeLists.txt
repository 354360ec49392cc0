# What the video demos share.
add_library(ot_clips STATIC files.cpp reel.cpp samples.cpp wipe.cpp)
target_link_libraries(ot_clips PUBLIC ot_viewer ot::clip_io ot::video)
ot_warnings(ot_clips)
