# A wheel gets the package and the command. Otherwise: the library, the command and their documents.
include(GNUInstallDirs)
if(SKBUILD)
  install(TARGETS topotip_python LIBRARY DESTINATION topotip)
  install(TARGETS topotip_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
  if(TOPOTIP_BUNDLED_LICENCES) # of the libraries that scripts/build-wheel will copy in
    install(DIRECTORY ${TOPOTIP_BUNDLED_LICENCES}/ DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
  endif()
  return()
endif()

add_executable(describe packaging/describe.c cli/help.c)
target_link_libraries(describe PRIVATE topotip_app topotip_core)
add_custom_command(
  TARGET describe POST_BUILD
  COMMAND describe manual > topotip.1
  COMMAND describe completion > topotip.bash
  BYPRODUCTS topotip.1 topotip.bash)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(topotipConfigVersion.cmake COMPATIBILITY SameMinorVersion)
file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(packaging/topotip.pc.in topotip.pc @ONLY)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/topotip)
install(TARGETS topotip_cli)
install(TARGETS topotip EXPORT topotip INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT topotip NAMESPACE topotip:: FILE topotipConfig.cmake DESTINATION ${package_folder})
install(DIRECTORY include/topotip TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/topotipConfigVersion.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/topotip.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${PROJECT_BINARY_DIR}/topotip.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/topotip.bash RENAME topotip
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
