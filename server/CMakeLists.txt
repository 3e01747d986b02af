find_package(CLI11 CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(spdlog CONFIG REQUIRED)
pkg_check_modules(Prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-pull)

add_subdirectory(store)

# The server's logic. It includes no gRPC and needs no socket.
add_library(ird_service STATIC)
ird_sources(ird_service . access admission catalog control convert handlers operations planners)
ird_precompile(ird_service EIGEN PROTOBUF)
target_link_libraries(ird_service PUBLIC ird_core ird_messages ird_store absl::cleanup absl::random_random
                                         OpenSSL::Crypto spdlog::spdlog)
# Eigen allocates with these, which admission/heap.cc counts.
target_link_options(ird_service INTERFACE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)

# gRPC serves health by itself, but reflection needs its schema, and a probe its stub.
find_file(HEALTH_PROTO grpc/health/v1/health.proto PATHS /usr/share/grpc-proto REQUIRED)
string(REPLACE /grpc/health/v1/health.proto "" grpc_protos ${HEALTH_PROTO})
set(health grpc/health/v1/health.pb.cc grpc/health/v1/health.grpc.pb.cc)
add_custom_command(
  OUTPUT ${health} grpc/health/v1/health.pb.h grpc/health/v1/health.grpc.pb.h
  COMMAND protobuf::protoc -I${grpc_protos} --cpp_out=. --grpc_out=.
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${HEALTH_PROTO})
add_library(ird_health STATIC ${health})
target_include_directories(ird_health SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ird_health PUBLIC gRPC::grpc++ protobuf::libprotobuf)

add_executable(ird-server)
ird_sources(ird-server program)
target_compile_definitions(ird-server PRIVATE IRD_VERSION="${PROJECT_VERSION}")
target_link_libraries(ird-server PRIVATE ird_service ird_health gRPC::grpc++_reflection CLI11::CLI11
                                         PkgConfig::Prometheus)
# No code refers to service.proto, but reflection must find it.
set_target_properties(ird-server PROPERTIES LINK_LIBRARY_OVERRIDE_ird_messages WHOLE_ARCHIVE)
set_source_files_properties(program/flags.cc PROPERTIES COMPILE_OPTIONS -O0) # It runs once.
