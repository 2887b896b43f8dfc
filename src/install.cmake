# What `cmake --install` and CPack take. The package files hold no absolute path of their own
# prefix, so an installed copy can be moved.
include(CMakePackageConfigHelpers)

set_target_properties(bosk_static PROPERTIES EXPORT_NAME static)
install(TARGETS bosk bosk_static EXPORT bosk)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/bosk TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/samples TYPE DOC
  PATTERN CMakeLists.txt EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)
if(TARGET bosk_tool)
  install(TARGETS bosk_tool)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/bosk)
install(EXPORT bosk NAMESPACE bosk:: FILE bosk-targets.cmake DESTINATION ${package_folder})
# Before 1.0 each minor version may break the last, as the soname says too.
write_basic_package_version_file(bosk-config-version.cmake COMPATIBILITY SameMinorVersion)
file(CONFIGURE OUTPUT bosk-config.cmake @ONLY CONTENT [[
# Only bosk::static needs these, so a host of bosk::bosk can do without them.
foreach(bosk_dependency Threads @parser_packages@)
  find_package(${bosk_dependency} QUIET)
endforeach()
include("${CMAKE_CURRENT_LIST_DIR}/bosk-targets.cmake")
]])
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/bosk-config.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/bosk-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(UNIX)
  list(APPEND parser_flags -lm -pthread)
endif()
list(JOIN parser_flags " " private_flags)
file(CONFIGURE OUTPUT bosk.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${libdir}/@to_headers@

Name: Bosk
Description: @PROJECT_DESCRIPTION@
Version: @PROJECT_VERSION@
Cflags: -I${includedir}
Libs: -L${libdir} -lbosk
Libs.private: @private_flags@
]])
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/bosk.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
