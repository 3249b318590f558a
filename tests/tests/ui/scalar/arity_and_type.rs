use enzyme_rules::patterns;

patterns! {
    too_few(x) => pow(x) * d(x);
    real_order(x) => jn(x, x) * d(x);
    complex_argument(z: Complex) => erf(z) * d(z);
    complex_for_real(z: Complex) -> Real => z * d(z);
    complex_order(z: Complex) => if z > 0 { d(z) } else { 0 };
    number_as_condition(x) => if x { d(x) } else { 0 };
    too_few_members(x) -> (Real, Real) => d(x);
    raw_pointer(x, out: *mut f64) => d(x);
    unknown_precision(x: &Real, y: &mut f64) => { d(y) = d(x); }
}

fn main() {}
