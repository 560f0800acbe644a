#!/bin/sh
# Fuzzes the readers, one at a time: run.sh BUILD_DIR [SECONDS [TARGET...]]
#
# Needs clang with libFuzzer (Debian: clang, libclang-rt-dev), and libstencil as a shared library in
# BUILD_DIR. BUILD_DIR/fuzz keeps the corpora, the logs and any input that fails; to see a failure
# again, run BUILD_DIR/fuzz/TARGET on that file.
set -eu

usage='usage: run.sh BUILD_DIR [SECONDS [TARGET...]]'
build=$(cd "${1:?$usage}" && pwd)
seconds=${2:-300}
shift $(($# < 2 ? $# : 2))
[ $# -gt 0 ] ||
    set -- checkpoint dtopo fault fsp model points raster resumed scan scenario segy series stl
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$build/fuzz
mkdir -p "$work/objects"

compile() {
    clang -std=c11 -D_POSIX_C_SOURCE=200809L -O1 -gline-tables-only -I"$root/include" \
        -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fno-sanitize-recover=all \
        -ffp-exception-behavior=maytrap "$@"
}

# An object is out of date if its source or any header is newer.
cd "$root"
gdal=$(lib/io/base/soname.py gdal "$(pkg-config --variable=libdir gdal)" clang)
: >"$work/objects.list"
for source in lib/io/base/*.c lib/io/checkpoint/*.c lib/io/mesh/*.c lib/io/read/*.c \
    lib/io/seismic/*.c lib/io/volume/*.c lib/io/write/csv.c lib/io/write/number.c \
    lib/io/write/vtk_index.c tests/fuzz/target.c; do
    case $source in *without_*) continue ;; esac
    object=$work/objects/$(echo "$source" | tr / _).o
    echo "\"$object\"" >>"$work/objects.list"
    if [ ! -e "$object" ] ||
        [ -n "$(find include lib/io tests/fuzz \( -name '*.h' -o -path "$source" \) -newer "$object")" ]; then
        # shellcheck disable=SC2046 # the flags are separate words
        compile $(pkg-config --cflags netcdf gdal libtiff-4) -DSIO_HAVE_GDAL=1 \
            -DSIO_GDAL_LIBRARY="\"$gdal\"" -c "$source" -o "$object"
    fi
done
python3 tests/fuzz/seeds.py "$work/corpus"

status=0
for target; do
    # shellcheck disable=SC2046
    compile -fsanitize=fuzzer "tests/fuzz/$target.c" "@$work/objects.list" -o "$work/$target" \
        -L"$build/lib" -Wl,-rpath,"$build/lib" -lstencil \
        $(pkg-config --libs netcdf zlib libtiff-4) -lsegyio -lm
    # No input is above 8 KiB, so an allocation of 64 MiB has believed a header.
    if "$work/$target" -max_total_time="$seconds" -max_len=8192 -len_control=0 -timeout=10 \
        -malloc_limit_mb=64 -rss_limit_mb=1024 -artifact_prefix="$work/$target-" \
        "$work/corpus/$target" >"$work/$target.log" 2>&1; then
        echo "$target: $(tail -n 1 "$work/$target.log")"
    else
        echo "$target: FAILED; see $work/$target.log"
        status=1
    fi
done
exit $status
