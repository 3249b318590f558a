#![allow(dead_code)]

use enzyme_rules_autodiff::autodiff_reverse;

#[autodiff_reverse(a, Active, Const, Const, Active)]
fn scratch(x: f64, buffer: &mut [f64], index: usize) -> f64 {
    buffer[0] = x * x; // warning: an active value is stored behind the constant argument `buffer`
    buffer[index] * x
}

struct Wrapper<T>(T);

impl<T> Wrapper<T> {
    #[autodiff_reverse(b, Const, Active, Active)] // error: a function in a generic `impl` has no one derivative
    fn double(&self, x: f64) -> f64 {
        2.0 * x
    }
}

fn main() {}
