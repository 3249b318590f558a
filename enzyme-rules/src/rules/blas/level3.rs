//! Operations on matrices.

use crate::blas_pattern;

/// The product of general matrices.
#[blas_pattern]
pub fn gemm(
    layout: Layout, transa: Trans, transb: Trans, m: Len, n: Len, k: Len, alpha: Scalar,
    #[shape(m, k, op = transa)] a: Matrix, #[shape(k, n, op = transb)] b: Matrix,
    beta: Scalar, #[shape(m, n)] c: &mut Matrix,
) {
    c = alpha * a * b + beta * c;
}

/// The product of a symmetric and a general matrix.
#[blas_pattern]
pub fn symm(
    layout: Layout, side: Side, uplo: Uplo, m: Len, n: Len, alpha: Scalar,
    #[shape(if side == Left { m } else { n }, symmetric = uplo)] a: Matrix,
    #[shape(m, n)] b: Matrix, beta: Scalar, #[shape(m, n)] c: &mut Matrix,
) {
    if side == Left { c = alpha * a * b + beta * c } else { c = alpha * b * a + beta * c }
}

/// The product of a Hermitian and a general matrix.
#[blas_pattern(precisions = "cz")]
pub fn hemm(
    layout: Layout, side: Side, uplo: Uplo, m: Len, n: Len, alpha: Scalar,
    #[shape(if side == Left { m } else { n }, hermitian = uplo)] a: Matrix,
    #[shape(m, n)] b: Matrix, beta: Scalar, #[shape(m, n)] c: &mut Matrix,
) {
    if side == Left { c = alpha * a * b + beta * c } else { c = alpha * b * a + beta * c }
}

/// A symmetric update of rank k.
#[blas_pattern]
pub fn syrk(
    layout: Layout, uplo: Uplo, trans: Trans, n: Len, k: Len, alpha: Scalar, #[shape(n, k, op = trans)] a: Matrix,
    beta: Scalar, #[shape(n, symmetric = uplo)] c: &mut Matrix,
) {
    c = alpha * a * a.t() + beta * c;
}

/// A Hermitian update of rank k.
#[blas_pattern(precisions = "cz")]
pub fn herk(
    layout: Layout, uplo: Uplo, trans: Trans, n: Len, k: Len, alpha: Real, #[shape(n, k, op = trans)] a: Matrix,
    beta: Real, #[shape(n, hermitian = uplo)] c: &mut Matrix,
) {
    c = alpha * a * a.h() + beta * c;
}

/// A symmetric update of rank 2k.
#[blas_pattern]
pub fn syr2k(
    layout: Layout, uplo: Uplo, trans: Trans, n: Len, k: Len, alpha: Scalar,
    #[shape(n, k, op = trans)] a: Matrix, #[shape(n, k, op = trans)] b: Matrix,
    beta: Scalar, #[shape(n, symmetric = uplo)] c: &mut Matrix,
) {
    c = alpha * a * b.t() + alpha * b * a.t() + beta * c;
}

/// A Hermitian update of rank 2k.
#[blas_pattern(precisions = "cz")]
pub fn her2k(
    layout: Layout, uplo: Uplo, trans: Trans, n: Len, k: Len, alpha: Scalar,
    #[shape(n, k, op = trans)] a: Matrix, #[shape(n, k, op = trans)] b: Matrix,
    beta: Real, #[shape(n, hermitian = uplo)] c: &mut Matrix,
) {
    c = alpha * a * b.h() + conj(alpha) * b * a.h() + beta * c;
}

/// The product of a triangular and a general matrix.
#[blas_pattern(conventions = "fortran, cblas, cublas_legacy, cublas_fortran")]
pub fn trmm(
    layout: Layout, side: Side, uplo: Uplo, transa: Trans, diag: Diag, m: Len, n: Len, alpha: Scalar,
    #[shape(if side == Left { m } else { n }, op = transa, triangular = uplo, diag = diag)] a: Matrix,
    #[shape(m, n)] b: &mut Matrix,
) {
    if side == Left { b = alpha * a * b } else { b = alpha * b * a }
}

/// The same product as cuBLAS has it, with a result that may or may not be `b`.
#[blas_pattern(name = "trmm", conventions = "cublas")]
pub fn trmm_out_of_place(
    side: Side, uplo: Uplo, transa: Trans, diag: Diag, m: Len, n: Len, alpha: Scalar,
    #[shape(if side == Left { m } else { n }, op = transa, triangular = uplo, diag = diag)] a: Matrix,
    #[shape(m, n)] b: Matrix, #[shape(m, n)] c: &mut Matrix,
) {
    if same(b, c) {
        if side == Left { c = alpha * a * c } else { c = alpha * c * a }
    } else if side == Left { c = alpha * a * b } else { c = alpha * b * a }
}

/// Solves with a triangular matrix.
#[blas_pattern]
pub fn trsm(
    layout: Layout, side: Side, uplo: Uplo, transa: Trans, diag: Diag, m: Len, n: Len, alpha: Scalar,
    #[shape(if side == Left { m } else { n }, op = transa, triangular = uplo, diag = diag)] a: Matrix,
    #[shape(m, n)] b: &mut Matrix,
) {
    if side == Left { b = inv(a) * (alpha * b) } else { b = (alpha * b) * inv(a) }
}
