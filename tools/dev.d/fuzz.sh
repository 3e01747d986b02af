# shellcheck shell=bash
# Run libFuzzer for SECONDS (600) on each fuzzer, or on those named: fuzz [SECONDS] [NAME...]
seconds=600
if [[ ${1:-} =~ ^[1-9][0-9]*$ ]]; then
  seconds=$1
  shift
fi

need fuzz
configure build-fuzz -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 \
  -DCMAKE_CXX_FLAGS_RELEASE=-O1 -DCMAKE_COMPILE_WARNING_AS_ERROR=OFF \
  -DIRD_SANITIZE=fuzzer-no-link,address,undefined
ninja -C build-fuzz build.ninja
fuzzers=("$@")
(($#)) || mapfile -t fuzzers < <(basename -s .arguments build-fuzz/fuzzers/*.arguments)
ninja -C build-fuzz -j "$(nproc)" "${fuzzers[@]}"

# The corpus is kept, so each run goes on from the last. Inputs that fail are saved beside it.
for name in "${fuzzers[@]}"; do
  fuzzer=build-fuzz/fuzzers/$name
  mapfile -t arguments <"$fuzzer.arguments"
  mkdir -p "$fuzzer.corpus"
  if ! "$fuzzer" -max_total_time="$seconds" -timeout=30 -rss_limit_mb=2048 -malloc_limit_mb=1024 \
    -entropic_scale_per_exec_time=1 -artifact_prefix="$fuzzer." \
    "$fuzzer.corpus" "${arguments[@]}" >"$fuzzer.log" 2>&1; then
    grep -v '^#[0-9]' "$fuzzer.log" | tail -n 80
    exit 1
  fi
  echo "$name: $(grep '^Done' "$fuzzer.log"), $(grep -o 'cov: [0-9]*' "$fuzzer.log" | tail -n 1), no fault"
done
