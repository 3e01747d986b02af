find_package(CLI11 CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
pkg_check_modules(Prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-pull)

add_subdirectory(store)

# The server's logic. It includes no gRPC and needs no socket.
add_library(ird_service STATIC)
ird_sources(ird_service . access admission catalog control convert fleet handlers operations planners)
ird_precompile(ird_service EIGEN PROTOBUF)
target_link_libraries(ird_service PUBLIC ird_core ird_messages ird_store absl::cleanup absl::random_random
                                         OpenSSL::Crypto spdlog::spdlog)
# Eigen allocates with these, which admission/heap.cc counts.
target_link_options(ird_service INTERFACE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)

add_library(ird_health STATIC)
ird_protoc(ird_health cpp program grpc/health/v1/health.proto)
ird_protoc(ird_health grpc program grpc/health/v1/health.proto)
target_link_libraries(ird_health PUBLIC gRPC::grpc++ protobuf::libprotobuf)

add_executable(ird-server)
ird_sources(ird-server program)
target_compile_definitions(ird-server PRIVATE IRD_VERSION="${PROJECT_VERSION}")
target_link_libraries(ird-server PRIVATE ird_service ird_health gRPC::grpc++_reflection CLI11::CLI11
                                         PkgConfig::Prometheus)
# No code refers to service.proto, but reflection must find it.
set_target_properties(ird-server PROPERTIES LINK_LIBRARY_OVERRIDE_ird_messages WHOLE_ARCHIVE)
set_source_files_properties(program/flags.cc PROPERTIES COMPILE_OPTIONS -O0) # It runs once.
