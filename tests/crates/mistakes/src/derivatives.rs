#![allow(dead_code)]

use enzyme_rules_autodiff::{autodiff_forward, autodiff_reverse};

unsafe extern "C" {
    safe fn mystery(x: f64) -> f64;
}

fn indirect(x: f64) -> f64 {
    mystery(x) + 1.0
}

#[autodiff_reverse(a, Const, Duplicated, Active)]
fn unknown(scales: &[f64], x: &[f64]) -> f64 {
    let scaled = scales[0] * x[0];
    indirect(scaled) // error: no derivative for `mystery`
}

#[autodiff_forward(b, Dual, Dual)]
fn grows(x: f64, out: &mut Vec<f64>) {
    out.push(x); // error: the memory of argument `out` may be freed, grown or replaced
}

#[autodiff_reverse(c, Active, Duplicated)]
fn replaces(x: f64, out: &mut Box<f64>) {
    *out = Box::new(x); // error: the memory of argument `out` may be freed, grown or replaced
}

fn main() {}
