#!/usr/bin/env bash
# Builds heat.c and runs it on 1, 2 and 4 ranks of this machine. It needs clang-22 and MPICH, which ./test.sh installs.
set -euo pipefail
cd "$(dirname "$0")"
build=$(mktemp -d)
trap 'rm -r "$build"' EXIT

read -ra mpi < <(mpicc -show)
cargo run --quiet --bin enzyme-rules -- cc -O2 heat.c "${mpi[@]:1}" -lm -o "$build/heat"
for ranks in 1 2 4; do
    mpiexec -launcher fork -localhost 127.0.0.1 -hosts 127.0.0.1 -n "$ranks" "$build/heat"
done
