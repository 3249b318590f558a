use enzyme_rules::patterns;

patterns! {
    slope_only(x) => cos(x);
    offset(x) => cos(x) * d(x) + 1;
    product(x, y) => d(x) * d(y);
    quotient(x) => x / d(x);
    inside_call(x) => sin(d(x));
    in_condition(x) => if d(x) > 0 { d(x) } else { 0 };
    one_arm(x) => if x > 0 { d(x) } else { 1 };
    mixed_modes(x) => { adj(x) += d(x); }

    fn square(x) { x * x }
    through_helper(x) => square(d(x));
}

fn main() {}
