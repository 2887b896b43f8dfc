file(GLOB targets CONFIGURE_DEPENDS targets/*.c)
add_library(fuzz_harness OBJECT harness.c mutator.c ../support/seed_host.c
  ../support/village.c ../support/random_tree.c ../support/notation.c ../support/pull_host.c ../support/heap.c)
target_compile_definitions(fuzz_harness PRIVATE _POSIX_C_SOURCE=200809L)
bosk_warnings(fuzz_harness)
target_include_directories(fuzz_harness PUBLIC .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz_harness PUBLIC bosk::static)
# What the mutator does says nothing about an input.
set_source_files_properties(mutator.c PROPERTIES COMPILE_OPTIONS $<$<BOOL:${BOSK_FUZZERS}>:-fno-sanitize=all>)

# Without libFuzzer the targets are still compiled, so that they cannot rot.
add_custom_target(fuzzers)
foreach(target ${targets})
  get_filename_component(name ${target} NAME_WE)
  if(BOSK_FUZZERS)
    add_executable(fuzz-${name} ${target})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} OBJECT ${target})
  endif()
  bosk_warnings(fuzz-${name})
  target_link_libraries(fuzz-${name} PRIVATE fuzz_harness)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
