use enzyme_rules::patterns;

patterns! {
    method(x) => x.powi(2) * d(x);
    caret(x) => (x ^ 2) * d(x);
    cast(x, n: Int) => n as f64 * d(x);
    suffix(x) => 2.0f32 * d(x);
    no_arrow(x) = d(x);
    fn forever(x) { forever(x) }
}

fn main() {}
