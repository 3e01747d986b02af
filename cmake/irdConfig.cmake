# find_package(ird) defines ird::client, the C++ library, and ird::proto, the bare gRPC stubs.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(Protobuf) # Module mode, and before gRPC: Debian ships no config file for it.
find_dependency(gRPC CONFIG)
find_dependency(absl CONFIG)
include(${CMAKE_CURRENT_LIST_DIR}/irdTargets.cmake)
