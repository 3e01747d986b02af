# shellcheck shell=bash
# Build the Debian package, build/ird_VERSION_ARCHITECTURE.deb.
need package
build ird-server ird
umask 022 # The package keeps the modes of the folders that are made for it.
cpack --config build/CPackConfig.cmake -B build
