use enzyme_rules::blas_pattern;

#[blas_pattern]
fn product(m: Len, n: Len, k: Len, #[shape(m, k)] a: Matrix, #[shape(n, k)] b: Matrix, #[shape(m, n)] c: &mut Matrix) {
    c = a * b;
}

#[blas_pattern]
fn transposable(trans: Trans, m: Len, n: Len, #[shape(m, n)] a: Matrix, #[shape(n)] x: Vector, #[shape(m)] y: &mut Vector) {
    y = op(trans, a) * x;
}

// Each arm is checked with what it knows of the flag.
#[blas_pattern]
fn sided(
    side: Side,
    m: Len,
    n: Len,
    #[shape(if side == Left { m } else { n }, if side == Left { m } else { n })] a: Matrix,
    #[shape(m, n)] b: &mut Matrix,
) {
    if side == Left { b = a * b } else { b = a * b }
}

#[blas_pattern]
fn outer(m: Len, n: Len, #[shape(m)] x: Vector, #[shape(n)] y: Vector, #[shape(m, n)] a: &mut Matrix, b: Matrix) {
    let shorter = x[1..] + y;
    a = y * x.t();
}

#[blas_pattern]
fn general_inverse(n: Len, #[shape(n, n)] a: Matrix, #[shape(n)] x: &mut Vector, #[shape(n, n)] b: &mut Matrix) {
    x = inv(a) * x;
    b = inv(lower(a));
}

fn main() {}
