find_package(OpenSSL REQUIRED)

# The C++ library. Its public headers are those directly in ird/, included as <ird/client.h>.
add_library(ird_client STATIC)
ird_sources(ird_client ird/internal)
ird_precompile(ird_client GRPC)
target_include_directories(ird_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(ird_client PUBLIC cxx_std_17)
target_link_libraries(ird_client PUBLIC ird_messages absl::status absl::statusor absl::time
                                 PRIVATE ird_proto absl::random_random OpenSSL::Crypto
                                         $<BUILD_INTERFACE:ird_root>)

add_subdirectory(formats)
add_subdirectory(pictures)
add_subdirectory(cli)
