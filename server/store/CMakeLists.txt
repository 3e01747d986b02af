find_package(SQLite3 REQUIRED)
find_package(PostgreSQL REQUIRED)
find_package(ZLIB REQUIRED)

add_library(ird_store STATIC)
ird_sources(ird_store .)
target_link_libraries(ird_store PUBLIC ird_root ird_core_compute PRIVATE SQLite::SQLite3 PostgreSQL::PostgreSQL ZLIB::ZLIB
                                                        absl::cleanup absl::flat_hash_map absl::synchronization)
