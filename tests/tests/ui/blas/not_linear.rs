use enzyme_rules::blas_pattern;

#[blas_pattern]
fn square(n: Len, alpha: Scalar, #[shape(n)] x: &mut Vector) {
    d(x) = d(alpha) * d(x);
}

#[blas_pattern]
fn shift(n: Len, #[shape(n)] x: Vector, #[shape(n)] y: &mut Vector) {
    d(y) = d(y) + x;
}

#[blas_pattern]
fn solve(uplo: Uplo, n: Len, alpha: Scalar, #[shape(n, triangular = uplo)] a: Matrix, #[shape(n)] x: &mut Vector) {
    d(x) = inv(d(a)) * x + x / d(alpha) + d(n) * x;
}

#[blas_pattern]
fn forgotten_d(n: Len, #[shape(n)] x: Vector, #[shape(n)] y: &mut Vector, #[shape(n)] z: &mut Vector) {
    d(y) = x;
    z = d(x);
}

fn main() {}
