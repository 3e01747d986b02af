include_guard(GLOBAL)

# ird_fuzzer(<name> SOURCES <file>... LIBRARIES <target>... SEEDS <folder> [DICTIONARY <file>])
#
# The sources define LLVMFuzzerTestOneInput, and the folder holds sample inputs. `./dev fuzz` links
# them with libFuzzer. An ordinary build makes a test of them instead, which runs each sample and
# seeded mutations of it; so add an input that found a fault to the folder.
function(ird_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SEEDS;DICTIONARY" "SOURCES;LIBRARIES")
  cmake_path(ABSOLUTE_PATH arg_SEEDS)
  add_executable(${name} ${arg_SOURCES})
  ird_sources(${name})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzzers)
  if(NOT IRD_SANITIZE MATCHES "fuzzer")
    target_link_libraries(${name} PRIVATE ird_fuzz_replay)
    add_test(NAME ${name} COMMAND ${name} ${arg_SEEDS})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300)
    return()
  endif()
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  set(arguments "${arg_SEEDS}\n")
  if(arg_DICTIONARY)
    cmake_path(ABSOLUTE_PATH arg_DICTIONARY)
    string(APPEND arguments "-dict=${arg_DICTIONARY}\n")
  endif()
  file(WRITE ${PROJECT_BINARY_DIR}/fuzzers/${name}.arguments "${arguments}")
endfunction()
