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

#[autodiff_reverse(d, Active, Const, Const, Active)]
fn scratch(x: f64, buffer: &mut [f64], index: usize) -> f64 {
    buffer[0] = x * x; // error: an active value is stored behind the constant argument `buffer`
    buffer[index] * x
}

#[autodiff_forward(e, Dual, Const, Dual)]
fn in_place(x: f64, weights: Vec<f64>) -> f64 {
    let scaled: Vec<f64> = weights.into_iter().map(|weight| weight * x).collect(); // error: argument `weights`
    scaled.iter().map(|weight| weight * weight).sum()
}

fn main() {}
