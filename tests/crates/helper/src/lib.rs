//! Nothing here is generic or inline, so a crate that uses it gets none of its IR from rustc.

use std::sync::atomic::{AtomicUsize, Ordering};

static CALLS: AtomicUsize = AtomicUsize::new(0);

/// Counts, in a static of which there must be only one.
#[inline(never)]
pub fn count() -> usize {
    CALLS.fetch_add(1, Ordering::Relaxed) + 1
}

pub static UNIT: f64 = 1.0;

/// Tells by the address.
#[inline(never)]
pub fn is_unit(number: &f64) -> bool {
    std::ptr::eq(number, &UNIT)
}

/// The running products.
pub fn products(x: &[f64]) -> Vec<f64> {
    let mut all = Vec::new();
    for value in x {
        all.push(all.last().unwrap_or(&1.0) * value);
    }
    all
}

pub trait Shape {
    fn area(&self) -> f64;
}

pub struct Disc(pub f64);

impl Shape for Disc {
    fn area(&self) -> f64 {
        std::f64::consts::PI * self.0 * self.0
    }
}

/// Numbers between -1 and 1 without a pattern.
pub fn sample(count: usize) -> Vec<f64> {
    (1..=count).map(|index| ((index * index) as f64 * 0.7 + count as f64).sin()).collect()
}

/// Compares a gradient with central differences of the fourth order.
#[track_caller]
pub fn assert_gradient(function: &dyn Fn(&[f64]) -> f64, x: &[f64], gradient: &[f64]) {
    const STEP: f64 = 1e-4;
    assert_eq!(x.len(), gradient.len());
    assert!(gradient.iter().any(|slope| slope.abs() > 1e-3), "the gradient is zero, which shows nothing");
    for (index, found) in gradient.iter().enumerate() {
        let at = |steps: f64| {
            let mut moved = x.to_vec();
            moved[index] += steps * STEP;
            function(&moved)
        };
        let expected = (8.0 * (at(1.0) - at(-1.0)) - at(2.0) + at(-2.0)) / (12.0 * STEP);
        assert!((found - expected).abs() <= 1e-8 * (1.0 + expected.abs()), "entry {index} is {found}, not {expected}");
    }
}

/// A test of both modes on a function of a slice.
#[macro_export]
macro_rules! both_modes {
    ($(#[$doc:meta])* $name:ident, $count:literal, |$x:ident| $body:expr) => {
        $(#[$doc])*
        #[test]
        fn $name() {
            #[autodiff_reverse(gradient, Duplicated, Active)]
            #[autodiff_forward(tangent, Dual, DualOnly)]
            fn function($x: &[f64]) -> f64 {
                $body
            }
            let (x, mut found) = ($crate::sample($count), [0.0; $count]);
            let value = gradient(&x, &mut found, 1.0);
            assert!((value - function(&x)).abs() <= 1e-13 * (1.0 + value.abs()));
            $crate::assert_gradient(&function, &x, &found);
            let along = |axis| (0..$count).map(|index| f64::from(index == axis)).collect::<Vec<_>>();
            $crate::assert_gradient(&function, &x, &(0..$count).map(|axis| tangent(&x, &along(axis))).collect::<Vec<_>>());
        }
    };
}
