# shellcheck shell=bash
# Learn from a world without lava, then plan in one with it.
build ird-server ird
build/bin/ird demo "$@"
