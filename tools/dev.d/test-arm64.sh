# shellcheck shell=bash
# Cross-compile the server and the core's tests for arm64, and run them under emulation.
source tools/roots.sh
make_root arm64 bookworm
inside dpkg --add-architecture arm64
install_inside arm64
inside cmake -S . -B build -G Ninja --log-level=WARNING -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
  -DPKG_CONFIG_EXECUTABLE=aarch64-linux-gnu-pkg-config -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64-static \
  -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG"
inside ninja -C build -j "$(nproc)" ird-server tests/core/all
inside ctest --test-dir build/tests/core -j "$(nproc)" --output-on-failure --no-tests=error

build ird
libraries=/usr/lib/aarch64-linux-gnu
serve "$root/usr/bin/qemu-aarch64-static" -L "$root" -E "LD_LIBRARY_PATH=$libraries/blas:$libraries/lapack" \
  "$root/src/build/bin/ird-server"
build/bin/ird demo --server "$IRD_SERVER"
build/bin/ird demo fleet --server "$IRD_SERVER"
