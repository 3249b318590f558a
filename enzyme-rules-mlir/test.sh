#!/usr/bin/env bash
# All that a change to this crate must pass, after installing MLIR 22. Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")"

prefix=${MLIR_SYS_220_PREFIX:-/usr/lib/llvm-22}

find_missing() {
    missing=()
    [[ -e $prefix/include/llvm/TableGen/Record.h ]] || missing+=(llvm-22-dev)
    [[ -e $prefix/include/mlir-c/IR.h ]] || missing+=(libmlir-22-dev)
    [[ -x $prefix/bin/mlir-translate ]] || missing+=(mlir-22-tools)
    # melior's build runs bindgen, compiles C++, and links LLVM's archives for TableGen.
    [[ -x $prefix/bin/clang ]] || missing+=(clang-22)
    [[ -e $prefix/lib/libPolly.a ]] || missing+=(libpolly-22-dev)
    command -v g++ >/dev/null || missing+=(g++)
    for pair in z:zlib1g-dev zstd:libzstd-dev xml2:libxml2-dev z3:libz3-dev; do
        [[ $(cc -print-file-name="lib${pair%:*}.so") == */* ]] || missing+=("${pair#*:}")
    done
}

source ../.ci/packages.sh
install_missing "apt.llvm.org has them; if MLIR 22 is elsewhere, set MLIR_SYS_220_PREFIX and TABLEGEN_220_PREFIX"

set -x
cargo fmt --check
cargo test --locked "$@"
cargo clippy --all-targets --locked -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --no-deps --locked
