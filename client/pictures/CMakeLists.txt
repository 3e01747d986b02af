# Maps and charts, for terminals and as PNG and SVG.
pkg_check_modules(cairo REQUIRED IMPORTED_TARGET cairo)

add_library(ird_pictures STATIC)
ird_sources(ird_pictures .)
ird_precompile(ird_pictures PROTOBUF)
target_link_libraries(ird_pictures PUBLIC ird_messages ird_root ird_text PRIVATE PkgConfig::cairo)
