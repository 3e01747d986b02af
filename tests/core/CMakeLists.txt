pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy)
ird_test(core_test FOLDERS . compute mdp inference planning LIBRARIES ird_core PkgConfig::Highway PRECOMPILE EIGEN)
