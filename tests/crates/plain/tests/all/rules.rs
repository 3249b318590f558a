//! Functions that the build script has rules for. Their bodies round, and would give a slope of zero.

use enzyme_rules_autodiff::{autodiff_forward, autodiff_reverse};

#[inline]
fn rounded_square(x: f64) -> f64 {
    assert!(x >= 0.0, "a negative side");
    (x * x).round()
}

struct Cubic;

impl Cubic {
    fn rounded(x: f32) -> f32 {
        (x * x * x).round()
    }
}

fn rounded_dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| x * y).sum::<f64>().round()
}

fn frozen(x: f64) -> f64 {
    x
}

#[autodiff_reverse(gradient, Duplicated, Active)]
#[autodiff_forward(tangent, Dual, DualOnly)]
fn total(x: &[f64]) -> f64 {
    rounded_square(x[0]) + f64::from(Cubic::rounded(x[1] as f32)) + rounded_dot(&x[2..4], &x[4..]) + frozen(x[0]) * x[6]
}

#[test]
fn rules_name_rust_functions() {
    let (x, mut found) = ([1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 0.0], [0.0; 7]);
    assert_eq!(gradient(&x, &mut found, 1.0), 49.0);
    assert_eq!(found, [3.0, 12.0, 5.0, 6.0, 3.0, 4.0, 1.5]);
    assert_eq!(tangent(&x, &[1.0; 7]), 34.5);
}

#[test]
#[should_panic(expected = "a negative side")]
fn a_function_with_a_rule_may_panic() {
    gradient(&[-1.0; 7], &mut [0.0; 7], 1.0);
}

fn reversed(x: f64) -> f64 {
    x
}

#[inline(always)]
fn inlined_floor(x: f64) -> f64 {
    x.floor()
}

#[unsafe(no_mangle)]
extern "C" fn unmangled_floor(x: f64) -> f64 {
    x.floor()
}

#[autodiff_reverse(elusive_gradient, Duplicated, Active)]
fn elusive(x: &[f64; 4]) -> f64 {
    reversed(x[0]) + inlined_floor(x[1]) + unmangled_floor(x[2]) + frozen(x[3])
}

#[test]
fn the_optimiser_bypasses_no_rule() {
    let mut found = [0.0; 4];
    assert_eq!(elusive_gradient(&[1.5; 4], &mut found, 1.0), 5.0);
    assert_eq!(found, [-1.0, 10.0, 100.0, 0.0]);
}
