find_package(ZLIB REQUIRED)
ird_test(formats_test FOLDERS . LIBRARIES ird_formats ZLIB::ZLIB PRECOMPILE PROTOBUF)

# One entry point, and a fuzzer for each reader: its seeds decide which one the mutations explore.
include(${PROJECT_SOURCE_DIR}/cmake/Fuzzing.cmake)
add_library(fuzz_readers OBJECT)
ird_sources(fuzz_readers fuzz)
target_link_libraries(fuzz_readers PUBLIC ird_formats)
foreach(reader grid tabular gymnasium moving_ai ros site arrays rewards)
  ird_fuzzer(fuzz_${reader} LIBRARIES fuzz_readers SEEDS fuzz/${reader})
endforeach()
