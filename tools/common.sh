# shellcheck shell=bash
# What the tasks of ./dev share.

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Debian from 12 and Ubuntu from 24.04 have packages that are new enough.
has_packages() {
  [[ -z ${IRD_CONDA:-} ]] && grep -qsE '^(1[2-9]|trixie|forky)' /etc/debian_version
}

# Runs ./dev again inside the conda-forge environment of tools/environment.yaml.
enter_conda() {
  local conda prefix=$PWD/build-conda
  if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "Beyond Debian, ./dev needs micromamba, mamba or conda: see docs/install.md" >&2
    exit 1
  fi
  if ! cmp -s tools/environment.yaml "$prefix/environment.yaml"; then
    rm -rf "$prefix"
    "$conda" env create --yes --quiet --prefix "$prefix" --file tools/environment.yaml
    cp tools/environment.yaml "$prefix"
  fi
  IRD_CONDA=entered PYTHON=$prefix/bin/python exec "$conda" run --prefix "$prefix" ./dev "$@"
}

# need LIST...: installs whatever is missing of the packages in tools/packages/LIST*.txt.
need() {
  local list package missing=() installed
  has_packages || return 0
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
  local folder=$1 strict=OFF
  shift
  # A compiler that the project is not linted with may have new warnings, which should stop nobody.
  if has_packages && grep -q ^12 /etc/debian_version; then strict=ON; fi
  need build
  [[ -f $folder/build.ninja ]] || cmake -S . -B "$folder" -G Ninja --log-level=WARNING \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_COMPILE_WARNING_AS_ERROR=$strict \
    -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" -DCMAKE_EXE_LINKER_FLAGS="${LDFLAGS:-} -fuse-ld=mold" "$@"
}

# build [TARGET...]
build() {
  configure build
  ninja -C build -j "$(nproc)" "$@"
}
