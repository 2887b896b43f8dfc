# Each parser is the system's if there is one. Otherwise it is fetched, checked against its hash and
# compiled into the libraries. The targets bosk_cjson and bosk_expat give what is needed to call it.
include(FetchContent)

add_library(bosk_cjson INTERFACE)
find_package(cJSON 1.7.13 CONFIG QUIET)
if(cJSON_FOUND)
  find_path(BOSK_CJSON_INCLUDE cJSON.h HINTS ${CJSON_INCLUDE_DIRS} PATH_SUFFIXES cjson REQUIRED)
  target_include_directories(bosk_cjson SYSTEM INTERFACE ${BOSK_CJSON_INCLUDE})
  target_link_libraries(bosk_cjson INTERFACE cjson)
  list(APPEND parser_targets cjson)
  list(APPEND parser_flags -lcjson)
  list(APPEND parser_packages cJSON)
else()
  message(STATUS "Bosk: cJSON was not found, so a copy is fetched")
  # SOURCE_SUBDIR names no folder, which keeps cJSON's own targets and flags out of the build.
  FetchContent_Declare(cjson
    URL https://github.com/DaveGamble/cJSON/archive/refs/tags/v1.7.19.tar.gz
    URL_HASH SHA256=7fa616e3046edfa7a28a32d5f9eacfd23f92900fe1f8ccd988c1662f30454562
    SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(cjson)
  add_library(bosk_cjson_source OBJECT ${cjson_SOURCE_DIR}/cJSON.c)
  set_target_properties(bosk_cjson_source PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  # Without ENABLE_LOCALES, cJSON rejects 1.5 wherever the decimal point is a comma.
  target_compile_definitions(bosk_cjson_source PUBLIC CJSON_HIDE_SYMBOLS PRIVATE ENABLE_LOCALES)
  target_include_directories(bosk_cjson_source SYSTEM PUBLIC ${cjson_SOURCE_DIR})
  target_link_libraries(bosk_cjson INTERFACE bosk_cjson_source)
  list(APPEND parser_objects $<TARGET_OBJECTS:bosk_cjson_source>)
endif()

# Expat's own build is needed to configure it. Its options stay inside this function.
function(bosk_fetch_expat)
  set(CMAKE_POLICY_DEFAULT_CMP0063 NEW)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  foreach(option BUILD_TOOLS BUILD_EXAMPLES BUILD_TESTS BUILD_DOCS BUILD_PKGCONFIG ENABLE_INSTALL
      SHARED_LIBS)
    set(EXPAT_${option} OFF)
  endforeach()
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_C_VISIBILITY_PRESET hidden)
  FetchContent_Declare(expat
    URL https://github.com/libexpat/libexpat/releases/download/R_2_7_3/expat-2.7.3.tar.xz
    URL_HASH SHA256=71df8f40706a7bb0a80a5367079ea75d91da4f8c65c58ec59bcdfbf7decdab9f)
  FetchContent_MakeAvailable(expat)
endfunction()

add_library(bosk_expat INTERFACE)
find_package(EXPAT 2.4 QUIET)
if(EXPAT_FOUND)
  target_link_libraries(bosk_expat INTERFACE EXPAT::EXPAT)
  list(APPEND parser_targets EXPAT::EXPAT)
  list(APPEND parser_flags -lexpat)
  list(APPEND parser_packages EXPAT)
else()
  message(STATUS "Bosk: expat was not found, so a copy is fetched")
  bosk_fetch_expat()
  target_link_libraries(bosk_expat INTERFACE expat)
  list(APPEND parser_objects $<TARGET_OBJECTS:expat>)
endif()
