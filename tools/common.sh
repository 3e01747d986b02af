# shellcheck shell=bash
# What the tasks of ./dev share.

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# need LIST...: installs whatever is missing of the packages in tools/packages/LIST*.txt.
need() {
  local list package missing=() installed
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n')
  for list in "$@"; do
    while read -r package; do
      grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
    done < <(sed 's/#.*//' "tools/packages/$list"*.txt | xargs -n 1)
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# With these, checkouts in different folders share ccache's results, precompiled headers included.
export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local folder=$1
  shift
  need build
  [[ -f $folder/build.ninja ]] || cmake -S . -B "$folder" -G Ninja --log-level=WARNING \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_COMPILE_WARNING_AS_ERROR=ON \
    -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=mold "$@"
}

# build [TARGET...]
build() {
  configure build
  ninja -C build -j "$(nproc)" "$@"
}
