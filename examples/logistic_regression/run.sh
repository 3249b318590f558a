#!/usr/bin/env bash
# Builds fit.c and runs it. It needs clang-22 and OpenBLAS, which ./test.sh installs.
set -euo pipefail
cd "$(dirname "$0")"
build=$(mktemp -d)
trap 'rm -r "$build"' EXIT

cargo run --quiet --bin enzyme-rules -- cc -O2 "$@" fit.c -lopenblas -lm -o "$build/fit"
"$build/fit"
