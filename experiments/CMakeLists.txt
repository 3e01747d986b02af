# The `ird experiment` commands. They reach the server only through the client library. Nothing
# refers to them, since they register themselves, so they are linked as objects.
find_package(Eigen3 CONFIG REQUIRED) # For the regression of Lavaland's designer.

add_library(ird_experiments OBJECT)
ird_sources(ird_experiments .)
target_precompile_headers(ird_experiments REUSE_FROM ird_cli)
target_link_libraries(ird_experiments PRIVATE ird_cli Eigen3::Eigen)
