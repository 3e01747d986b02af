# The `ird` command.
find_package(CLI11 CONFIG REQUIRED)
find_package(Eigen3 3.4 CONFIG REQUIRED) # For the regression of the Lavaland experiment's designer.

# The demo's worlds are compiled in, so that it runs wherever the program is.
foreach(world yard volcano)
  set(file ${PROJECT_SOURCE_DIR}/examples/${world}.yaml)
  file(READ ${file} ${world})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
configure_file(demo_worlds.h.in ${PROJECT_BINARY_DIR}/generated/demo_worlds.h @ONLY)

add_executable(ird)
ird_sources(ird . commands experiments)
ird_precompile(ird PROTOBUF)
target_include_directories(ird PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(ird PRIVATE IRD_VERSION="${PROJECT_VERSION}")
target_link_libraries(ird PRIVATE ird_client ird_formats ird_pictures CLI11::CLI11 absl::random_random
                                  absl::synchronization Eigen3::Eigen)
