add_subdirectory(src/core)
add_subdirectory(src/discrete)
add_subdirectory(src/io)
add_subdirectory(src/graphics)
