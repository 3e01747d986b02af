# shellcheck shell=bash
# Run the format check, the linters and mypy on everything, or on the folders named.
need lint test
files() {
  git ls-files --cached --others --exclude-standard -- "${folders[@]}" | { grep -E "$1" || true; }
}
folders=("${@:-.}")

files '\.(cc|h)$' | xargs -r clang-format-19 --dry-run --Werror
files '\.sh$|^dev$|^\.ci/run$' | xargs -r shellcheck --external-sources
files '\.py$' | xargs -r /usr/bin/python3 -m flake8
build # With warnings as errors; it also generates the headers that clang-tidy reads.
mkdir -p build/python
./dev python-modules build/python
diff -rq -x '__*' build/python/ird/v1 client/python/src/ird/v1
files '\.py$' | { grep -Ev '^tests/|_pb2' || true; } | xargs -r /usr/bin/python3 -m mypy
if command -v buf >/dev/null; then buf lint proto; fi
files '\.cc$' | xargs -r /usr/bin/python3 tools/tidy.py
