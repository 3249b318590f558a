//! Finds the hyperparameters of a Gaussian process by maximum likelihood, through LAPACK's Cholesky factorisation.
//!
//! The observed series are the columns of the true covariance's Cholesky factor. Their scatter matrix is then
//! that covariance itself, so the likelihood is greatest exactly at the true hyperparameters.

use enzyme_rules_autodiff::autodiff_reverse;

#[link(name = "openblas")]
unsafe extern "C" {
    fn dpotrf_(uplo: &u8, n: &i32, a: *mut f64, lda: &i32, info: &mut i32, uplo_length: usize);
    fn cblas_dtrsv(
        layout: i32,
        uplo: i32,
        trans: i32,
        diag: i32,
        n: i32,
        a: *const f64,
        lda: i32,
        x: *mut f64,
        incx: i32,
    );
}

const COLUMN_MAJOR: i32 = 102;
const NO_TRANSPOSE: i32 = 111;
const LOWER: i32 = 122;
const NON_UNIT: i32 = 131;

/// The lower Cholesky factor of the covariance, by columns, from the logarithms of the hyperparameters.
fn factor(logarithms: &[f64], times: &[f64]) -> Option<Vec<f64>> {
    let [amplitude, length, noise] = [0, 1, 2].map(|index| logarithms[index].exp());
    let n = times.len();
    let mut matrix = vec![0.0; n * n];
    for column in 0..n {
        for row in column..n {
            let distance = (times[row] - times[column]) / length;
            matrix[column * n + row] = amplitude * amplitude * (-0.5 * distance * distance).exp();
        }
        matrix[column * n + column] += noise * noise;
    }
    let mut info = 0;
    unsafe { dpotrf_(&b'L', &(n as i32), matrix.as_mut_ptr(), &(n as i32), &mut info, 1) };
    (info == 0).then_some(matrix)
}

/// The negative logarithm of the likelihood, up to a constant and a factor.
#[autodiff_reverse(surprise_gradient, Duplicated, Const, Const, Active)]
fn surprise(logarithms: &[f64], times: &[f64], series: &[f64]) -> f64 {
    let Some(lower) = factor(logarithms, times) else { return f64::INFINITY };
    let (n, mut whitened) = (times.len() as i32, series.to_vec());
    for one in whitened.chunks_exact_mut(times.len()) {
        unsafe { cblas_dtrsv(COLUMN_MAJOR, LOWER, NO_TRANSPOSE, NON_UNIT, n, lower.as_ptr(), n, one.as_mut_ptr(), 1) };
    }
    let half_log_determinant: f64 = lower.iter().step_by(times.len() + 1).map(|pivot| pivot.ln()).sum();
    half_log_determinant + 0.5 * whitened.iter().map(|entry| entry * entry).sum::<f64>()
}

fn main() {
    let truth = [1.5, 0.8, 0.1];
    let times: Vec<f64> = (0..40).map(|index| f64::from(index) / 4.0 + f64::from(index).sin() / 10.0).collect();
    let series = factor(&truth.map(f64::ln), &times).expect("the true covariance is positive definite");

    let (found, steps) = fits::minimise(&[0.0; 3], |x, gradient| surprise_gradient(x, gradient, &times, &series, 1.0));
    println!("after {steps} steps:");
    let found: Vec<f64> = found.into_iter().map(f64::exp).collect();
    fits::report(&["amplitude", "length", "noise"], &found, &truth, 1e-6);
}
