# shellcheck shell=bash
# Run the Python tests on conda-forge's current grpcio and protobuf. It needs micromamba.
need test
build ird-server ird controller client_driver
prefix=$PWD/build/grpcio
[[ -x $prefix/bin/python ]] ||
  micromamba create -qy -p "$prefix" -c conda-forge python grpcio protobuf numpy scipy pytest pip setuptools
PYTHON=$prefix/bin/python tools/python_env.sh build/grpcio-venv
PATH=$PWD/build/bin:$PATH build/grpcio-venv/bin/python -m pytest -q -p no:cacheprovider tests/python "$@"
