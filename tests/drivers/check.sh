#!/bin/sh
# usage: tests/drivers/check.sh BUILD llvmpipe|softpipe|gpu SIZES [CASE...]
# Shows that check raises no false alarm on a driver: with every target, and with final alone.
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
failures=$(dirname "$0")/$driver-failures.txt
[ -f "$failures" ] || failures=/dev/null

status=0
for size in $sizes; do
    captures=$build/captures/$driver-$size
    "$build/goldrast-gl" render "$@" --math native --size "$size" -o "$captures" > /dev/null
    for targets in --final-only ''; do
        echo "$driver at $size $targets"
        # shellcheck disable=SC2086
        "$build/goldrast" check "$captures" "$@" --size "$size" $targets --expected-failures "$failures" || status=1
    done
    [ $status -ne 0 ] || rm -r "$captures"
done
exit $status
