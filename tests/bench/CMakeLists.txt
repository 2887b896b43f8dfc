file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB parts CONFIGURE_DEPENDS parts/*.c)
foreach(part ${parts})
  get_filename_component(name ${part} NAME_WE)
  string(APPEND part_list "PART(${name})\n")
endforeach()
file(CONFIGURE OUTPUT parts.inc CONTENT "${part_list}")

add_executable(bosk-bench ${sources} ${parts} ../support/growth.c ../support/meter.c ../support/notation.c)
target_include_directories(bosk-bench PRIVATE . .. ${CMAKE_CURRENT_BINARY_DIR})
bosk_warnings(bosk-bench)
target_link_libraries(bosk-bench PRIVATE bosk::bosk m)
target_compile_definitions(bosk-bench PRIVATE
  _POSIX_C_SOURCE=200809L TOOL="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/bosk"
  TREE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/trees")
if(BOSK_TOOL)
  add_dependencies(bosk-bench bosk_tool)
endif()
