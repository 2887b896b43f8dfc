# Defines bosk_cjson: the system's cJSON if there is one, or else a fetched copy, compiled in.
add_library(bosk_cjson INTERFACE)
find_package(cJSON 1.7.13 CONFIG QUIET)
if(cJSON_FOUND)
  find_path(BOSK_CJSON_INCLUDE cJSON.h HINTS ${CJSON_INCLUDE_DIRS} PATH_SUFFIXES cjson REQUIRED)
  target_include_directories(bosk_cjson SYSTEM INTERFACE ${BOSK_CJSON_INCLUDE})
  target_link_libraries(bosk_cjson INTERFACE cjson)
else()
  include(FetchContent)
  # SOURCE_SUBDIR names no folder, which keeps cJSON's own targets and flags out of the build.
  FetchContent_Declare(cjson
    URL https://github.com/DaveGamble/cJSON/archive/refs/tags/v1.7.19.tar.gz
    URL_HASH SHA256=7fa616e3046edfa7a28a32d5f9eacfd23f92900fe1f8ccd988c1662f30454562
    SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(cjson)
  add_library(bosk_cjson_source STATIC ${cjson_SOURCE_DIR}/cJSON.c)
  set_target_properties(bosk_cjson_source PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  # Without ENABLE_LOCALES, cJSON rejects 1.5 wherever the decimal point is a comma.
  target_compile_definitions(bosk_cjson_source PUBLIC CJSON_HIDE_SYMBOLS PRIVATE ENABLE_LOCALES)
  target_include_directories(bosk_cjson_source SYSTEM PUBLIC ${cjson_SOURCE_DIR})
  target_link_libraries(bosk_cjson INTERFACE bosk_cjson_source)
endif()

# Defines bosk_expat in the same way.
add_library(bosk_expat INTERFACE)
find_package(EXPAT 2.4 QUIET)
if(EXPAT_FOUND)
  target_link_libraries(bosk_expat INTERFACE EXPAT::EXPAT)
else()
  include(FetchContent)
  # Expat's own build is needed to configure it.
  function(bosk_fetch_expat)
    foreach(option BUILD_TOOLS BUILD_EXAMPLES BUILD_TESTS BUILD_DOCS BUILD_PKGCONFIG ENABLE_INSTALL
        SHARED_LIBS)
      set(EXPAT_${option} OFF CACHE BOOL "")
    endforeach()
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
    FetchContent_Declare(expat
      URL https://github.com/libexpat/libexpat/releases/download/R_2_7_3/expat-2.7.3.tar.xz
      URL_HASH SHA256=71df8f40706a7bb0a80a5367079ea75d91da4f8c65c58ec59bcdfbf7decdab9f)
    FetchContent_MakeAvailable(expat)
  endfunction()
  bosk_fetch_expat()
  set_target_properties(expat PROPERTIES C_VISIBILITY_PRESET hidden)
  target_link_libraries(bosk_expat INTERFACE expat)
endif()
