# The C++ library. Its public headers are those directly in this folder, included as <ird/client.h>.
add_library(ird_client STATIC)
ird_sources(ird_client internal)
ird_precompile(ird_client GRPC)
target_include_directories(ird_client PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/client>)
target_compile_features(ird_client PUBLIC cxx_std_17)
target_link_libraries(ird_client PUBLIC ird_messages absl::status absl::statusor absl::time
                                 PRIVATE ird_proto absl::random_random OpenSSL::Crypto
                                         $<BUILD_INTERFACE:ird_root>)

# As ird::client. The .proto files lie beside their headers, as Protobuf's own do.
foreach(library IN ITEMS client proto messages)
  set_target_properties(ird_${library} PROPERTIES EXPORT_NAME ${library} POSITION_INDEPENDENT_CODE ON)
  install(TARGETS ird_${library} EXPORT irdTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()
install(DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/proto/ird ${PROJECT_BINARY_DIR}/proto/ird TYPE INCLUDE
        FILES_MATCHING PATTERN *.h PATTERN *.proto PATTERN internal EXCLUDE)

include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ird)
install(EXPORT irdTargets NAMESPACE ird:: DESTINATION ${config_folder})
write_basic_package_version_file(irdConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_SOURCE_DIR}/cmake/irdConfig.cmake ${PROJECT_SOURCE_DIR}/cmake/Dependencies.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/irdConfigVersion.cmake DESTINATION ${config_folder})
