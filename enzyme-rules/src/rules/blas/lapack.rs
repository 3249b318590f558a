//! Factorisations, solvers and inverses. If `info` is not zero, the shadows are left alone.
//!
//! With `lower = uplo` a matrix is the stored lower triangle or the conjugate transpose of the
//! upper one, so that one formula covers A = LLᴴ and A = UᴴU.

use crate::blas_pattern;

/// Copies a matrix or a trapezoid of it.
#[blas_pattern(conventions = "fortran", unless = same(a, b))]
pub fn lacpy(
    uplo: Part, m: Len, n: Len, #[shape(m, n, part = uplo)] a: Matrix, #[shape(m, n, part = uplo)] b: &mut Matrix,
) {
    b = a;
}

/// Scales a matrix in any of seven kinds of storage.
#[blas_pattern(conventions = "fortran")]
pub fn lascl(
    kind: Storage, kl: Len, ku: Len, cfrom: Real, cto: Real, m: Len, n: Len,
    #[shape(m, n, storage = (kind, kl, ku))] a: &mut Matrix, info: Info,
) {
    a = cto / cfrom * a;
}

/// The Cholesky factor. From dA = dL Lᴴ + L dLᴴ, the matrix L⁻¹ dA L⁻ᴴ is the lower triangle L⁻¹ dL plus its
/// mirror image. The transpose of that costs nine times the factorisation, so the adjoint is written out: it
/// undoes a left-looking blocked factorisation for twice its cost, and transposes only on the diagonal.
#[blas_pattern(conventions = "fortran")]
pub fn potrf(uplo: Uplo, n: Len, #[shape(n, lower = uplo)] a: &mut Matrix, info: Info) {
    d(a) = new(a) * lower_half(inv(new(a)) * hermitian(d(a)) * inv(new(a)).h());

    #[reverse]
    for j in (0..n).step_by(64).rev() {
        let k = min(j + 64, n);
        let (corner, beside) = (new(a)[(j..k, j..k)], new(a)[(j..k, ..j)]);
        let panel = adj(a)[(k.., j..k)] * inv(corner);
        adj(a)[(k.., j..k)] = panel;
        adj(a)[(k.., ..j)] -= panel * beside;
        adj(a)[(j..k, j..k)] -= panel.h() * new(a)[(k.., j..k)];
        let half = lower_half(corner.h() * adj(a)[(j..k, j..k)]);
        let both = inv(corner).h() * (half + half.h()) * inv(corner);
        adj(a)[(j..k, j..k)] = lower_half(both);
        adj(a)[(j..k, ..j)] -= panel.h() * new(a)[(k.., ..j)] + both * beside;
    }
}

/// Solves with a Cholesky factor: LLᴴX = B.
#[blas_pattern(conventions = "fortran")]
pub fn potrs(
    uplo: Uplo, n: Len, nrhs: Len, #[shape(n, lower = uplo)] a: Matrix, #[shape(n, nrhs)] b: &mut Matrix, info: Info,
) {
    d(b) = inv(a).h() * (inv(a) * (d(b) - d(a) * (a.h() * new(b))) - d(a).h() * new(b));
}

/// Factorises a positive definite matrix and solves with it.
#[blas_pattern(conventions = "fortran")]
pub fn posv(
    uplo: Uplo, n: Len, nrhs: Len, #[shape(n, lower = uplo)] a: &mut Matrix, #[shape(n, nrhs)] b: &mut Matrix,
    info: Info,
) {
    let l = new(a);
    d(a) = l * lower_half(inv(l) * hermitian(d(a)) * inv(l).h());
    d(b) = inv(l).h() * inv(l) * (d(b) - hermitian(d(a)) * new(b));
}

/// The inverse X from a Cholesky factor: dX = -X dA X, and LᴴX = L⁻¹.
#[blas_pattern(conventions = "fortran")]
pub fn potri(uplo: Uplo, n: Len, #[shape(n, lower = uplo)] a: &mut Matrix, info: Info) {
    let half = hermitian(new(a)) * (d(a) * inv(a));
    d(a) = -(half + half.h());
}

/// Solves with a triangular matrix, unless it is singular.
#[blas_pattern(conventions = "fortran")]
pub fn trtrs(
    uplo: Uplo, trans: Trans, diag: Diag, n: Len, nrhs: Len,
    #[shape(n, op = trans, triangular = uplo, diag = diag)] a: Matrix, #[shape(n, nrhs)] b: &mut Matrix, info: Info,
) {
    b = inv(a) * b;
}

/// Inverts a triangular matrix.
#[blas_pattern(conventions = "fortran")]
pub fn trtri(uplo: Uplo, diag: Diag, n: Len, #[shape(n, triangular = uplo, diag = diag)] a: &mut Matrix, info: Info) {
    d(a) = -new(a) * d(a) * new(a);
}

/// The factorisation PA = LU, with the pivots held fixed. In the leading square, L⁻¹ P dA U⁻¹ is the strictly
/// lower triangle L⁻¹ dL plus the upper triangle dU U⁻¹. One of the other two blocks is empty.
#[blas_pattern(conventions = "fortran")]
pub fn getrf(m: Len, n: Len, #[shape(m, n)] a: &mut Matrix, #[shape(min(m, n))] ipiv: &mut Pivots, info: Info) {
    let (k, b) = (min(m, n), new(ipiv) * d(a));
    let (l, u) = (unit_lower(new(a)[(..k, ..k)]), upper(new(a)[(..k, ..k)]));
    let f = inv(l) * b[(..k, ..k)] * inv(u);
    d(a)[(..k, ..k)] = l * strict_lower(f) + upper(f) * u;
    d(a)[(k.., ..k)] = b[(k.., ..k)] * inv(u) - new(a)[(k.., ..k)] * upper(f);
    d(a)[(..k, k..)] = inv(l) * b[(..k, k..)] - strict_lower(f) * new(a)[(..k, k..)];
}

/// Solves with the factors of PA = LU.
#[blas_pattern(conventions = "fortran")]
pub fn getrs(
    trans: Trans, n: Len, nrhs: Len, #[shape(n, n)] a: Matrix, #[shape(n)] ipiv: Pivots,
    #[shape(n, nrhs)] b: &mut Matrix, info: Info,
) {
    let (l, u, x) = (op(trans, unit_lower(a)), op(trans, upper(a)), new(b));
    if trans == NoTrans {
        d(b) = inv(u) * (inv(l) * (ipiv * d(b) - d(l) * (u * x)) - d(u) * x);
    } else {
        let z = ipiv * x;
        d(b) = ipiv.t() * inv(l) * (inv(u) * (d(b) - d(u) * (l * z)) - d(l) * z);
    }
}

/// Factorises a square matrix and solves with it.
#[blas_pattern(conventions = "fortran")]
pub fn gesv(
    n: Len, nrhs: Len, #[shape(n, n)] a: &mut Matrix, #[shape(n)] ipiv: &mut Pivots, #[shape(n, nrhs)] b: &mut Matrix,
    info: Info,
) {
    let (l, u, p) = (unit_lower(new(a)), upper(new(a)), new(ipiv));
    let f = inv(l) * p * d(a) * inv(u);
    d(a) = l * strict_lower(f) + upper(f) * u;
    d(b) = inv(u) * inv(l) * p * (d(b) - d(a) * new(b));
}

/// The inverse X from the factors of PA = LU: dX = -X Pᵀ (dL U + L dU) X, and X Pᵀ L = U⁻¹. A query of the
/// workspace changes no derivative.
#[blas_pattern(conventions = "fortran", unless = lwork == -1)]
pub fn getri(
    n: Len, #[shape(n, n)] a: &mut Matrix, #[shape(n)] ipiv: Pivots,
    #[shape(lwork)] #[scratch] work: &mut Array, lwork: Len, info: Info,
) {
    d(a) = -(new(a) * (ipiv.t() * strict_lower(d(a)) * upper(a)) + inv(upper(a)) * upper(d(a))) * new(a);
}
