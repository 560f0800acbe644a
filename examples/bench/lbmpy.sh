#!/bin/sh
# Races a D3Q19 flow against lbmpy: lbmpy.sh BUILD_DIR [arguments of stencil-bench]
#
# STORAGES lists the races (default: f32 f64 f16); 16-bit storage meets lbmpy's fp32. lbmpy tries
# all its settings before each, unless LBMPY_SETTING names one. It is installed under BUILD_DIR.
set -eu

build=$(cd "${1:?usage: lbmpy.sh BUILD_DIR [arguments of stencil-bench]}" && pwd)
shift
BENCH_SOURCES=$(dirname "$0")
PEER_PYTHON=$("$BENCH_SOURCES/peers.sh" "$build" lbmpy)
PEER_CACHE=$build/peers/cache
export BENCH_SOURCES PEER_PYTHON PEER_CACHE

# The peer's shell expands these, so that no path needs quoting twice.
# shellcheck disable=SC2016
peer='XDG_CACHE_HOME="$PEER_CACHE" XDG_CONFIG_HOME="$PEER_CACHE" "$PEER_PYTHON" \
    "$BENCH_SOURCES/lbmpy_peer.py" ${LBMPY_SETTING:+--only "$LBMPY_SETTING"}'

for storage in ${STORAGES:-f32 f64 f16}; do
    flag=--precision
    [ "$storage" != f16 ] || flag=--storage
    "$build/examples/stencil-bench" d3q19 "$@" "$flag" "$storage" --device cpu --peer "$peer"
done
