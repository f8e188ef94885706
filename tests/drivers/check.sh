#!/bin/sh
# usage: tests/drivers/check.sh BUILD llvmpipe|softpipe|gpu SIZES [CASE...]
# Shows that check raises no false alarm on a driver: with final alone, and with every target.
# A driver that breaks the rules has a list beside this script of the finals that fail.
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
    known=$(dirname "$0")/$driver-$size.txt
    echo "$driver at $size"
    if [ -f "$known" ]; then
        "$build/goldrast" check "$captures" "$@" --size "$size" --final-only --expected-failures "$known" || status=1
    else
        "$build/goldrast" check "$captures" "$@" --size "$size" --final-only || status=1
        "$build/goldrast" check "$captures" "$@" --size "$size" || status=1
    fi
    [ $status -ne 0 ] || rm -r "$captures"
done
exit $status
