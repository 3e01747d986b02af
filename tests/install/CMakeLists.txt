# The consumer is built for real by the test. This copy is for the linter.
add_library(install_consumer OBJECT consumer/plugin.cc)
ird_sources(install_consumer)
target_compile_options(install_consumer PRIVATE -O0)
target_link_libraries(install_consumer PRIVATE ird_client)

add_test(NAME install_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${PROJECT_BINARY_DIR})
set_tests_properties(install_test PROPERTIES TIMEOUT 600 ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
if(IRD_SANITIZE)
  set_property(TEST install_test APPEND PROPERTY ENVIRONMENT CXXFLAGS=-fsanitize=${IRD_SANITIZE})
endif()
