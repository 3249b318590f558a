#![allow(dead_code)]

use enzyme_rules_autodiff::{Differentiable, autodiff_forward, autodiff_reverse};

struct Opaque(f64);

#[autodiff_reverse(a, Duplicated, Active)]
fn field(x: &Opaque) -> f64 { x.0 } // error: `Opaque` cannot have a shadow

#[autodiff_forward(b, Dual, Dual)]
fn list(x: f64) -> Vec<f64> { vec![x] } // error: `Vec<f64>` cannot carry a derivative by value

/// A gradient would be written through the shared reference.
#[derive(Differentiable)]
struct View<'a>(&'a [f64]); // error: `&'a [f64]` cannot have a shadow

#[autodiff_reverse(c, Active, Active)]
fn ordinary(x: f64) -> f64 {
    x * 2 // error: cannot multiply `f64` by `{integer}`
}

#[autodiff_reverse(of_literal, Duplicated, Active)]
fn literal(pair: &(&'static str, f64)) -> f64 { pair.1 } // error: cannot have a shadow

type Samples = [f64];

#[autodiff_reverse(of_alias, Duplicated, Active)]
fn aliased(x: &Samples) -> f64 { x[0] } // error: a slice that has a shadow must be written as one

#[autodiff_forward(wide_tangent, Dual, Dual)]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "sve"))]
fn wide(x: f64) -> f64 { x * x }

fn main() {
    wide_tangent(1.0, 1.0); // error: with `#[target_feature]` is unsafe
}
