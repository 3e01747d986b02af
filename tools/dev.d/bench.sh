# shellcheck shell=bash
# Time every case, or those named, beside its peer; --help lists them.
need test bench
build ird-server ird stream-timer
tools/python_env.sh build/venv
PATH=$PWD/build/bin:$PATH build/venv/bin/python -m benchmarks "$@"
