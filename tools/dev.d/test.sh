# shellcheck shell=bash
# Run the tests; arguments go to ctest, as in -R Cvar.
need test
build
ctest --test-dir build -j "$(nproc)" --output-on-failure --no-tests=error "$@"
