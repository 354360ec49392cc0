# What cmake --install and CPack put where. The components are programs, dev and training.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The library. Training is left out, so that find_package(libot) needs no LibTorch.
get_property(libraries GLOBAL PROPERTY ot_libraries)
list(REMOVE_ITEM libraries ot_training)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/libot)
install(TARGETS ${libraries} EXPORT libotTargets COMPONENT dev
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT libotTargets NAMESPACE ot:: DESTINATION ${config_dir} COMPONENT dev)
install(DIRECTORY libot/include/ot TYPE INCLUDE COMPONENT dev PATTERN training EXCLUDE)
configure_file(cmake/libotConfig.cmake.in package/libotConfig.cmake @ONLY)
write_basic_package_version_file(package/libotConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(
  FILES third_party/library.cmake ${PROJECT_BINARY_DIR}/package/libotConfig.cmake
        ${PROJECT_BINARY_DIR}/package/libotConfigVersion.cmake
  DESTINATION ${config_dir} COMPONENT dev)

# Shaders, fonts and the model are inside the programs, which find their samples from bin.
function(install_demo name title summary command)
  if(TARGET ot-${name})
    install(TARGETS ot-${name} DESTINATION bin COMPONENT programs)
    configure_file(cmake/demo.desktop.in package/ot-${name}.desktop @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/package/ot-${name}.desktop
      DESTINATION share/applications COMPONENT programs)
  endif()
endfunction()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS assets/demos.txt)
file(STRINGS assets/demos.txt demos REGEX "^[a-z]+\\|" ENCODING UTF-8)
foreach(line IN LISTS demos)
  string(REGEX MATCH "^([^|]*)\\|([^|]*)\\|([^|]*)" columns ${line})
  install_demo(${CMAKE_MATCH_1} ${CMAKE_MATCH_2} ${CMAKE_MATCH_3} "ot-${CMAKE_MATCH_1} %F")
endforeach()
install_demo(gallery Gallery ${PROJECT_DESCRIPTION} ot-gallery)
if(OT_BUILD_DEMOS)
  install(FILES assets/libot.svg DESTINATION share/icons/hicolor/scalable/apps COMPONENT programs)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/libot DESTINATION share OPTIONAL COMPONENT programs
    PATTERN *.missing EXCLUDE)
endif()
if(TARGET ot)
  install(TARGETS ot DESTINATION bin COMPONENT programs)
endif()
install(FILES README.md LICENSE TYPE DOC COMPONENT programs)
install(DIRECTORY docs TYPE DOC COMPONENT programs)
install(DIRECTORY assets/gallery DESTINATION ${CMAKE_INSTALL_DOCDIR}/assets COMPONENT programs)
if(TARGET ot-consistency)
  install(TARGETS ot-consistency DESTINATION bin COMPONENT training)
endif()

# The packages of a group of third_party/packages.txt, as a Debian list.
function(packages_of group result)
  file(STRINGS third_party/packages.txt lines REGEX "^${group}: ")
  string(REGEX REPLACE "${group}: " "" lines "${lines}")
  string(REGEX REPLACE "[; ]" ", " lines "${lines}")
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The libot project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_NAME libot)
packages_of(running CPACK_DEBIAN_PROGRAMS_PACKAGE_DEPENDS)
packages_of(library CPACK_DEBIAN_DEV_PACKAGE_DEPENDS)
include(CPack)
