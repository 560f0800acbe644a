#!/bin/sh
# Runs every benchmark: run.sh BUILD_DIR [arguments of stencil-bench]
#
# First as one process on the best device, and on the CPU against other libraries. Then, where
# there is MPI, on the CPU as RANKS one-thread ranks (default 2), and beside them as one process with
# that many threads. A case to run alone goes first among the arguments.
set -eu

build=${1:?usage: run.sh BUILD_DIR [arguments of stencil-bench]}
bench=$build/examples/stencil-bench
shift
ranks=${RANKS:-2}

"$bench" "$@"

# race CASE SCRIPT PEERS [arguments], unless the arguments name another case.
race() {
    name=$1 script=$2 peers=$3
    shift 3
    case ${1-} in
    "$name") shift ;;
    '' | -*) ;;
    *) return 0 ;;
    esac
    printf '\n== Against %s ==\n' "$peers" >&2
    "$(dirname "$0")/$script" "$build" "$@"
}
race d3q19 lbmpy.sh lbmpy "$@"
race heat heat.sh 'Devito and pystencils' "$@"
for CASES in acoustic shot; do
    export CASES
    race "$CASES" acoustic.sh Devito "$@"
done
race poisson hypre.sh hypre "$@"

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
