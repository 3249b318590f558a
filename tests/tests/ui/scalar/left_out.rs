use enzyme_rules::{call_pattern, patterns};

patterns! {
    argument(x, y) => y * d(x);
    bound_but_dropped(x, y) => { let dy = d(y); d(x) }
    member(p: (Real, Real)) => d(p.0);
    output(x, s: &mut Real, c: &mut Real) => { d(s) = new(c) * d(x); }
    old_for_new(x, s: &mut Real, c: &mut Real) => { d(s) = c * d(x); d(c) = -new(s) * d(x); }
    adjoint(x, y) => { adj(x) += adj(ret); d(x) + d(y) }
    no_else(x) => if x > 0 { d(x) };
}

#[call_pattern]
fn no_result_type(x: Real) {
    cos(x) * d(x)
}

fn main() {}
