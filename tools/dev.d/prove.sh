# shellcheck shell=bash
# Run the fault and load proofs at full size, or those whose names hold a word, as in: prove Kills
need test
build fleet_test client_driver
disk=$(mktemp -d /tmp/ird-disk-XXXXXX)
as_root mount -t tmpfs -o size=32m ird-disk "$disk"
trap 'as_root umount --lazy "$disk"; rmdir "$disk"' EXIT
export IRD_FULL_PROOFS=1
IRD_SMALL_DISK=$disk build/tests/fleet/fleet_test --gtest_filter="*${1:-}*"
if [[ NoisyRobot == *"${1:-}"* ]]; then
  tools/python_env.sh build/venv
  PATH=$PWD/build/bin:$PATH build/venv/bin/python -m pytest -qs -p no:cacheprovider tests/python -k noisy_robot
fi
