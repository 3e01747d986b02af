find_package(benchmark CONFIG REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy)

add_executable(ird-kernel-bench)
ird_sources(ird-kernel-bench .)
target_link_libraries(ird-kernel-bench PRIVATE ird_core PkgConfig::Highway benchmark::benchmark)
