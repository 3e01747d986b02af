#!/usr/bin/env bash
# Installs the build folder $1, moves the result, and uses it as a stranger to the checkout would.
set -euxo pipefail
tests=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill; wait; rm -rf "$scratch"' EXIT
cd "$scratch"
unset "${!IRD_@}"

cmake --install "$1" --prefix staged >/dev/null
mv staged prefix
PATH=$scratch/prefix/bin:$PATH

ird demo >demo.txt
grep -qi lava demo.txt
protoc -I prefix/include -o /dev/null ird/v1/service.proto

cmake -S "$tests/consumer" -B consumer -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix" >/dev/null
cmake --build consumer

mkfifo banner
ird-server --listen=127.0.0.1:0 --store=ird.db >banner &
read -r line <banner
export IRD_SERVER=${line##* }
ird mdp create yard prefix/share/ird/examples/yard.yaml
[[ $(consumer/consumer) == mdps/yard ]]
