#![allow(dead_code)]

use enzyme_rules_autodiff::{Differentiable, autodiff_forward, autodiff_reverse};

#[autodiff_reverse(a, Activ, Active)] // error: did you mean `Active`?
#[autodiff_forward(b, Active, Dual)] // error: the activities of forward mode are `Const`, `Dual`, `DualOnly`
#[autodiff_reverse(c, Active)] // error: `square` needs 2 activities, one for each parameter and one for its result
#[autodiff_reverse(d, 0, Active, Active)] // error: a width is from 1 to 256
#[autodiff_reverse(e, Duplicated, Active)] // error: `x` is passed by value
#[autodiff_reverse(f, Active, Duplicated)] // error: in reverse mode a result is
#[autodiff_reverse(g, Const, Active)] // error: no parameter has a derivative
#[autodiff_reverse] // error: the derivative's name comes first
fn square(x: f64) -> f64 {
    x * x
}

#[autodiff_reverse(h, Active, Active)] // error: `x` is not passed by value
fn first(x: &[f64]) -> f64 {
    x[0]
}

#[autodiff_reverse(i, Active, Active)]
fn same<T>(x: T) -> T { x } // error: a generic function has no one derivative

#[autodiff_reverse(j, Active)] // error: only a function with a body
struct Unit;

#[derive(Differentiable)]
enum Either { Number(f64), Nothing } // error: only a struct, or an enum without fields

fn main() {}
