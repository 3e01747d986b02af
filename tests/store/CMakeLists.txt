find_package(SQLite3 REQUIRED)
find_package(PostgreSQL REQUIRED)

add_library(ird_postgres_cluster STATIC postgres_cluster.cc)
target_link_libraries(ird_postgres_cluster PUBLIC ird_base PRIVATE PostgreSQL::PostgreSQL absl::time)

# One ctest entry rather than one per case, so that the cases share a PostgreSQL server.
function(ird_postgres_test name)
  add_executable(${name} ${ARGN})
  ird_sources(${name})
  ird_precompile(${name} GTEST)
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE ird_postgres_cluster GTest::gmock_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

ird_postgres_test(store_test store_test.cc faults_test.cc)
target_link_libraries(store_test PRIVATE ird_store SQLite::SQLite3)
