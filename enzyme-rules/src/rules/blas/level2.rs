//! Operations on a matrix and vectors.

use crate::blas_pattern;

/// A general matrix times a vector. With an empty matrix it does not even scale `y`.
#[blas_pattern(unless = m == 0 || n == 0)]
pub fn gemv(
    layout: Layout, trans: Trans, m: Len, n: Len, alpha: Scalar, #[shape(m, n)] a: Matrix,
    #[shape(if trans == NoTrans { n } else { m })] x: Vector, beta: Scalar,
    #[shape(if trans == NoTrans { m } else { n })] y: &mut Vector,
) {
    y = alpha * op(trans, a) * x + beta * y;
}

/// A band matrix times a vector. With an empty matrix it does not even scale `y`.
#[blas_pattern(unless = m == 0 || n == 0)]
pub fn gbmv(
    layout: Layout, trans: Trans, m: Len, n: Len, kl: Len, ku: Len,
    alpha: Scalar, #[shape(m, n, band = (kl, ku))] a: Matrix,
    #[shape(if trans == NoTrans { n } else { m })] x: Vector, beta: Scalar,
    #[shape(if trans == NoTrans { m } else { n })] y: &mut Vector,
) {
    y = alpha * op(trans, a) * x + beta * y;
}

/// A symmetric matrix times a vector.
#[blas_pattern(precisions = "sd")]
pub fn symv(
    layout: Layout, uplo: Uplo, n: Len, alpha: Scalar,
    #[shape(n, symmetric = uplo)] a: Matrix,
    #[shape(n)] x: Vector, beta: Scalar, #[shape(n)] y: &mut Vector,
) {
    y = alpha * a * x + beta * y;
}

/// A symmetric band matrix times a vector.
#[blas_pattern(precisions = "sd")]
pub fn sbmv(
    layout: Layout, uplo: Uplo, n: Len, k: Len, alpha: Scalar,
    #[shape(n, symmetric = uplo, band = k)] a: Matrix,
    #[shape(n)] x: Vector, beta: Scalar, #[shape(n)] y: &mut Vector,
) {
    y = alpha * a * x + beta * y;
}

/// A packed symmetric matrix times a vector.
#[blas_pattern(precisions = "sd")]
pub fn spmv(
    layout: Layout, uplo: Uplo, n: Len, alpha: Scalar,
    #[shape(n, symmetric = uplo, packed)] a: Array,
    #[shape(n)] x: Vector, beta: Scalar, #[shape(n)] y: &mut Vector,
) {
    y = alpha * a * x + beta * y;
}

/// A Hermitian matrix times a vector.
#[blas_pattern(precisions = "cz")]
pub fn hemv(
    layout: Layout, uplo: Uplo, n: Len, alpha: Scalar,
    #[shape(n, hermitian = uplo)] a: Matrix,
    #[shape(n)] x: Vector, beta: Scalar, #[shape(n)] y: &mut Vector,
) {
    y = alpha * a * x + beta * y;
}

/// A Hermitian band matrix times a vector.
#[blas_pattern(precisions = "cz")]
pub fn hbmv(
    layout: Layout, uplo: Uplo, n: Len, k: Len, alpha: Scalar,
    #[shape(n, hermitian = uplo, band = k)] a: Matrix,
    #[shape(n)] x: Vector, beta: Scalar, #[shape(n)] y: &mut Vector,
) {
    y = alpha * a * x + beta * y;
}

/// A packed Hermitian matrix times a vector.
#[blas_pattern(precisions = "cz")]
pub fn hpmv(
    layout: Layout, uplo: Uplo, n: Len, alpha: Scalar,
    #[shape(n, hermitian = uplo, packed)] a: Array,
    #[shape(n)] x: Vector, beta: Scalar, #[shape(n)] y: &mut Vector,
) {
    y = alpha * a * x + beta * y;
}

/// A triangular matrix times a vector.
#[blas_pattern]
pub fn trmv(
    layout: Layout, uplo: Uplo, trans: Trans, diag: Diag, n: Len,
    #[shape(n, op = trans, triangular = uplo, diag = diag)] a: Matrix, #[shape(n)] x: &mut Vector,
) {
    x = a * x;
}

/// A triangular band matrix times a vector.
#[blas_pattern]
pub fn tbmv(
    layout: Layout, uplo: Uplo, trans: Trans, diag: Diag, n: Len, k: Len,
    #[shape(n, op = trans, triangular = uplo, diag = diag, band = k)] a: Matrix, #[shape(n)] x: &mut Vector,
) {
    x = a * x;
}

/// A packed triangular matrix times a vector.
#[blas_pattern]
pub fn tpmv(
    layout: Layout, uplo: Uplo, trans: Trans, diag: Diag, n: Len,
    #[shape(n, op = trans, triangular = uplo, diag = diag, packed)] a: Array, #[shape(n)] x: &mut Vector,
) {
    x = a * x;
}

/// Solves with a triangular matrix.
#[blas_pattern]
pub fn trsv(
    layout: Layout, uplo: Uplo, trans: Trans, diag: Diag, n: Len,
    #[shape(n, op = trans, triangular = uplo, diag = diag)] a: Matrix, #[shape(n)] x: &mut Vector,
) {
    x = inv(a) * x;
}

/// Solves with a triangular band matrix.
#[blas_pattern]
pub fn tbsv(
    layout: Layout, uplo: Uplo, trans: Trans, diag: Diag, n: Len, k: Len,
    #[shape(n, op = trans, triangular = uplo, diag = diag, band = k)] a: Matrix, #[shape(n)] x: &mut Vector,
) {
    x = inv(a) * x;
}

/// Solves with a packed triangular matrix.
#[blas_pattern]
pub fn tpsv(
    layout: Layout, uplo: Uplo, trans: Trans, diag: Diag, n: Len,
    #[shape(n, op = trans, triangular = uplo, diag = diag, packed)] a: Array, #[shape(n)] x: &mut Vector,
) {
    x = inv(a) * x;
}

/// A real update of rank one.
#[blas_pattern(precisions = "sd")]
pub fn ger(
    layout: Layout, m: Len, n: Len, alpha: Scalar,
    #[shape(m)] x: Vector, #[shape(n)] y: Vector, #[shape(m, n)] a: &mut Matrix,
) {
    a += alpha * x * y.t();
}

/// A complex update of rank one, without conjugation.
#[blas_pattern(precisions = "cz")]
pub fn geru(
    layout: Layout, m: Len, n: Len, alpha: Scalar,
    #[shape(m)] x: Vector, #[shape(n)] y: Vector, #[shape(m, n)] a: &mut Matrix,
) {
    a += alpha * x * y.t();
}

/// A complex update of rank one, with `y` conjugated.
#[blas_pattern(precisions = "cz")]
pub fn gerc(
    layout: Layout, m: Len, n: Len, alpha: Scalar,
    #[shape(m)] x: Vector, #[shape(n)] y: Vector, #[shape(m, n)] a: &mut Matrix,
) {
    a += alpha * x * y.h();
}

/// A symmetric update of rank one.
#[blas_pattern(precisions = "sd")]
pub fn syr(
    layout: Layout, uplo: Uplo, n: Len, alpha: Scalar, #[shape(n)] x: Vector,
    #[shape(n, symmetric = uplo)] a: &mut Matrix,
) {
    a += alpha * x * x.t();
}

/// A packed symmetric update of rank one.
#[blas_pattern(precisions = "sd")]
pub fn spr(
    layout: Layout, uplo: Uplo, n: Len, alpha: Scalar, #[shape(n)] x: Vector,
    #[shape(n, symmetric = uplo, packed)] a: &mut Array,
) {
    a += alpha * x * x.t();
}

/// A Hermitian update of rank one.
#[blas_pattern(precisions = "cz")]
pub fn her(
    layout: Layout, uplo: Uplo, n: Len, alpha: Real, #[shape(n)] x: Vector,
    #[shape(n, hermitian = uplo)] a: &mut Matrix,
) {
    a += alpha * x * x.h();
}

/// A packed Hermitian update of rank one.
#[blas_pattern(precisions = "cz")]
pub fn hpr(
    layout: Layout, uplo: Uplo, n: Len, alpha: Real, #[shape(n)] x: Vector,
    #[shape(n, hermitian = uplo, packed)] a: &mut Array,
) {
    a += alpha * x * x.h();
}

/// A symmetric update of rank two.
#[blas_pattern(precisions = "sd")]
pub fn syr2(
    layout: Layout, uplo: Uplo, n: Len, alpha: Scalar, #[shape(n)] x: Vector, #[shape(n)] y: Vector,
    #[shape(n, symmetric = uplo)] a: &mut Matrix,
) {
    a += alpha * x * y.t() + alpha * y * x.t();
}

/// A packed symmetric update of rank two.
#[blas_pattern(precisions = "sd")]
pub fn spr2(
    layout: Layout, uplo: Uplo, n: Len, alpha: Scalar, #[shape(n)] x: Vector, #[shape(n)] y: Vector,
    #[shape(n, symmetric = uplo, packed)] a: &mut Array,
) {
    a += alpha * x * y.t() + alpha * y * x.t();
}

/// A Hermitian update of rank two.
#[blas_pattern(precisions = "cz")]
pub fn her2(
    layout: Layout, uplo: Uplo, n: Len, alpha: Scalar, #[shape(n)] x: Vector, #[shape(n)] y: Vector,
    #[shape(n, hermitian = uplo)] a: &mut Matrix,
) {
    a += alpha * x * y.h() + conj(alpha) * y * x.h();
}

/// A packed Hermitian update of rank two.
#[blas_pattern(precisions = "cz")]
pub fn hpr2(
    layout: Layout, uplo: Uplo, n: Len, alpha: Scalar, #[shape(n)] x: Vector, #[shape(n)] y: Vector,
    #[shape(n, hermitian = uplo, packed)] a: &mut Array,
) {
    a += alpha * x * y.h() + conj(alpha) * y * x.h();
}
