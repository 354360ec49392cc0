add_library(ot_program STATIC arguments.cpp command.cpp folders.cpp parameters.cpp subcommands.cpp)
target_include_directories(ot_program PUBLIC ..)
target_link_libraries(ot_program
  PUBLIC ot::core ot::io fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE CLI11::CLI11 TBB::tbb)
set_source_files_properties(command.cpp PROPERTIES COMPILE_DEFINITIONS OT_VERSION="${PROJECT_VERSION}")
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O1)
ot_warnings(ot_program)

add_library(ot_device_option STATIC device.cpp)
target_link_libraries(ot_device_option PUBLIC ot_program ot::entropic PRIVATE $<TARGET_NAME_IF_EXISTS:ot_gpu>)
target_compile_definitions(ot_device_option PUBLIC OT_HAS_GPU=$<BOOL:${OT_WITH_GPU}>)
ot_warnings(ot_device_option)
