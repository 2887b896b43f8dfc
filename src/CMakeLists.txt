file(GLOB sources CONFIGURE_DEPENDS base/*.c blackboard/*.c expr/*.c types/*.c draft/*.c compile/*.c runtime/*.c
  snapshot/*.c trace/*.c nodes/*.c)
if(BOSK_FORMATS)
  include(dependencies.cmake)
  file(GLOB_RECURSE format_sources CONFIGURE_DEPENDS formats/*.c)
  list(APPEND sources ${format_sources})
endif()
find_package(Threads REQUIRED)

include(CheckIPOSupported)
check_ipo_supported(RESULT has_ipo)

add_library(bosk_static STATIC ${sources})
# The shared library needs objects of its own only to export from a DLL, or to optimise across files.
if(WIN32 OR CMAKE_CONFIGURATION_TYPES OR CMAKE_BUILD_TYPE STREQUAL "Release")
  add_library(bosk SHARED ${sources})
else()
  add_library(bosk SHARED $<TARGET_OBJECTS:bosk_static>)
  add_dependencies(bosk bosk_static)
endif()
add_library(bosk::bosk ALIAS bosk)
add_library(bosk::static ALIAS bosk_static)

foreach(library bosk bosk_static)
  bosk_warnings(${library} -Wconversion)
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
  target_link_libraries(${library} PRIVATE Threads::Threads
    $<$<BOOL:${BOSK_FORMATS}>:bosk_cjson> $<$<BOOL:${BOSK_FORMATS}>:bosk_expat> $<$<BOOL:${UNIX}>:m>)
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
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  INTERPROCEDURAL_OPTIMIZATION_RELEASE ${has_ipo})
if(NOT WIN32) # There the name would clash with the DLL's import library.
  set_target_properties(bosk_static PROPERTIES OUTPUT_NAME bosk)
endif()

if(BOSK_FORMATS AND BOSK_TOOL)
  add_subdirectory(cli)
endif()
