add_library(ird_fuzz_replay STATIC replay.cc)
ird_sources(ird_fuzz_replay)

include(${PROJECT_SOURCE_DIR}/cmake/Fuzzing.cmake)
ird_fuzzer(fuzz_requests SOURCES mutator.cc requests.cc script.cc LIBRARIES ird_service SEEDS requests)
set_target_properties(fuzz_requests PROPERTIES LINK_LIBRARY_OVERRIDE_ird_messages WHOLE_ARCHIVE)
ird_precompile(fuzz_requests PROTOBUF)
target_compile_definitions(fuzz_requests PRIVATE IRD_STORE_FIXTURE="${PROJECT_SOURCE_DIR}/tests/store/fixtures/format-1.db")
