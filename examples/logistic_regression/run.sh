#!/usr/bin/env bash
# Takes fit.c through the command line. It needs clang-22 and OpenBLAS, which ./test.sh installs.
set -euo pipefail
cd "$(dirname "$0")"
clang=${CLANG:-clang-22}
build=$(mktemp -d)
trap 'rm -r "$build"' EXIT

"$clang" -O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops -S -emit-llvm fit.c -o "$build/fit.ll"
cargo run --quiet --bin enzyme-rules -- opt "$build/fit.ll" -o "$build/fit.diff.ll" "$@"
"$clang" -O2 "$build/fit.diff.ll" -lopenblas -lm -o "$build/fit"
"$build/fit"
