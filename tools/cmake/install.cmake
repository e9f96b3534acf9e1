# What `cmake --install` writes. No installed file names the prefix, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set_target_properties(imcl PROPERTIES EXPORT_NAME static)
set_target_properties(imcl_shared PROPERTIES EXPORT_NAME imcl)
install(TARGETS imcl imcl_shared EXPORT imcl INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/imcl TYPE INCLUDE)
if(IMCL_BUILD_TOOLS)
  install(TARGETS imcl_command cl-bench)
endif()

# GNUInstallDirs would name the folder after a parent project.
set(manual_folder "${CMAKE_INSTALL_DATAROOTDIR}/doc/imcl")
if(is_top_level)
  set(manual_folder "${CMAKE_INSTALL_DOCDIR}")
endif()
install(FILES CHANGELOG.md LICENSE README.md DESTINATION "${manual_folder}")
install(DIRECTORY docs DESTINATION "${manual_folder}")

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/imcl")
install(EXPORT imcl NAMESPACE imcl:: FILE imcl-targets.cmake DESTINATION "${package_folder}")
write_basic_package_version_file(imcl-config-version.cmake
  VERSION ${imcl_VERSION} COMPATIBILITY SameMajorVersion)
install(FILES tools/cmake/imcl-config.cmake "${PROJECT_BINARY_DIR}/imcl-config-version.cmake"
  DESTINATION "${package_folder}")

file(RELATIVE_PATH from_libraries_to_headers
  "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
if(APPLE)
  set(opencl_flags "-framework OpenCL")
else()
  set(opencl_flags -lOpenCL)
endif()
configure_file(tools/cmake/imcl.pc.in imcl.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/imcl.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
