# ird_messages holds the messages alone, for code that needs no gRPC; ird_proto adds the service.
file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ird/v1/*.proto)

add_library(ird_messages STATIC)
ird_protoc(ird_messages cpp . ${protos})
target_link_libraries(ird_messages PUBLIC protobuf::libprotobuf)

add_library(ird_proto STATIC)
ird_protoc(ird_proto grpc . ird/v1/service.proto)
target_link_libraries(ird_proto PUBLIC ird_messages gRPC::grpc++)

# Users link these into shared objects, such as ROS plugins.
set_target_properties(ird_messages ird_proto PROPERTIES POSITION_INDEPENDENT_CODE ON)
