pkg_check_modules(cairo REQUIRED IMPORTED_TARGET cairo)

ird_test(cli_test FOLDERS . LIBRARIES ird_pictures ird_test_support PkgConfig::cairo PRECOMPILE PROTOBUF)
add_dependencies(cli_test ird)
