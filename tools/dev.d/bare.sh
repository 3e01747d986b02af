# shellcheck shell=bash
# Run a task (demo, then test) on the last commit in a minimal Debian root, to expose missing dependencies.
need bare
root=build-bare
[[ -f $root/etc/debian_version ]] || as_root debootstrap --variant=minbase bookworm "$root"
as_root rm -rf "$root/src"
as_root git -c safe.directory='*' clone --quiet "file://$PWD" "$root/src"
# Packages that bring a service must not start it.
printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin "$root/usr/sbin/policy-rc.d"
as_root cp /etc/hosts /etc/resolv.conf "$root/etc"

# The mounts and the processes end with their namespaces.
inside() {
  # shellcheck disable=SC2016
  as_root unshare --mount --pid --fork --kill-child sh -ec '
    mount -t proc proc "$0/proc"
    mount --rbind /dev "$0/dev"
    exec chroot "$0" env -i HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin /src/dev "$@"' "$root" "$@"
}
if (($#)); then
  inside "$@"
else
  inside demo
  inside test
fi
