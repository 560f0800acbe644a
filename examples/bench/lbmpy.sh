#!/bin/sh
# Races the D3Q19 cavity against lbmpy: lbmpy.sh BUILD_DIR [arguments of stencil-bench]
#
# STORAGES lists the races (default: f32 f64 f16); 16-bit storage meets lbmpy's fp32. lbmpy tries
# all its settings before each, unless LBMPY_SETTING names one. It is installed under BUILD_DIR.
set -eu

build=$(cd "${1:?usage: lbmpy.sh BUILD_DIR [arguments of stencil-bench]}" && pwd)
shift
BENCH_SOURCES=$(dirname "$0")
PEERS=$build/peers
export BENCH_SOURCES PEERS

if ! cmp -s "$BENCH_SOURCES/requirements.txt" "$PEERS/requirements.txt"; then
    python3 -m venv --clear "$PEERS"
    "$PEERS/bin/pip" install --quiet -r "$BENCH_SOURCES/requirements.txt" >&2
    cp "$BENCH_SOURCES/requirements.txt" "$PEERS"
fi

# The peer's shell expands these, so that no path needs quoting twice.
# shellcheck disable=SC2016
peer='XDG_CACHE_HOME="$PEERS/cache" XDG_CONFIG_HOME="$PEERS/cache" "$PEERS/bin/python" \
    "$BENCH_SOURCES/lbmpy_peer.py" ${LBMPY_SETTING:+--only "$LBMPY_SETTING"}'

for storage in ${STORAGES:-f32 f64 f16}; do
    flag=--precision
    [ "$storage" != f16 ] || flag=--storage
    "$build/examples/stencil-bench" d3q19 "$@" "$flag" "$storage" --device cpu --peer "$peer"
done
