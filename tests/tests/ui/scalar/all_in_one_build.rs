use enzyme_rules::{Rules, call_pattern};

#[call_pattern(symbol = "blend", overides)]
fn blend(x: Real, y: Real, weight: Real, n: Int) -> Real {
    let slope = exp(wieght) + atan2(x);
    slope * d(x) + d(n) + d(y) * d(y)
}

fn main() {
    // The rule's name still exists, so using it adds no error.
    let _ = Rules::builtin().with(blend);
}
