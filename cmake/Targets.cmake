# How the project's own code is compiled.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
if(IRD_SANITIZE)
  add_compile_options(-fsanitize=${IRD_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${IRD_SANITIZE})
endif()

# ird_sources(<target> <folder>...) adds every .cc file directly in those folders, with warnings on.
function(ird_sources target)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cc)
    target_sources(${target} PRIVATE ${sources})
  endforeach()
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
endfunction()

# ird_expose(<target> <scope> <folder>) lets the target's users include that one folder of the project.
function(ird_expose target scope folder)
  set(root ${PROJECT_BINARY_DIR}/include/${target})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${root}>)
endfunction()

# ird_precompile(<target> <group>...) precompiles the slow library headers of each group: EIGEN,
# PROTOBUF, GRPC, GTEST or CLI11. It takes two thirds off the time of a file that includes gRPC.
function(ird_precompile target)
  set(EIGEN <Eigen/Core>)
  set(PROTOBUF <google/protobuf/message.h> <google/protobuf/map_field_inl.h> <google/protobuf/map_entry.h>
               <google/protobuf/extension_set.h> <google/protobuf/generated_message_reflection.h>)
  set(GRPC ${PROTOBUF} <grpcpp/grpcpp.h>)
  set(GTEST <gmock/gmock.h> <gtest/gtest.h>)
  set(CLI11 <CLI/CLI.hpp>)
  set(headers <algorithm> <filesystem> <functional> <map> <memory> <optional> <random> <string> <variant> <vector>
              <absl/container/flat_hash_map.h> <absl/status/statusor.h> <absl/strings/str_cat.h>
              <absl/strings/str_format.h> <absl/strings/str_join.h> <absl/synchronization/mutex.h>)
  foreach(group IN LISTS ARGN)
    list(APPEND headers ${${group}})
  endforeach()
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()
