# The `ird` command. shell/ parses the command line and runs a command. arguments/ holds the flags,
# and reports/ the output, that several commands share.
find_package(CLI11 CONFIG REQUIRED)

add_library(ird_cli STATIC)
ird_sources(ird_cli shell arguments reports)
ird_precompile(ird_cli PROTOBUF)
target_compile_definitions(ird_cli PUBLIC IRD_VERSION="${PROJECT_VERSION}")
target_link_libraries(ird_cli PUBLIC ird_client ird_formats ird_pictures absl::random_random absl::synchronization
                              PRIVATE CLI11::CLI11)

# The demo's worlds are compiled in, so that it runs wherever the program is.
foreach(world yard volcano)
  set(file ${PROJECT_SOURCE_DIR}/examples/${world}.yaml)
  file(READ ${file} ${world})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
configure_file(commands/demo_worlds.h.in ${PROJECT_BINARY_DIR}/generated/demo_worlds.h @ONLY)

add_executable(ird)
ird_sources(ird . commands)
target_precompile_headers(ird REUSE_FROM ird_cli)
target_include_directories(ird PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(ird PRIVATE ird_cli ird_experiments)
