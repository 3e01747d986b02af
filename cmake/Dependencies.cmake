# What the client library needs, both here and where it is installed. Every other folder finds the
# rest itself.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(absl CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)

# Debian and Ubuntu ship no config file for Protobuf, nor for gRPC 1.30.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_package(gRPC CONFIG QUIET)
if(NOT TARGET gRPC::grpc++)
  pkg_check_modules(grpc REQUIRED IMPORTED_TARGET grpc++ grpc)
  add_library(gRPC::grpc++ INTERFACE IMPORTED)
  target_link_libraries(gRPC::grpc++ INTERFACE PkgConfig::grpc)
endif()
