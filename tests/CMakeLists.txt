find_package(PkgConfig REQUIRED)
pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
find_package(Threads REQUIRED)

# Each file FOLDER/NAME_test.c defines FOLDER_NAME_suite(), and ctest runs it as FOLDER/NAME.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c)
file(GLOB support CONFIGURE_DEPENDS support/*.c)
foreach(test ${tests})
  string(REPLACE "_test.c" "" name ${test})
  string(REPLACE "/" "_" suite ${name})
  string(APPEND suites "SUITE_FILE(${suite})\n")
  add_test(NAME ${name} COMMAND bosk-tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT CK_RUN_SUITE=${suite} FAIL_REGULAR_EXPRESSION "Checks: 0,")
endforeach()
file(CONFIGURE OUTPUT suites.inc CONTENT "${suites}")

add_executable(bosk-tests ${tests} ${support})
bosk_warnings(bosk-tests)
target_include_directories(bosk-tests PRIVATE . ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(bosk-tests PRIVATE
  $<$<BOOL:${BOSK_FUZZERS}>:BOSK_FUZZERS> _POSIX_C_SOURCE=200809L PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(bosk-tests PRIVATE bosk::static bosk_cjson PkgConfig::CHECK Threads::Threads m)
add_dependencies(bosk-tests bosk_tool bosk-bench bosk-samples readme-host)

# The README's host is compiled from the README itself, so that it cannot drift.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
file(READ ${PROJECT_SOURCE_DIR}/README.md readme)
string(REGEX MATCH "```c\n([^`]*)```" host "${readme}")
file(CONFIGURE OUTPUT readme_host.c CONTENT "@CMAKE_MATCH_1@" @ONLY)
add_executable(readme-host ${CMAKE_CURRENT_BINARY_DIR}/readme_host.c)
bosk_warnings(readme-host)
target_link_libraries(readme-host PRIVATE bosk::bosk)
