add_library(ird_fuzz_replay STATIC replay.cc)
ird_sources(ird_fuzz_replay)
