# Readers of users' files. They give API messages, and know nothing of gRPC.
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(magick REQUIRED IMPORTED_TARGET GraphicsMagick)

add_library(ird_formats STATIC)
ird_sources(ird_formats .)
ird_precompile(ird_formats PROTOBUF)
target_link_libraries(ird_formats PUBLIC ird_messages ird_root ird_text absl::flat_hash_map
                                  PRIVATE PkgConfig::yaml PkgConfig::magick)
