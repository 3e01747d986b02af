# shellcheck shell=bash
# Try the last commit on every system that docs/install.md names. It needs root or sudo, and micromamba.
./dev bare bookworm
./dev bare trixie
./dev test-conda
./dev test-arm64
./dev test-robot
./dev test-grpcio
./dev test-manifests
