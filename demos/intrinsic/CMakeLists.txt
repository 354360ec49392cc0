ot_demo(ot-intrinsic SOURCES job.cpp main.cpp preview.cpp stroke_file.cpp LIBRARIES ot_clips)
