# The mathematics and the thread pool. Nothing here knows of protobuf, gRPC, files or SQL.
find_package(Eigen3 CONFIG REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy libhwy-contrib)
pkg_check_modules(Clp REQUIRED IMPORTED_TARGET clp)

# Each folder is a library that may use only those before it. Its include path holds a link to each
# of those folders and nothing else, so including a later one does not compile.
set(earlier ird_text)
foreach(layer IN ITEMS compute mdp perception inference risk planning routing target questions)
  set(library ird_core_${layer})
  add_library(${library} STATIC)
  ird_sources(${library} ${layer})
  ird_expose(${library} PUBLIC core/${layer})
  # Whole cache lines for the kernels, which are built for AVX2, AVX-512, NEON with and without AES
  # (the next bit), and portably. They keep vectors as members, which SVE's cannot be.
  target_compile_definitions(
    ${library} PUBLIC EIGEN_MAX_ALIGN_BYTES=64
    PRIVATE "HWY_DISABLED_TARGETS=(~(HWY_AVX2|HWY_AVX3|HWY_NEON|HWY_NEON*2|HWY_EMU128|HWY_SCALAR))")
  target_link_libraries(
    ${library}
    PUBLIC ${earlier} Eigen3::Eigen absl::cleanup absl::flat_hash_map absl::function_ref absl::span absl::synchronization
    PRIVATE PkgConfig::Highway PkgConfig::Clp Threads::Threads)
  if(layer STREQUAL compute)
    ird_precompile(${library} EIGEN)
  else()
    target_precompile_headers(${library} REUSE_FROM ird_core_compute)
  endif()
  set(earlier ${library})
endforeach()

# At -O2, GCC leaves the loops over rows of cells scalar.
target_compile_options(ird_core_routing PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)

add_library(ird_core INTERFACE)
target_link_libraries(ird_core INTERFACE ${earlier} ird_root)
