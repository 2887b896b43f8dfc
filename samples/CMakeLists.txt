add_executable(bosk-demo guards.c)
bosk_warnings(bosk-demo)
target_link_libraries(bosk-demo PRIVATE bosk::bosk)
