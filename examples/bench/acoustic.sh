#!/bin/sh
# Races the acoustic solver against Devito: acoustic.sh BUILD_DIR [arguments of stencil-bench]
#
# CASES lists the races (default: acoustic shot). Devito tries all its settings before each, unless
# PEER_SETTING names one. It is installed under BUILD_DIR.
set -eu

build=$(cd "${1:?usage: acoustic.sh BUILD_DIR [arguments of stencil-bench]}" && pwd)
shift
BENCH_SOURCES=$(dirname "$0")
PEER_PYTHON=$("$BENCH_SOURCES/peers.sh" "$build" devito)
PEER_CACHE=$build/peers/cache
export BENCH_SOURCES PEER_PYTHON PEER_CACHE
mkdir -p "$PEER_CACHE"

# The peer's shell expands these, so that no path needs quoting twice.
# shellcheck disable=SC2016
peer='TMPDIR="$PEER_CACHE" "$PEER_PYTHON" -B "$BENCH_SOURCES/acoustic_devito.py" \
    ${PEER_SETTING:+--only "$PEER_SETTING"}'

for name in ${CASES:-acoustic shot}; do
    "$build/examples/stencil-bench" "$name" "$@" --device cpu --peer "$peer"
done
