find_package(SQLite3 REQUIRED)
find_package(PostgreSQL REQUIRED)

add_library(ird_postgres_cluster STATIC postgres_cluster.cc)
target_link_libraries(ird_postgres_cluster PUBLIC ird_test_support PRIVATE PostgreSQL::PostgreSQL)

include(PostgresTest.cmake)
ird_postgres_test(store_test SOURCES store_test.cc faults_test.cc LIBRARIES ird_store SQLite::SQLite3)
