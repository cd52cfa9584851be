#!/usr/bin/env bash
# usage: bare-debian.sh ROOT [MAKE_TARGET...]   As root: runs the README's commands on HEAD in a bare Debian 12.
# The root is made by debootstrap if the folder is not there. It gets this machine's name servers and certificates.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$(realpath -m "${1:?usage: bare-debian.sh ROOT [MAKE_TARGET...]}")
shift
(($#)) || set -- race test

if [[ ! -d $root ]]; then
  scripts/setup.sh debootstrap
  debootstrap --variant=minbase bookworm "$root" >/dev/null
  cp /etc/hosts /etc/resolv.conf "$root/etc"
  if [[ -n ${NODE_EXTRA_CA_CERTS:-} ]]; then
    install -D -m 644 "$NODE_EXTRA_CA_CERTS" "$root/etc/extra-ca.crt"
  fi
fi
rm -rf "$root/chicane"
git clone --quiet . "$root/chicane"

# The mounts end with the namespace.
# shellcheck disable=SC2016 # the inner shells expand these
unshare --mount bash -ec '
  mount -t proc proc "$0/proc"
  mount --rbind /dev "$0/dev"
  exec chroot "$0" env -i HOME=/root PATH=/usr/sbin:/usr/bin ${NODE_EXTRA_CA_CERTS:+NODE_EXTRA_CA_CERTS=/etc/extra-ca.crt} \
    bash -ec "cd /chicane && scripts/setup.sh && make $*"' "$root" "$@"
