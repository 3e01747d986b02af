# A user's project, which knows ird only as installed.
cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES CXX)

find_package(ird 0.1 REQUIRED)

# Shared, as a ROS plugin is. It even holds main(), so that there is one file to compile.
add_library(plugin SHARED plugin.cc)
target_link_libraries(plugin PRIVATE ird::client)

file(GENERATE OUTPUT empty.cc CONTENT "")
add_executable(consumer ${CMAKE_CURRENT_BINARY_DIR}/empty.cc)
target_link_libraries(consumer PRIVATE plugin)
