cmake_minimum_required(VERSION 3.18)
project(controller LANGUAGES CXX)

if(NOT TARGET ird::client)
  find_package(ird CONFIG REQUIRED)
endif()
add_executable(controller controller.cc)
target_link_libraries(controller PRIVATE ird::client)
