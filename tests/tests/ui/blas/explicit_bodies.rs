use enzyme_rules::blas_pattern;

#[blas_pattern]
fn scale(n: Len, alpha: Scalar, #[shape(n)] x: &mut Vector) {
    x = alpha * x;

    #[reverse]
    {
        let copy = adj(x);
        copy = d(x);
        adj(alpha) += x.h() * x;
        for i in (0..n).skip(1) {}
    }
}

#[blas_pattern]
fn incomplete(n: Len, alpha: Scalar, #[shape(n)] x: &mut Vector) {
    x = alpha * x;

    #[reverse]
    {
        adj(x) = conj(alpha) * adj(x);
    }
}

fn main() {}
