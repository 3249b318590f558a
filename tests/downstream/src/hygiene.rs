//! The macros must expand where the usual names are missing or mean something else. Compiling is the test.

#![no_implicit_prelude]
#![allow(dead_code, non_camel_case_types, non_upper_case_globals, unused_macros)]

struct Result;
struct Option;
struct Some;
struct None;
struct Ok;
struct Err;
struct Box;
struct Vec;
struct Pattern;
struct str;
struct usize;
struct bool;
mod core {}
mod std {}
mod enzyme_rules {}
macro_rules! concat {
    () => {};
}
macro_rules! vec {
    () => {};
}
const formula: u8 = 0;
const emitter: u8 = 0;

::autodiff::patterns! {
    group all;
    extern { fn other(z: Complex<f64>) -> f32; }
    pub(crate) fn twice(x) { 2 * x }
    f(x, #[inactive] y, n: &mut Int) => if x < y { self::twice(x) * d(x) } else { other(I) * d(x) };
    r#type(r#fn) => d(r#fn);
}

/// The arguments of a macro keep their own hygiene.
macro_rules! linear {
    ($name:ident($x:ident: $ty:ty) => $slope:expr) => {
        ::autodiff::patterns! { $name($x: $ty) => $slope * self::twice(1) * d($x); }
    };
}

linear!(g(x: Real) => 1 + x);

#[::autodiff::call_pattern]
fn h(x: Real) -> Real {
    d(x)
}

#[::autodiff::blas_pattern(symbol = "scale")]
fn scale(n: Len, alpha: Scalar, #[shape(n)] x: &mut Array) {
    x = alpha * x;
}
