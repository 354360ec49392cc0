add_library(ot_fuzz_readers STATIC fuzzer.cpp readers.cpp)
target_include_directories(ot_fuzz_readers PUBLIC ..)
target_link_libraries(ot_fuzz_readers
  PRIVATE ot_dictionary_state ot_stroke_file ot::brdf ot::mesh_io ot::tensor_io)
ot_warnings(ot_fuzz_readers)

ot_test(findings SOURCES findings_test.cpp LIBRARIES ot_fuzz_readers)
target_compile_definitions(test-findings PRIVATE OT_FINDINGS="${CMAKE_CURRENT_SOURCE_DIR}/findings")

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_FLAGS MATCHES sanitize=address)
  foreach(reader io mesh_io tensor_io stroke_file dictionary_state)
    target_compile_options(ot_${reader} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  add_executable(fuzz-readers fuzzer.cpp)
  target_link_libraries(fuzz-readers PRIVATE ot_fuzz_readers ot::io -fsanitize=fuzzer)
endif()
