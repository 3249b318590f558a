//! The constants and functions that every formula can use.

use super::graph::Kind::{self, Int, Real};

/// With enough digits for quadruple precision.
pub(super) const CONSTANTS: [(&str, &str); 9] = [
    ("PI", "3.141592653589793238462643383279502884197"),
    ("E", "2.718281828459045235360287471352662497757"),
    ("LN_2", "0.6931471805599453094172321214581765680755"),
    ("LN_10", "2.302585092994045684017991454684364207601"),
    ("LOG2_E", "1.442695040888963407359924681001892137427"),
    ("LOG10_E", "0.4342944819032518276511289189166050822944"),
    ("SQRT_2", "1.414213562373095048801688724209698078570"),
    ("FRAC_2_SQRT_PI", "1.128379167095512573896158903121545171688"),
    ("INFINITY", "1e9999"),
];

/// Functions with a check of their own.
pub(super) const SPECIAL: &str = "d adj new active constant no_derivative re im conj complex ldexp abs arg min max \
                                  lane_sum other_lanes_product first_lane";

const UNARY: &str = "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 exp10 expm1 log log2 log10 \
                     log1p sqrt cbrt erf erfc tgamma lgamma j0 j1 y0 y1 fabs floor ceil trunc round \
                     rint nearbyint logb";
const BINARY: &str = "atan2 pow hypot copysign fmod remainder fdim";

/// The real functions that C also has for complex numbers, with a `c` before the name.
const COMPLEX: &str = "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp log sqrt pow";

/// The functions of the C library, with their parameters.
pub(super) fn math_functions() -> impl Iterator<Item = (&'static str, &'static [Kind])> {
    let lists: [(&str, &[Kind]); 5] = [
        (UNARY, &[Real]),
        (BINARY, &[Real, Real]),
        ("fma", &[Real, Real, Real]),
        ("powi", &[Real, Int]),
        ("jn yn", &[Int, Real]),
    ];
    lists.into_iter().flat_map(|(names, parameters)| names.split_whitespace().map(move |name| (name, parameters)))
}

pub(super) fn has_complex_form(name: &str) -> bool {
    COMPLEX.split(' ').any(|known| known == name)
}

pub(super) fn function_names() -> impl Iterator<Item = &'static str> {
    math_functions().map(|(name, _)| name).chain(SPECIAL.split_whitespace())
}
