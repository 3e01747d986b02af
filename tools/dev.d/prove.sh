# shellcheck shell=bash
# Run the fault and load proofs at full size, or those whose names hold a word, as in: prove Kills
need test
build fleet_test
disk=$(mktemp -d /tmp/ird-disk-XXXXXX)
as_root mount -t tmpfs -o size=32m ird-disk "$disk"
trap 'as_root umount --lazy "$disk"; rmdir "$disk"' EXIT
IRD_FULL_PROOFS=1 IRD_SMALL_DISK=$disk build/tests/fleet/fleet_test --gtest_filter="*${1:-}*"
