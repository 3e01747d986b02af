# Libraries that more than one folder uses. A folder finds the rest itself.
find_package(Threads REQUIRED)
find_package(Protobuf REQUIRED) # Module mode, and before gRPC: Debian ships no config file for it.
find_package(gRPC CONFIG REQUIRED)
find_package(absl CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
