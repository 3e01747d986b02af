# The error conventions that the core, the server and the client share. Headers only.
add_library(ird_base INTERFACE)
ird_expose(ird_base INTERFACE base)
target_link_libraries(ird_base INTERFACE absl::status absl::statusor absl::strings absl::str_format)

# The same, for code outside the core, which includes by paths from the project's root.
add_library(ird_root INTERFACE)
target_include_directories(ird_root INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(ird_root INTERFACE ird_base)

# Apart from the above, so that the client library does without utf8proc.
if(IRD_CLIENT_ONLY)
  return()
endif()
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
add_library(ird_text STATIC)
ird_sources(ird_text .)
target_link_libraries(ird_text PUBLIC ird_base PRIVATE PkgConfig::utf8proc)
