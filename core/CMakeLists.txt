# The mathematics and the thread pool. Nothing here knows of protobuf, gRPC, files or SQL.
find_package(Eigen3 3.4 CONFIG REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy libhwy-contrib)
pkg_check_modules(Clp REQUIRED IMPORTED_TARGET clp)

add_library(ird_core STATIC)
ird_sources(ird_core compute mdp inference planning routing target questions)
ird_precompile(ird_core EIGEN)
# Whole cache lines for the kernels. Processors between SSE2 and AVX2 take the portable code.
target_compile_definitions(ird_core PUBLIC EIGEN_MAX_ALIGN_BYTES=64
                           PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL)")
target_link_libraries(
  ird_core
  PUBLIC ird_base Eigen3::Eigen absl::flat_hash_map absl::function_ref absl::span absl::synchronization
  PRIVATE PkgConfig::Highway PkgConfig::Clp Threads::Threads)
