//! Operations on vectors.

use crate::blas_pattern;

/// Scales a vector. It does nothing unless the increment is positive.
#[blas_pattern(unless = inc(x) <= 0)]
pub fn scal(n: Len, alpha: Scalar, #[shape(n)] x: &mut Vector) {
    x = alpha * x;
}

/// Scales a complex vector by a real number.
#[blas_pattern(precisions = "cz", names(c = "csscal", z = "zdscal"), unless = inc(x) <= 0)]
pub fn rscal(n: Len, alpha: Real, #[shape(n)] x: &mut Vector) {
    x = alpha * x;
}

/// Adds a multiple of one vector to another, or to itself.
#[blas_pattern]
pub fn axpy(n: Len, alpha: Scalar, #[shape(n)] x: Vector, #[shape(n)] y: &mut Vector) {
    if same(x, y) { y += alpha * y } else { y += alpha * x }
}

/// Copies a vector.
#[blas_pattern(unless = same(x, y))]
pub fn copy(n: Len, #[shape(n)] x: Vector, #[shape(n)] y: &mut Vector) {
    y = x;
}

/// Exchanges two vectors.
#[blas_pattern]
pub fn swap(n: Len, #[shape(n)] x: &mut Vector, #[shape(n)] y: &mut Vector) {
    (x, y) = (y, x);
}

/// The dot product of real vectors.
#[blas_pattern(precisions = "sd")]
pub fn dot(n: Len, #[shape(n)] x: Vector, #[shape(n)] y: Vector) -> Scalar {
    x.t() * y
}

/// The dot product of complex vectors, without conjugation.
#[blas_pattern(precisions = "cz")]
pub fn dotu(n: Len, #[shape(n)] x: Vector, #[shape(n)] y: Vector) -> Scalar {
    x.t() * y
}

/// The dot product of complex vectors, the first conjugated.
#[blas_pattern(precisions = "cz")]
pub fn dotc(n: Len, #[shape(n)] x: Vector, #[shape(n)] y: Vector) -> Scalar {
    x.h() * y
}

/// The Euclidean norm. Its derivative at zero is taken as zero; that also covers the libraries
/// that return zero for an increment that is not positive.
#[blas_pattern(names(c = "scnrm2", z = "dznrm2"), unless = ret == 0)]
pub fn nrm2(n: Len, #[shape(n)] x: Vector) -> Real {
    re(x.h() * d(x)) / ret
}

/// The sum of |re| + |im| over the entries. A part that is zero has the derivative zero.
#[blas_pattern(names(c = "scasum", z = "dzasum"), unless = ret == 0)]
pub fn asum(n: Len, #[shape(n)] x: Vector) -> Real {
    re(sign(x).h() * d(x))
}

/// Applies a plane rotation with a real sine and cosine, which need not lie on the unit circle.
#[blas_pattern(names(c = "csrot", z = "zdrot"))]
pub fn rot(n: Len, #[shape(n)] x: &mut Vector, #[shape(n)] y: &mut Vector, c: Real, s: Real) {
    (x, y) = (c * x + s * y, c * y - s * x);
}

/// The index of the largest entry, which has no derivative.
#[blas_pattern(names(s = "isamax", d = "idamax", c = "icamax", z = "izamax"))]
pub fn iamax(n: Len, #[shape(n)] x: Vector) -> Index {}
