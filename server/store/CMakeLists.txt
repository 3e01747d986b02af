find_package(SQLite3 REQUIRED)
find_package(PostgreSQL REQUIRED)

add_library(ird_store STATIC)
ird_sources(ird_store .)
set_target_properties(ird_store PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(ird_store PUBLIC ird_base PRIVATE SQLite::SQLite3 PostgreSQL::PostgreSQL absl::cleanup
                                                        absl::flat_hash_map absl::synchronization)
