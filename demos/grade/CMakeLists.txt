ot_demo(ot-grade SOURCES job.cpp main.cpp LIBRARIES ot_clips)
