#!/usr/bin/env bash
# usage: tools/python_env.sh FOLDER
# Makes a virtual environment over the modules of $PYTHON, by default Debian's, and installs client/python in it.
set -euo pipefail
root=$(dirname "$0")/..

# pip builds in the source folder, where what an earlier build left would be packaged too.
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -r "$root"/client/python/{pyproject.toml,src} "$copy"

"${PYTHON:-/usr/bin/python3}" -m venv --clear --system-site-packages --without-pip "$1"
"$1/bin/python" -m pip install --quiet --no-index --no-build-isolation "$copy"
