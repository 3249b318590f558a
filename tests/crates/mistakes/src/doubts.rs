#![allow(dead_code)]

use enzyme_rules_autodiff::autodiff_reverse;

#[autodiff_reverse(a, Active, Const, Active)]
fn on_a_copy(x: f64, weights: Vec<f64>) -> f64 {
    let mut copy = weights.clone();
    copy.iter_mut().for_each(|weight| *weight *= x);
    copy.iter().map(|weight| weight * weight).sum()
}

struct Wrapper<T>(T);

impl<T> Wrapper<T> {
    #[autodiff_reverse(b, Const, Active, Active)] // error: a function in a generic `impl` has no one derivative
    fn double(&self, x: f64) -> f64 {
        2.0 * x
    }
}

fn main() {}
