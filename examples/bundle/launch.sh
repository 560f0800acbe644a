#!/bin/sh
# Starts the bundle's program of this file's name, with the libraries and the driver that it needs.
set -eu

self=$(readlink -f "$0")
root=${self%/*}
program=$root/libexec/${self##*/}

# A container gets NVIDIA's libraries from its host, but not the file that tells OpenCL of them.
is_driver_unlisted() {
    set -- /etc/OpenCL/vendors/*.icd
    [ ! -e "$1" ] || { [ -e /dev/nvidiactl ] && ! grep -q nvidia "$@"; }
}

if [ -z "${OCL_ICD_VENDORS-}" ] && is_driver_unlisted; then
    export OCL_ICD_VENDORS="$root/vendors"
fi

# Sets the loader and its path, and tries them.
starts_with() {
    loader=$1 path=$2${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    "$loader" --library-path "$path" "$program" --version >/dev/null 2>&1
}

# The driver may need runtimes as new as the system's, so ours stand in only for older ones. If all
# of this fails, the last attempt is repeated aloud.
starts_with /lib64/ld-linux-x86-64.so.2 "$root/lib" ||
    starts_with /lib64/ld-linux-x86-64.so.2 "$root/lib:$root/lib/c++" ||
    starts_with "$root/lib/glibc/ld-linux-x86-64.so.2" "$root/lib:$root/lib/c++:$root/lib/glibc" ||
    true
exec "$loader" --library-path "$path" "$program" "$@"
