# Installing, and the .deb.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

chicane_add_library(chicane_shared SHARED)
set_target_properties(chicane_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                                WINDOWS_EXPORT_ALL_SYMBOLS ON)
install(TARGETS chicane chicane_shared EXPORT chicane INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/chicane TYPE INCLUDE)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/chicane)
install(EXPORT chicane NAMESPACE chicane:: FILE chicane-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(chicane-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/chicane-config-version.cmake DESTINATION ${package_folder})

# Paths are relative to the file, so that they hold under any --prefix.
set(pc_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_include ${pc_folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/chicane.pc.in chicane.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/chicane.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(CHICANE_PROGRAM)
  install(TARGETS chicane_program)
  # It is there once `make viewer` has built it.
  install(DIRECTORY viewer/dist/ DESTINATION ${CMAKE_INSTALL_DATADIR}/chicane/viewer OPTIONAL)
  if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT chicane.1 COMMAND chicane_program --manual > chicane.1 DEPENDS chicane_program)
    add_custom_target(chicane_manual ALL DEPENDS chicane.1)
    install(FILES ${PROJECT_BINARY_DIR}/chicane.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Chicane authors")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The chicane program, the static and shared libraries, and their headers.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  include(CPack)
endif()
