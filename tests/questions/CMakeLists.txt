ird_test(questions_test FOLDERS . LIBRARIES ird_core ird_client ird_test_support PRECOMPILE EIGEN PROTOBUF)
add_dependencies(questions_test ird)
