# shellcheck shell=bash
# Build the Debian package and the Python wheel, in build/.
need package test-python
build ird-server ird
umask 022 # The package keeps the modes of the folders that are made for it.
cpack --config build/CPackConfig.cmake -B build
rm -rf build/wheel
cp -r client/python build/wheel
/usr/bin/python3 -m pip wheel --quiet --no-deps --no-index --no-build-isolation --wheel-dir build build/wheel
