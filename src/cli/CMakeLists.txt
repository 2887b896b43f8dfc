file(GLOB page_files CONFIGURE_DEPENDS page/*)
add_custom_command(OUTPUT page_template.c DEPENDS ${page_files} VERBATIM
  COMMAND ${CMAKE_COMMAND} -D OUTPUT=page_template.c -P ${CMAKE_CURRENT_SOURCE_DIR}/page/embed.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c view/*.c)
add_executable(bosk_tool ${sources} ${CMAKE_CURRENT_BINARY_DIR}/page_template.c)
bosk_warnings(bosk_tool -Wconversion)
target_include_directories(bosk_tool PRIVATE ..)
target_link_libraries(bosk_tool PRIVATE bosk_static bosk_cjson)
set_target_properties(bosk_tool PROPERTIES OUTPUT_NAME bosk PDB_NAME bosk_tool)
