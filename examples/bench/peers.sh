#!/bin/sh
# Prints the Python that runs a peer: peers.sh BUILD_DIR NAME
#
# The first call installs requirements/NAME.txt into BUILD_DIR/peers/NAME. Each peer has an
# environment of its own, since they pin different versions of SymPy.
set -eu

usage='usage: peers.sh BUILD_DIR NAME'
environment=$(cd "${1:?$usage}" && pwd)/peers/${2:?$usage}
requirements=$(dirname "$0")/requirements/$2.txt

if [ ! -f "$requirements" ]; then
    echo "peers.sh: no peer is called '$2': $requirements is missing" >&2
    exit 2
fi
if ! cmp -s "$requirements" "$environment/requirements.txt"; then
    python3 -m venv --clear "$environment"
    "$environment/bin/pip" install --quiet -r "$requirements" >&2
    cp "$requirements" "$environment/requirements.txt"
fi
echo "$environment/bin/python"
