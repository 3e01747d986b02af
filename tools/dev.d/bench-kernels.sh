# shellcheck shell=bash
# Time the SIMD kernels alone, under each instruction set.
build ird-kernel-bench
build/bin/ird-kernel-bench "$@"
