add_executable(stream-timer)
ird_sources(stream-timer .)
target_link_libraries(stream-timer PRIVATE ird_proto)
