file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER sources EXCLUDE REGEX "^(cli|formats|load)/")
set(parser_objects)  # Of the parsers that are compiled in.
set(parser_targets)  # Of the others: what a host of the static library links,
set(parser_flags)    # the same for pkg-config,
set(parser_packages) # and the CMake packages that define those targets.
if(BOSK_FORMATS)
  include(dependencies.cmake)
  file(GLOB_RECURSE format_sources CONFIGURE_DEPENDS formats/*.c load/*.c)
  list(APPEND sources ${format_sources})
endif()
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
include(GNUInstallDirs)

add_library(bosk_static STATIC ${sources} ${parser_objects})
# The shared library needs objects of its own only to export from a DLL, or to optimise across files.
if(WIN32 OR CMAKE_CONFIGURATION_TYPES OR CMAKE_BUILD_TYPE STREQUAL "Release")
  include(CheckIPOSupported)
  check_ipo_supported(RESULT has_ipo LANGUAGES C)
  add_library(bosk SHARED ${sources} ${parser_objects})
  set_target_properties(bosk PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ${has_ipo})
else()
  add_library(bosk SHARED $<TARGET_OBJECTS:bosk_static> ${parser_objects})
  add_dependencies(bosk bosk_static)
endif()
add_library(bosk::bosk ALIAS bosk)
add_library(bosk::static ALIAS bosk_static)

foreach(library bosk bosk_static)
  bosk_warnings(${library} -Wconversion)
  target_include_directories(${library} PRIVATE . PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE ${parser_targets} Threads::Threads $<$<BOOL:${UNIX}>:m>)
  if(BOSK_FORMATS)
    target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:bosk_cjson> $<BUILD_INTERFACE:bosk_expat>)
  endif()
  set_target_properties(${library} PROPERTIES
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  # Fused multiply-adds would make the same run differ between processors.
  target_compile_options(${library} PRIVATE $<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)
  # Calls between our own public functions need no detour through the dynamic linker.
  target_compile_options(${library} PRIVATE
    $<$<AND:$<PLATFORM_ID:Linux>,$<C_COMPILER_ID:GNU,Clang>>:-fno-semantic-interposition>)
endforeach()

if(BOSK_FUZZERS)
  target_compile_options(bosk_static PRIVATE -fsanitize=fuzzer-no-link)
endif()
target_compile_definitions(bosk PRIVATE BOSK_BUILDING_SHARED)
set_target_properties(bosk PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(NOT WIN32) # There the name would clash with the DLL's import library.
  set_target_properties(bosk_static PROPERTIES OUTPUT_NAME bosk)
endif()

if(BOSK_FORMATS AND BOSK_TOOL)
  add_subdirectory(cli)
endif()
if(BOSK_INSTALL)
  include(install.cmake)
else() # A host builds only the library that it links.
  set_target_properties(bosk bosk_static PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
