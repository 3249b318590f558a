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

find_missing
if ((${#missing[@]})) && command -v apt-get >/dev/null; then
    echo "Installing ${missing[*]}" >&2
    root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || root=(sudo "${root[@]}")
    "${root[@]}" apt-get update -qq || true
    "${root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" || true
    find_missing
fi
if ((${#missing[@]})); then
    echo "error: this crate needs these Debian packages, or their equivalents: ${missing[*]}" >&2
    echo "  help: apt.llvm.org has them; if MLIR 22 is elsewhere, set MLIR_SYS_220_PREFIX and TABLEGEN_220_PREFIX" >&2
    exit 1
fi

set -x
cargo fmt --check
cargo test --locked "$@"
cargo clippy --all-targets --locked -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --no-deps --locked
