use enzyme_rules::blas_pattern;

#[blas_pattern]
fn swapped(uplo: Uplo, trans: Trans, n: Len, #[shape(n, op = uplo, triangular = trans)] a: &mut Matrix) {
    a = 2 * a;
}

#[blas_pattern]
fn compared(side: Side, n: Len, #[shape(n, n)] a: &mut Matrix) {
    let turned = op(n, a);
    if side == Upper { a = a.t() } else { a = side * a }
}

fn main() {}
