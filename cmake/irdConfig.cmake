# find_package(ird) defines ird::client, the C++ library, and ird::proto, the bare gRPC stubs.
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/irdTargets.cmake)
