# shellcheck shell=bash
# Run the Python tests on conda-forge's newest runtimes, then the oldest that the wheel declares. It needs micromamba.
need test
build ird-server ird controller client_driver
for runtimes in "newest python grpcio protobuf numpy gymnasium" "oldest python=3.10 grpcio=1.46 protobuf=3.20 numpy=1.21"; do
  read -ra packages <<<"$runtimes"
  prefix=$PWD/build/${packages[0]}
  [[ -x $prefix/bin/python ]] ||
    micromamba create -qy -p "$prefix" -c conda-forge "${packages[@]:1}" scipy pytest pip setuptools wheel
  PYTHON=$prefix/bin/python tools/python_env.sh "$prefix-venv"
  PATH=$PWD/build/bin:$PATH "$prefix-venv/bin/python" -m pytest -q -p no:cacheprovider tests/python "$@"
done
