# shellcheck shell=bash
# Build build/bin/ird-server and build/bin/ird, or the targets named.
(($#)) || set -- ird-server ird
build "$@"
