# shellcheck shell=bash
# Run the tests under ASan and UBSan, then the core's under TSan: sanitize [address|thread] [CTEST_OPTION...]
kinds=(address thread)
if [[ ${1:-} == address || ${1:-} == thread ]]; then
  kinds=("$1")
  shift
fi

need test
for kind in "${kinds[@]}"; do
  folder=build-$kind
  # Debian's gRPC is not instrumented, and TSan takes its locking for races.
  if [[ $kind == thread ]]; then sanitizers=thread part=tests/core/; else sanitizers=address,undefined part=; fi
  configure "$folder" -DIRD_SANITIZE=$sanitizers -DCMAKE_CXX_FLAGS_RELEASE=-O1 \
    -DCMAKE_COMPILE_WARNING_AS_ERROR=OFF
  ninja -C "$folder" -j "$(nproc)" "${part}all"
  UBSAN_OPTIONS=print_stacktrace=1 TSAN_OPTIONS=halt_on_error=1 \
    LSAN_OPTIONS="suppressions='$PWD/tools/leaks.supp':print_suppressions=0" \
    ctest --test-dir "$folder/$part" -j "$(nproc)" --output-on-failure --no-tests=error "$@"
done
