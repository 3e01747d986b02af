cmake_minimum_required(VERSION 3.25)
project(ird VERSION 0.1.0 DESCRIPTION "Inverse Reward Design as a service" LANGUAGES C CXX)

option(IRD_BUILD_TESTS "Build the tests, benchmarks and examples" ON)
set(IRD_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them: address,undefined or thread")

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(base)
add_subdirectory(proto)
add_subdirectory(core)
add_subdirectory(server)
add_subdirectory(client)
if(IRD_BUILD_TESTS)
  enable_testing()
  add_subdirectory(benchmarks)
  add_subdirectory(examples)
  add_subdirectory(tests)
  add_subdirectory(benchmarks/kernels)
endif()

include(cmake/Install.cmake)
