# ird_service is the server's logic, which needs no socket. Only grpc/ includes gRPC.
find_package(OpenSSL REQUIRED)

add_subdirectory(store)

add_library(ird_service STATIC)
ird_sources(ird_service . admission catalog control convert handlers)
ird_precompile(ird_service EIGEN PROTOBUF)
target_link_libraries(ird_service PUBLIC ird_core ird_messages ird_store absl::cleanup OpenSSL::Crypto)
