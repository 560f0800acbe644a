#!/bin/sh
# Races the Poisson solver against hypre: hypre.sh BUILD_DIR [arguments of stencil-bench]
#
# The library runs as one process, and then like hypre as RANKS one-thread ranks (default 2). SIZES
# lists the races (default: 2048x2048 200x200x200). Each starts with empty kernel caches, so that
# its first run is cold.
set -eu

build=$(cd "${1:?usage: hypre.sh BUILD_DIR [arguments of stencil-bench]}" && pwd)
shift
if ! ninja -C "$build" -t query examples/bench/poisson-peer >/dev/null 2>&1; then
    echo "Without MPI and hypre (Debian: libhypre-dev), that race is left out." >&2
    exit 0
fi
ninja --quiet -C "$build" examples/bench/poisson-peer >&2
PEER=$build/examples/bench/poisson-peer
RANKS=${RANKS:-2}
caches=$(mktemp -d)
trap 'rm -rf "$caches"' EXIT
export PEER RANKS

# The peer's shell expands these. The Open MPI settings are those of suite.py.
# shellcheck disable=SC2016
peer='POCL_MAX_PTHREAD_COUNT=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
    OMPI_MCA_rmaps_base_oversubscribe=1 mpirun -np "$RANKS" "$PEER" --device cpu'

for size in ${SIZES:-2048x2048 200x200x200}; do
    POCL_CACHE_DIR=$caches/$size XDG_CACHE_HOME=$caches/$size POCL_MAX_PTHREAD_COUNT=$RANKS \
        "$build/examples/stencil-bench" poisson --size "$size" "$@" --device cpu --peer "$peer"
done
