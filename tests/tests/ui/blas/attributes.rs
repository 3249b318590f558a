use enzyme_rules::blas_pattern;

#[blas_pattern(precision = "d", overides)]
fn keys(uplo: Uplo, n: Len, #[shape(n, n, symetric = uplo)] a: &mut Matrix, #[shap(n)] x: Vector) {
    a += x * x.t();
}

#[blas_pattern(precisions = "dq", conventions = "fortran, cblass", library = "cblas")]
fn values(n: Len, #[shape(n, n, packed)] a: &mut Array) {
    a = 2 * a;
}

fn main() {}
