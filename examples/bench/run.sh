#!/bin/sh
# Runs every benchmark: run.sh BUILD_DIR [arguments of stencil-bench]
#
# First as one process on the best device, and the flow solver on the CPU against lbmpy. Then, where
# there is MPI, on the CPU as RANKS one-thread ranks (default 2), and beside them as one process with
# that many threads. A case to run alone goes first among the arguments.
set -eu

build=${1:?usage: run.sh BUILD_DIR [arguments of stencil-bench]}
bench=$build/examples/stencil-bench
shift
ranks=${RANKS:-2}

"$bench" "$@"

race_lbmpy() {
    printf '\n== Against lbmpy ==\n' >&2
    "$(dirname "$0")/lbmpy.sh" "$build" "$@"
}
case ${1-} in
d3q19) (shift && race_lbmpy "$@") ;;
'' | -*) race_lbmpy "$@" ;;
esac

if ! command -v mpirun >/dev/null || ! ldd "$bench" | grep -q libmpi; then
    echo "Without MPI, the distributed benchmark is left out." >&2
    exit 0
fi

printf '\n== %s ranks of one thread ==\n' "$ranks" >&2
# The Open MPI settings allow root, as in a container, and hardware threads as ranks.
POCL_MAX_PTHREAD_COUNT=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
    OMPI_MCA_rmaps_base_oversubscribe=1 \
    mpirun -np "$ranks" "$bench" "$@" --device cpu

printf '\n== One process of %s threads ==\n' "$ranks" >&2
POCL_MAX_PTHREAD_COUNT=$ranks "$bench" "$@" --device cpu --alone
