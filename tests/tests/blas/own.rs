//! Rules for routines of a user's own: derivatives made of loops, explicit bodies, and what the kit catches.

use std::slice;

use enzyme_rules::kit::BlasCheck;
use enzyme_rules::{BlasPattern, blas, blas_pattern};

/// OpenBLAS stands in for the user's routines. To a rule with a `symbol`, it is no library to call.
fn passes(rule: BlasPattern) {
    assert!(BlasCheck::new(rule).library("libopenblas.so.0").quick().run().unwrap().comparisons > 0);
}

#[rustfmt::skip]
mod stand_ins {
    use super::{blas, blas_pattern};

    #[blas_pattern(symbol = "cblas_zgemm", precisions = "z")]
    pub fn general(
        layout: Layout, ta: Trans, tb: Trans, m: Len, n: Len, k: Len, alpha: Scalar,
        #[shape(m, k, op = ta)] a: Matrix, #[shape(k, n, op = tb)] b: Matrix, beta: Scalar, #[shape(m, n)] c: &mut Matrix,
    ) {
        let product = a * b;
        c = alpha * product + beta * c;
    }

    #[blas_pattern(symbol = "cblas_ztrsm", precisions = "z")]
    pub fn solve(
        layout: Layout, side: Side, uplo: Uplo, trans: Trans, diag: Diag, m: Len, n: Len, alpha: Scalar,
        #[shape(if side == Left { m } else { n }, op = trans, triangular = uplo, diag = diag)] a: Matrix,
        #[shape(m, n)] b: &mut Matrix,
    ) {
        if side == Left { b = alpha * inv(a) * b } else { b = alpha * b * inv(a) }
    }

    #[blas_pattern(symbol = "cblas_dtrmm")]
    pub fn multiply(
        layout: Layout, side: Side, uplo: Uplo, trans: Trans, diag: Diag, m: Len, n: Len, alpha: Scalar,
        #[shape(if side == Left { m } else { n }, op = trans, triangular = uplo, diag = diag)] a: Matrix,
        #[shape(m, n)] b: &mut Matrix,
    ) {
        if side == Right { b = alpha * b * a } else { b = alpha * a * b }
    }

    #[blas_pattern(symbol = "cblas_chemm", precisions = "c")]
    pub fn mirrored(
        layout: Layout, side: Side, uplo: Uplo, m: Len, n: Len, alpha: Scalar,
        #[shape(if side == Left { m } else { n }, hermitian = uplo)] a: Matrix, #[shape(m, n)] b: Matrix,
        beta: Scalar, #[shape(m, n)] c: &mut Matrix,
    ) {
        if side == Left { c = alpha * a * b + beta * c } else { c = alpha * b * a + beta * c }
    }

    #[blas_pattern(symbol = "cblas_ztbsv", precisions = "z")]
    pub fn banded(
        layout: Layout, uplo: Uplo, trans: Trans, diag: Diag, n: Len, k: Len,
        #[shape(n, op = trans, triangular = uplo, diag = diag, band = k)] a: Matrix, #[shape(n)] x: &mut Vector,
    ) {
        x = inv(a) * x;
    }

    #[blas_pattern(symbol = "cblas_zhpmv", precisions = "z")]
    pub fn packed(
        layout: Layout, uplo: Uplo, n: Len, alpha: Scalar, #[shape(n, hermitian = uplo, packed)] a: Array,
        #[shape(n)] x: Vector, beta: Scalar, #[shape(n)] y: &mut Vector,
    ) {
        y = alpha * a * x + beta * y;
    }

    #[blas_pattern(symbol = "dpotrf_")]
    pub fn cholesky(uplo: Uplo, n: Len, #[shape(n, lower = uplo)] a: &mut Matrix, info: Info) {
        d(a) = new(a) * lower_half(inv(new(a)) * hermitian(d(a)) * inv(new(a)).h());
    }

    /// Calls routines of the library in both modes, and branches on a flag.
    #[blas_pattern(symbol = "cblas_dgemv", library = "cblas", unless = m == 0 || n == 0)]
    pub fn explicit(
        layout: Layout, trans: Trans, m: Len, n: Len, alpha: Scalar, #[shape(m, n)] a: Matrix,
        #[shape(if trans == NoTrans { n } else { m })] x: Vector, beta: Scalar,
        #[shape(if trans == NoTrans { m } else { n })] y: &mut Vector,
    ) {
        #[forward]
        {
            blas::gemv(layout, trans, m, n, alpha, a, d(x), beta, d(y));
            blas::gemv(layout, trans, m, n, alpha, d(a), x, 1, d(y));
            d(y) += d(alpha) * op(trans, a) * x + d(beta) * y;
        }
        #[reverse]
        {
            let mut back = op(trans, a).t() * adj(y);
            adj(alpha) += x.t() * back;
            adj(beta) += y.t() * adj(y);
            if trans == NoTrans {
                blas::axpy(n, alpha, back, adj(x));
                blas::ger(layout, m, n, alpha, adj(y), x, adj(a));
            } else {
                blas::axpy(m, alpha, back, adj(x));
                adj(a) += alpha * x * adj(y).t();
            }
            adj(y) = beta * adj(y);
        }
    }
}

/// Routines that have no built-in rule, with formulas unlike the built-in ones.
#[rustfmt::skip]
mod more_of_lapack {
    use super::blas_pattern;

    #[blas_pattern(precisions = "dz", conventions = "fortran")]
    pub fn lauum(uplo: Uplo, n: Len, #[shape(n, lower = uplo)] a: &mut Matrix, info: Info) {
        a = a.h() * a;
    }

    #[blas_pattern(precisions = "dz", conventions = "fortran")]
    pub fn tbtrs(
        uplo: Uplo, trans: Trans, diag: Diag, n: Len, k: Len, nrhs: Len,
        #[shape(n, op = trans, triangular = uplo, diag = diag, band = k)] a: Matrix,
        #[shape(n, nrhs)] b: &mut Matrix, info: Info,
    ) {
        b = inv(a) * b;
    }

    #[blas_pattern(precisions = "dz", conventions = "fortran")]
    pub fn tptri(
        uplo: Uplo, diag: Diag, n: Len, #[shape(n, triangular = uplo, diag = diag, packed)] a: &mut Array, info: Info,
    ) {
        d(a) = -new(a) * d(a) * new(a);
    }

    #[blas_pattern(name = "spmv", precisions = "z", conventions = "fortran")]
    pub fn complex_spmv(
        uplo: Uplo, n: Len, alpha: Scalar, #[shape(n, symmetric = uplo, packed)] a: Array, #[shape(n)] x: Vector,
        beta: Scalar, #[shape(n)] y: &mut Vector,
    ) {
        y = (x.t() * a).t() * alpha + y / (1 / beta);
    }

    #[blas_pattern(name = "rot", precisions = "z", conventions = "fortran")]
    pub fn complex_rot(n: Len, #[shape(n)] x: &mut Vector, #[shape(n)] y: &mut Vector, c: Real, s: Scalar) {
        let (first, second) = (c * x + s * y, c * y - conj(s) * x);
        (x, y) = (first, second);
    }
}

#[test]
fn rules_for_more_of_a_library() {
    use more_of_lapack::*;
    [lauum, tbtrs, tptri, complex_spmv, complex_rot].into_iter().for_each(passes);
}

#[test]
fn derivatives_without_a_library() {
    use stand_ins::*;
    [general, solve, multiply, mirrored, banded, packed].into_iter().for_each(passes);
    BlasCheck::new(cholesky).library("libopenblas.so.0").by_reference().run().unwrap();
}

#[test]
fn explicit_bodies_call_other_routines() {
    BlasCheck::new(stand_ins::explicit).library("libopenblas.so.0").run().unwrap();
}

/// y = z conj(x), for complex numbers.
unsafe extern "C" fn twist(n: i32, z: *const [f64; 2], x: *const [f64; 2], y: *mut [f64; 2]) {
    // SAFETY: the check passes arrays of the sizes that the rules declare.
    let ([a, b], x, y) =
        unsafe { (*z, slice::from_raw_parts(x, n as usize), slice::from_raw_parts_mut(y, n as usize)) };
    y.iter_mut().zip(x).for_each(|(y, [re, im])| *y = [a * re + b * im, b * re - a * im]);
}

macro_rules! twists {
    ($($name:ident => $differential:expr,)*) => {$(
        #[blas_pattern(symbol = "twist", precisions = "z")]
        fn $name(n: Len, z: Scalar, #[shape(n)] x: Array, #[shape(n)] y: &mut Array) {
            d(y) = $differential;
        }
    )*};
}

twists! {
    right => d(z) * conj(x) + z * conj(d(x)),
    wrong_sign => d(z) * conj(x) - z * conj(d(x)),
    missing_conjugate => d(z) * x + z * conj(d(x)),
    stale_output => d(z) * conj(x) + z * conj(d(x)) + d(y),
}

#[blas_pattern(symbol = "twist", precisions = "z")]
fn missing_term(n: Len, #[inert] z: Scalar, #[shape(n)] x: Array, #[shape(n)] y: &mut Array) {
    y = z * conj(x);
}

#[blas_pattern(symbol = "twist", precisions = "z")]
fn wrong_adjoint(n: Len, z: Scalar, #[shape(n)] x: Array, #[shape(n)] y: &mut Array) {
    y = z * conj(x);

    #[reverse]
    {
        adj(z) += x.t() * adj(y);
        adj(x) += conj(z * adj(y));
        adj(y) = 0;
    }
}

#[test]
fn the_kit_catches_wrong_rules() {
    let run = |rule| BlasCheck::new(rule).function("twist", twist as *const ()).run();
    assert_eq!(run(right).unwrap().symbols, ["twist"]);
    for (rule, expected) in [
        (wrong_sign, "of `y` along `x`"),
        (missing_conjugate, "of `y` along `z`"),
        (missing_term, "of `y` along `z`"),
        (stale_output, "of `y` along `y`"),
        (wrong_adjoint, "in reverse mode: the adjoint of `x`"),
    ] {
        let message = run(rule).unwrap_err().to_string();
        assert!(message.contains(expected) && message.contains("with n = 4"), "{message}");
    }
}

#[test]
fn the_kit_refuses_what_the_rule_lacks() {
    let message = |check: BlasCheck| check.run().unwrap_err().to_string();
    assert_eq!(message(BlasCheck::new(right).size("m", 2)), "`right` has no size `m`");
    assert_eq!(message(BlasCheck::new(right).symbol("twirl")), "`right` has no symbol `twirl` on the host");
    assert!(message(BlasCheck::new(right)).contains("twist"));
}
