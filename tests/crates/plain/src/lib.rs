//! Derivatives in a library.

#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, clippy::pedantic)]

use std::sync::atomic::{AtomicUsize, Ordering};

use enzyme_rules_autodiff::{autodiff_forward, autodiff_reverse};

/// How often `energy` has run.
pub static EVALUATIONS: AtomicUsize = AtomicUsize::new(0);

/// Rosenbrock's function.
///
/// ```
/// assert_eq!(plain::d_rosenbrock(1.0, 3.0, 1.0), (400.0, -800.0, 400.0));
///
/// #[enzyme_rules_autodiff::autodiff_reverse(d_cube, Active, ActiveOnly)]
/// fn cube(x: f64) -> f64 {
///     x * x * x
/// }
/// assert_eq!(d_cube(2.0, 1.0), 12.0);
/// ```
#[autodiff_reverse(d_rosenbrock, Active, Active, Active)]
#[autodiff_forward(rosenbrock_by_x, Dual, Const, Dual)]
#[must_use]
pub fn rosenbrock(x: f64, y: f64) -> f64 {
    (1.0 - x).powi(2) + 100.0 * (y - x.powi(2)).powi(2)
}

/// It needs the IR of a dependency, which cargo may still be compiling.
#[autodiff_reverse(d_energy, Duplicated, Active)]
#[must_use]
pub fn energy(x: &[f64]) -> f64 {
    EVALUATIONS.fetch_add(1, Ordering::Relaxed);
    helper::products(x).iter().sum()
}

/// For the package's other crates to differentiate.
#[must_use]
pub fn waves(x: &[f64]) -> f64 {
    x.windows(2).map(|pair| (pair[0] * pair[1]).sin()).sum()
}

#[cfg(test)]
#[enzyme_rules_autodiff::autodiff_reverse(roots_gradient, Duplicated, Active)]
fn roots(x: &[f64]) -> f64 {
    let roots: Vec<Option<f64>> = x.iter().map(|&x| (x > 0.0).then(|| x.sqrt())).collect();
    roots.iter().flatten().sum()
}

#[test]
#[allow(clippy::float_cmp, reason = "the results are exact")]
fn a_root_that_is_not_taken_gives_no_nan() {
    let mut gradient = [0.0; 2];
    assert_eq!(roots_gradient(&[4.0, -1.0], &mut gradient, 1.0), 2.0);
    assert_eq!(gradient, [0.25, 0.0]);
}

#[test]
fn a_unit_test_has_derivatives() {
    assert_eq!(rosenbrock_by_x(1.0, 1.0, 3.0), (400.0, -800.0));
}
