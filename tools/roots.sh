# shellcheck shell=bash
# Minimal Debian roots, in which tasks try the last commit on other systems.

# make_root NAME SUITE: sets $root to build-NAME, and clones the last commit into its /src.
make_root() {
  need bare
  root=$PWD/build-$1
  [[ -f $root/etc/debian_version ]] || as_root debootstrap --variant=minbase "$2" "$root"
  as_root rm -rf "$root/src"
  as_root git -c safe.directory='*' clone --quiet "file://$PWD" "$root/src"
  # Packages that bring a service must not start it.
  printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin "$root/usr/sbin/policy-rc.d"
  as_root cp /etc/hosts /etc/resolv.conf "$root/etc"
}

# inside COMMAND...: runs it in /src of $root. The mounts and the processes end with their namespaces.
inside() {
  # shellcheck disable=SC2016
  as_root unshare --mount --pid --fork --kill-child sh -ec '
    mount -t proc proc "$0/proc"
    mount --rbind /dev "$0/dev"
    exec chroot "$0" env -i -C /src HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin:/sbin:/bin "$@"' "$root" "$@"
}

# install_inside LIST: the packages of tools/packages/LIST.txt.
install_inside() {
  local packages
  read -ra packages < <(sed 's/#.*//' "tools/packages/$1.txt" | xargs)
  inside apt-get update -qq
  inside env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
}

# serve COMMAND...: runs that ird-server on a free port until this script ends, and sets $IRD_SERVER.
serve() {
  local banner
  read -r banner < <(exec "$@" --listen=127.0.0.1:0 --store=:memory:)
  # shellcheck disable=SC2064
  trap "kill $!" EXIT
  export IRD_SERVER=${banner##* }
}
