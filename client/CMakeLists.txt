add_subdirectory(formats)
add_subdirectory(pictures)
add_subdirectory(cli)
