use enzyme_rules::blas_pattern;

#[blas_pattern]
fn half_a_swap(n: Len, #[shape(n)] x: &mut Vector, #[shape(n)] y: &mut Vector) {
    x = y;
}

#[blas_pattern]
fn one_arm(side: Side, n: Len, #[shape(n, n)] a: Matrix, #[shape(n, n)] b: &mut Matrix) {
    if side == Left {
        b = a * b;
    }
}

#[blas_pattern]
fn in_steps(n: Len, #[shape(n)] x: Vector, #[shape(n)] y: &mut Vector) {
    y = 2 * y;
    y += x;
    x = y;
}

#[blas_pattern]
fn no_result(n: Len, #[shape(n)] x: Vector) -> Real {
    let square = x.h() * x;
}

#[blas_pattern]
fn forgotten_input(n: Len, alpha: Scalar, #[shape(n)] x: &mut Vector) {
    d(x) = alpha * d(x);
}

fn main() {}
