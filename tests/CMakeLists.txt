# Each folder here mirrors one of the product's and has its own CMakeLists.txt.
find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# ird_test(<name> FOLDERS <folder>... LIBRARIES <target>... PRECOMPILE <group>...)
function(ird_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LIBRARIES;PRECOMPILE")
  add_executable(${name})
  ird_sources(${name} ${arg_FOLDERS})
  ird_precompile(${name} GTEST ${arg_PRECOMPILE})
  target_compile_options(${name} PRIVATE -O0) # Tests take longer to optimise than to run.
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
