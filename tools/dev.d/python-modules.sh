# shellcheck shell=bash
# Make the Python client's message modules again, after a change to the .proto files.
# They are kept in the repository, so that installing needs no protoc. Those of protoc 3.21, which
# Debian 12 and 13 have, work with every runtime from 3.20 on.
need build
[[ $(protoc --version) == *" 3.21."* ]] || { echo "this needs protoc 3.21" >&2 && exit 1; }
protoc -Iproto --python_out="${1:-client/python/src}" --pyi_out="${1:-client/python/src}" proto/ird/v1/*.proto
