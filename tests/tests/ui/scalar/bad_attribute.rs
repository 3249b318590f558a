use enzyme_rules::{call_pattern, patterns};

#[call_pattern(symbl = "softplus")]
fn key(x: Real) -> Real {
    d(x)
}

#[call_pattern(aliases = "one")]
fn value(x: Real) -> Real {
    d(x)
}

#[call_pattern]
struct NotAFunction;

patterns! {
    marker(x, #[inactiv] y) => d(x);
    needless(x, #[zero] n: Int) => d(x);
}

fn main() {}
