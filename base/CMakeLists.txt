# The error conventions that the core, the server and the client share. Headers only.
add_library(ird_base INTERFACE)
target_include_directories(ird_base INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(ird_base INTERFACE absl::status absl::statusor absl::strings absl::str_format)
