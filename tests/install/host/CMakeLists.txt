# A host that takes Bosk from an installed package, or with BOSK_URL from a git repository.
cmake_minimum_required(VERSION 3.24)
project(host C)

if(BOSK_URL)
  include(FetchContent)
  FetchContent_Declare(bosk GIT_REPOSITORY ${BOSK_URL} GIT_TAG main)
  FetchContent_MakeAvailable(bosk)
else()
  find_package(bosk 0.1 REQUIRED)
endif()

foreach(library bosk static)
  add_executable(host-${library} host.c)
  target_link_libraries(host-${library} PRIVATE bosk::${library})
endforeach()
