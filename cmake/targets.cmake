# How the project declares its libraries, programs and tests.

function(ot_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
    $<$<BOOL:${OT_WERROR}>:-Werror>)
endfunction()

# Makes ot_<area> known as ot::<area>, here and once it is installed.
function(ot_export area)
  add_library(ot::${area} ALIAS ot_${area})
  set_target_properties(ot_${area} PROPERTIES EXPORT_NAME ${area})
  set_property(GLOBAL APPEND PROPERTY ot_libraries ot_${area})
endfunction()

# One area of the library: the target ot_<area>, which users link as ot::<area>.
function(ot_library area)
  add_library(ot_${area} STATIC ${ARGN})
  ot_export(${area})
  set_target_properties(ot_${area} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_features(ot_${area} PUBLIC cxx_std_20)
  target_include_directories(ot_${area}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/libot/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/libot/src)
  ot_warnings(ot_${area})
endfunction()

# Generates the source file `output`, in which `function` returns the other arguments' contents.
function(ot_embed output function header)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFUNCTION=${function} -DHEADER=${header}
            "-DFILES=${ARGN}" -P ${script}
    DEPENDS ${ARGN} ${script}
    VERBATIM)
endfunction()

# A doctest program test-<name>, which CTest runs as <name>.
function(ot_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;ARGUMENTS")
  add_executable(test-${name} ${arg_SOURCES})
  target_link_libraries(test-${name} PRIVATE ot_test_support ${arg_LIBRARIES})
  ot_warnings(test-${name})
  add_test(NAME ${name} COMMAND test-${name} ${arg_ARGUMENTS})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()

# A program on the viewer.
function(ot_demo target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE ot_viewer ${arg_LIBRARIES})
  ot_warnings(${target})
endfunction()
