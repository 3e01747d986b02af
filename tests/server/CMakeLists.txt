ird_test(server_test FOLDERS . LIBRARIES ird_service ird_proto ird_health ird_test_support PRECOMPILE GRPC)
# A test lists the RPCs from service.proto, to which no code refers.
set_target_properties(server_test PROPERTIES LINK_LIBRARY_OVERRIDE_ird_messages WHOLE_ARCHIVE)
