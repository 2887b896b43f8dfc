file(GLOB sources CONFIGURE_DEPENDS base/*.c blackboard/*.c expr/*.c types/*.c draft/*.c compile/*.c runtime/*.c
  snapshot/*.c trace/*.c nodes/*.c)
if(BOSK_FORMATS)
  include(dependencies.cmake)
  file(GLOB_RECURSE format_sources CONFIGURE_DEPENDS formats/*.c)
  list(APPEND sources ${format_sources})
endif()

include(CheckIPOSupported)
check_ipo_supported(RESULT has_ipo)

add_library(bosk SHARED ${sources})
add_library(bosk_static STATIC ${sources})
add_library(bosk::bosk ALIAS bosk)
add_library(bosk::static ALIAS bosk_static)

foreach(library bosk bosk_static)
  bosk_warnings(${library} -Wconversion)
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
  target_link_libraries(${library} PRIVATE
    $<$<BOOL:${BOSK_FORMATS}>:bosk_cjson> $<$<BOOL:${BOSK_FORMATS}>:bosk_expat> $<$<BOOL:${UNIX}>:m>)
  set_target_properties(${library} PROPERTIES
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  # Fused multiply-adds would make the same run differ between processors.
  target_compile_options(${library} PRIVATE $<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)
  # Calls between our own public functions need no detour through the dynamic linker.
  target_compile_options(${library} PRIVATE
    $<$<AND:$<PLATFORM_ID:Linux>,$<C_COMPILER_ID:GNU,Clang>>:-fno-semantic-interposition>)
endforeach()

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
