find_package(doctest REQUIRED)
add_subdirectory(support)

add_subdirectory(core)
add_subdirectory(discrete)
add_subdirectory(io)
add_subdirectory(graphics)
