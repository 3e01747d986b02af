# ird_messages holds the messages alone, for code that needs no gRPC; ird_proto adds the service.
file(GLOB protos CONFIGURE_DEPENDS ird/v1/*.proto)

add_library(ird_messages STATIC)
protobuf_generate(TARGET ird_messages LANGUAGE cpp PROTOS ${protos} IMPORT_DIRS ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(ird_messages SYSTEM PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
target_link_libraries(ird_messages PUBLIC protobuf::libprotobuf)

add_library(ird_proto STATIC)
protobuf_generate(
  TARGET ird_proto LANGUAGE grpc PROTOS ${CMAKE_CURRENT_SOURCE_DIR}/ird/v1/service.proto
  IMPORT_DIRS ${CMAKE_CURRENT_SOURCE_DIR} GENERATE_EXTENSIONS .grpc.pb.h .grpc.pb.cc
  PLUGIN "protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>")
target_link_libraries(ird_proto PUBLIC ird_messages gRPC::grpc++)

# Users link these into shared objects, such as ROS plugins.
set_target_properties(ird_messages ird_proto PROPERTIES POSITION_INDEPENDENT_CODE ON)
