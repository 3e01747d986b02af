ird_test(target_test FOLDERS . LIBRARIES ird_core PRECOMPILE EIGEN)
