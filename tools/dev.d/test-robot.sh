# shellcheck shell=bash
# Build the C++ library alone on Debian 11, which has Ubuntu 22.04's gRPC and Protobuf, and drive a robot with it.
source tools/roots.sh
make_root bullseye bullseye
install_inside robot
inside cmake -S . -B build -G Ninja -DIRD_CLIENT_ONLY=ON
inside ninja -C build -j "$(nproc)" install
inside cmake -S examples/controller -B build-controller -G Ninja
inside cmake --build build-controller

build ird-server ird
serve build/bin/ird-server
build/bin/ird mdp create workshop examples/site/site.yaml
build/bin/ird proxy create workshop prices --weights concrete=-1,carpet=-2,gravel=-3
build/bin/ird posterior create workshop workshop/prices
inside env IRD_SERVER="$IRD_SERVER" build-controller/controller
