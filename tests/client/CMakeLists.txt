ird_test(client_test FOLDERS . LIBRARIES ird_client ird_proto ird_test_support PRECOMPILE GRPC)
