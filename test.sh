#!/usr/bin/env bash
# Runs the tests, after installing the programs and libraries that they need. Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")"

has_program() { command -v "$1" >/dev/null; }
has_library() { [[ $(cc -print-file-name="$1") == */* ]]; }

find_missing() {
    missing=()
    has_program "${CLANG:-clang-22}" || missing+=(clang-22)
    has_program "${FLANG:-flang-22}" || missing+=(flang-22)
    [[ -e $("${CLANG:-clang-22}" -print-resource-dir 2>/dev/null)/include/omp.h ]] || missing+=(libomp-22-dev)
    [[ -e $("${CLANG:-clang-22}" -print-resource-dir 2>/dev/null)/include/sanitizer ]] || missing+=(libclang-rt-22-dev)
    has_program g++ || missing+=(g++)
    has_program "${MPIEXEC:-mpiexec}" || missing+=(mpich)
    has_program "${MPICC:-mpicc}" && [[ -n ${MPICC:-} || -e /usr/include/$(uname -m)-linux-gnu/mpich/mpi.h ]] || missing+=(libmpich-dev)
    [[ -d /usr/include/eigen3 ]] || missing+=(libeigen3-dev)
    [[ -d /usr/include/boost/numeric/odeint ]] || missing+=(libboost-dev)
    has_program valgrind || missing+=(valgrind)
    has_program make || missing+=(make)
    has_program cmake || missing+=(cmake)
    has_program ld.lld-22 || missing+=(lld-22)
    has_program llvm-config-22 || missing+=(llvm-22)
    [[ -e $(llvm-config-22 --includedir 2>/dev/null)/llvm/Pass.h ]] || missing+=(llvm-22-dev)
    has_program cc && has_library libopenblas.so || missing+=(libopenblas-dev)
    [[ -e ${REFERENCE_BLAS:-/usr/lib/$(uname -m)-linux-gnu/blas/libblas.so.3} ]] || missing+=(libblas3)
    [[ -e ${REFERENCE_LAPACK:-/usr/lib/$(uname -m)-linux-gnu/lapack/liblapack.so.3} ]] || missing+=(liblapack3)
}

source .ci/packages.sh
install_missing "apt.llvm.org has clang-22; if your clang 22 has another name, set CLANG"

cargo test --workspace "$@"
