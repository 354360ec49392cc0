# LibTorch is slow to load, and on the processor the fused network is faster.
get_property(has_cuda GLOBAL PROPERTY ot_has_cuda)
set(cuda $<BOOL:${has_cuda}>)
ot_demo(ot-deflicker
  SOURCES filter.cpp job.cpp main.cpp networks.cpp
  LIBRARIES ot_clips ot::learned ot::tensor_io $<${cuda}:ot::training>)
target_compile_definitions(ot-deflicker PRIVATE OT_HAS_CUDA=${cuda})
