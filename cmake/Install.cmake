# What `cmake --install` and the Debian package hold. The container image takes the server component.
include(CMakePackageConfigHelpers)

install(TARGETS ird-server COMPONENT server)
install(PROGRAMS tools/credentials.sh TYPE BIN RENAME ird-credentials COMPONENT server)
install(TARGETS ird)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/ird USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY docs TYPE DOC)

# The C++ library, as ird::client. The .proto files lie beside their headers, as protobuf's own do.
foreach(library IN ITEMS client proto messages)
  set_target_properties(ird_${library} PROPERTIES EXPORT_NAME ${library} POSITION_INDEPENDENT_CODE ON)
  install(TARGETS ird_${library} EXPORT irdTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()
install(DIRECTORY client/ird proto/ird ${PROJECT_BINARY_DIR}/proto/ird TYPE INCLUDE
        FILES_MATCHING PATTERN *.h PATTERN *.proto PATTERN internal EXCLUDE)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ird)
install(EXPORT irdTargets NAMESPACE ird:: DESTINATION ${config_folder})
write_basic_package_version_file(irdConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/irdConfig.cmake ${PROJECT_BINARY_DIR}/irdConfigVersion.cmake DESTINATION ${config_folder})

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
