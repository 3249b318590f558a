use enzyme_rules::{Build, Inactive, blas_pattern, call_pattern};

/// The function rounds, so only the rule can give a slope.
#[call_pattern(symbol = "crate::rules::rounded_square")]
fn rounded_square(x: Real) -> Real {
    2 * x * d(x)
}

#[call_pattern(symbol = "crate::rules::Cubic::rounded")]
fn rounded_cube(x: Real) -> Real {
    3 * x * x * d(x)
}

#[blas_pattern(symbol = "crate::rules::rounded_dot")]
fn rounded_dot(#[shape(n)] x: Array, n: Len, #[shape(n)] y: Array, _y_len: Len) -> Scalar {
    x.t() * y
}

#[call_pattern(symbol = "crate::rules::reversed")]
fn reversed(x: Real) -> Real {
    -d(x)
}

#[call_pattern(symbol = "crate::rules::inlined_floor")]
fn inlined_floor(x: Real) -> Real {
    10 * d(x)
}

#[call_pattern(symbol = "crate::rules::unmangled_floor")]
fn unmangled_floor(x: Real) -> Real {
    100 * d(x)
}

fn main() {
    let frozen = Inactive::named("*::rules::frozen");
    let build = Build::new().rule(rounded_square).rule(rounded_cube).rule(rounded_dot).rule(frozen);
    build.rule(reversed).rule(inlined_floor).rule(unmangled_floor).compile();
}
