add_executable(client_driver driver.cc)
ird_sources(client_driver)
target_compile_options(client_driver PRIVATE -O0)
target_link_libraries(client_driver PRIVATE ird_client)

# Tests that need the package require the fixture ird_python, and run ${PROJECT_BINARY_DIR}/venv/bin/python.
add_test(NAME Python.Installs COMMAND ${PROJECT_SOURCE_DIR}/tools/python_env.sh ${PROJECT_BINARY_DIR}/venv)
set_tests_properties(Python.Installs PROPERTIES FIXTURES_SETUP ird_python TIMEOUT 300)

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  add_test(NAME Python.${name} COMMAND ${PROJECT_BINARY_DIR}/venv/bin/python -m pytest -q -p no:cacheprovider ${module})
  set_tests_properties(
    Python.${name} PROPERTIES FIXTURES_REQUIRED ird_python TIMEOUT 300 ENVIRONMENT_MODIFICATION
                              PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                              ENVIRONMENT SANITIZERS=${IRD_SANITIZE})
endforeach()
