#!/bin/sh
# usage: tests/drivers/check.sh BUILD llvmpipe|softpipe|gpu SIZES [CASE...]
# Shows that check raises no false alarm on a driver: with final alone, and with every target.
# A driver that breaks the rules has lists beside this script: DRIVER-SIZE.txt of the finals that fail, and
# DRIVER-SIZE-targets.txt of the further cases that fail in other targets.
set -eu
build=$1 driver=$2 sizes=$3
shift 3
[ $# -gt 0 ] || set -- '*'

case $driver in
llvmpipe) export LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=llvmpipe ;;
softpipe) export LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=softpipe MESA_GL_VERSION_OVERRIDE=4.5 MESA_GLSL_VERSION_OVERRIDE=450 ;;
gpu) ;;
*) echo "unknown driver $driver: give llvmpipe, softpipe or gpu" >&2 && exit 2 ;;
esac

status=0
for size in $sizes; do
    captures=$build/captures/$driver-$size
    "$build/goldrast-gl" render "$@" --math native --size "$size" -o "$captures" > /dev/null
    echo "$driver at $size"
    known=$captures/known-failures.txt
    : > "$known"
    for mode in --final-only ''; do
        list=$(dirname "$0")/$driver-$size$([ -n "$mode" ] || echo -targets).txt
        [ ! -f "$list" ] || cat "$list" >> "$known"
        "$build/goldrast" check "$captures" "$@" --size "$size" ${mode:+"$mode"} --expected-failures "$known" || status=1
    done
    [ $status -ne 0 ] || rm -r "$captures"
done
exit $status
