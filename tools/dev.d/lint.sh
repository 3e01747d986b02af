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
protoc -Iproto --pyi_out=client/python/src proto/ird/v1/*.proto
files '\.py$' | { grep -v '^tests/' || true; } | xargs -r /usr/bin/python3 -m mypy
if command -v buf >/dev/null; then buf lint proto; fi
files '\.cc$' | xargs -r /usr/bin/python3 tools/tidy.py
