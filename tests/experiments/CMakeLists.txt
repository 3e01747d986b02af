ird_test(experiments_test FOLDERS . LIBRARIES ird_test_support)
target_sources(experiments_test PRIVATE ${PROJECT_SOURCE_DIR}/experiments/estimates.cc)
target_link_libraries(experiments_test PRIVATE ird_pictures)
add_dependencies(experiments_test ird)
