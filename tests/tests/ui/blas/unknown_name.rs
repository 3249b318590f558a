use enzyme_rules::blas_pattern;

#[blas_pattern]
fn update(n: Len, alpha: Scalar, #[shape(n)] x: Vector, #[shape(m)] y: Vector, #[shape(n)] z: &mut Vectro) {
    z = alpah * cnoj(x) + x.transpose();
}

fn main() {}
