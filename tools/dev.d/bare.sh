# shellcheck shell=bash
# Run demo and test, or a task, on the last commit in a minimal Debian root: bare [bookworm|trixie] [TASK...]
source tools/roots.sh
suite=bookworm
if [[ ${1:-} == bookworm || ${1:-} == trixie ]]; then
  suite=$1
  shift
fi

make_root "$suite" "$suite"
if (($#)); then
  inside ./dev "$@"
else
  inside ./dev demo
  inside ./dev test
fi
