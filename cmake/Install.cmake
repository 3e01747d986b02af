# What `cmake --install` and the Debian package hold, beside the C++ library.
# The container image takes the server component.
install(TARGETS ird-server COMPONENT server)
install(PROGRAMS tools/credentials.sh TYPE BIN RENAME ird-credentials COMPONENT server)
install(TARGETS ird)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/ird USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The ird project")
set(CPACK_PACKAGE_DESCRIPTION "A gRPC server that infers what a reward's designer may have meant and plans
cautiously where that is uncertain, with its command line and C++ library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-dejavu-core, openssl")
# Only programs that link the C++ library need these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libgrpc++-dev, libprotobuf-dev, protobuf-compiler-grpc")
include(CPack)
