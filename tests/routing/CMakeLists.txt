ird_test(routing_test FOLDERS . LIBRARIES ird_core PRECOMPILE EIGEN)
ird_test(routing_service_test FOLDERS service LIBRARIES ird_client ird_test_support PRECOMPILE PROTOBUF)
add_dependencies(routing_service_test ird)
