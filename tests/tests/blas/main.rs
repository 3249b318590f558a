//! `#[blas_pattern]`, and the rules for BLAS, LAPACK and cuBLAS. The programs `programs/blas_*.c` try how they
//! fit into whole functions.

mod builtin;
mod cublas;
mod emitted;
mod own;
