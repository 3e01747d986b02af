# What end-to-end tests use to start the real binaries.
add_library(ird_test_support STATIC)
ird_sources(ird_test_support .)
target_compile_options(ird_test_support PRIVATE -O0)
target_compile_definitions(ird_test_support PUBLIC IRD_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                   IRD_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(ird_test_support PUBLIC ird_root absl::time)
add_dependencies(ird_test_support ird-server)
