ot_demo(ot-deflicker SOURCES filter.cpp job.cpp main.cpp LIBRARIES ot_clips)
