add_custom_target(bosk-samples)

if(UNIX) # For its terminal.
  file(GLOB game CONFIGURE_DEPENDS game/*.c)
  add_executable(bosk-demo ${game})
  bosk_warnings(bosk-demo)
  target_link_libraries(bosk-demo PRIVATE bosk::bosk)
  target_compile_definitions(bosk-demo PRIVATE _POSIX_C_SOURCE=200809L)
  add_dependencies(bosk-samples bosk-demo)
endif()

# Each file features/NAME.c is a short program, sample-NAME, that shows one feature.
file(GLOB features CONFIGURE_DEPENDS features/*.c)
foreach(feature ${features})
  get_filename_component(name ${feature} NAME_WE)
  add_executable(sample-${name} ${feature})
  bosk_warnings(sample-${name})
  target_link_libraries(sample-${name} PRIVATE bosk::bosk)
  add_dependencies(bosk-samples sample-${name})
endforeach()
