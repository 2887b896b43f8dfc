add_executable(bosk-demo guards.c)
bosk_warnings(bosk-demo)
target_link_libraries(bosk-demo PRIVATE bosk::bosk)

# Each file features/NAME.c is a short program, sample-NAME, that shows one feature.
file(GLOB features CONFIGURE_DEPENDS features/*.c)
foreach(feature ${features})
  get_filename_component(name ${feature} NAME_WE)
  add_executable(sample-${name} ${feature})
  bosk_warnings(sample-${name})
  target_link_libraries(sample-${name} PRIVATE bosk::bosk)
  add_dependencies(bosk-demo sample-${name})
endforeach()
