#!/bin/sh
# Races the heat solver and a user kernel against Devito and pystencils:
#     heat.sh BUILD_DIR [arguments of stencil-bench]
#
# Each peer first tries all its settings. They are installed under BUILD_DIR.
set -eu

build=$(cd "${1:?usage: heat.sh BUILD_DIR [arguments of stencil-bench]}" && pwd)
shift
BENCH_SOURCES=$(dirname "$0")
DEVITO_PYTHON=$("$BENCH_SOURCES/peers.sh" "$build" devito)
PYSTENCILS_PYTHON=$("$BENCH_SOURCES/peers.sh" "$build" lbmpy)
PEER_CACHE=$build/peers/cache
export BENCH_SOURCES DEVITO_PYTHON PYSTENCILS_PYTHON PEER_CACHE
mkdir -p "$PEER_CACHE"

# The peers' shells expand these, so that no path needs quoting twice.
# shellcheck disable=SC2016
"$build/examples/stencil-bench" heat "$@" --device cpu \
    --peer 'TMPDIR="$PEER_CACHE" "$DEVITO_PYTHON" -B "$BENCH_SOURCES/heat_devito.py"' \
    --second-peer 'XDG_CACHE_HOME="$PEER_CACHE" XDG_CONFIG_HOME="$PEER_CACHE" \
        "$PYSTENCILS_PYTHON" -B "$BENCH_SOURCES/heat_pystencils.py"'
