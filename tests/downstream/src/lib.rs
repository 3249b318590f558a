//! Derivative rules for the functions of an imagined library.

#![deny(warnings, missing_docs, clippy::pedantic)]
#![forbid(unsafe_code)]

mod hygiene;

use autodiff::{blas_pattern, call_pattern, patterns};

/// log(1 + exp(x)).
#[call_pattern]
pub fn softplus(x: Real) -> Real {
    let slope = 1 / (1 + exp(-x));
    slope * d(x)
}

patterns! {
    pub group activations;

    /// 1 / (1 + exp(-x)).
    pub logistic(x) => ret * (1 - ret) * d(x);

    /// x times the logistic function of beta x.
    pub swish(x, beta) => {
        let gate = logistic(beta * x);
        gate * d(x) + ret * (1 - gate) * (beta * d(x) + x * d(beta))
    }
}

/// `void residual(int m, int n, const double *a, int lda, const double *x, double *r)`, with `a` stored by columns.
#[blas_pattern(symbol = "residual")]
pub fn residual(m: Len, n: Len, #[shape(m, n)] a: Matrix, #[shape(n)] x: Array, #[shape(m)] r: &mut Array) {
    r = r - a * x;
}
