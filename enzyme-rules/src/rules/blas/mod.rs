//! The rules for BLAS and LAPACK. An explicit body of your own may call these routines by their paths.
//!
//! A name in a formula is the value before the call, `new(x)` the value after it and `ret` the
//! result. A complex number is a pair of reals, so an adjoint is the gradient with respect to the
//! real and imaginary parts.

#[rustfmt::skip]
mod lapack;
#[rustfmt::skip]
mod level1;
#[rustfmt::skip]
mod level2;
#[rustfmt::skip]
mod level3;

pub use lapack::*;
pub use level1::*;
pub use level2::*;
pub use level3::*;

use crate::BlasPattern;

/// The rules, by the headings of the reference.
#[rustfmt::skip]
#[doc(hidden)]
pub const ALL: [(&str, &[BlasPattern]); 4] = [
    ("BLAS level 1", &[scal, rscal, axpy, copy, swap, dot, dotu, dotc, nrm2, asum, rot, iamax]),
    ("BLAS level 2", &[
        gemv, gbmv, symv, sbmv, spmv, hemv, hbmv, hpmv, trmv, tbmv, tpmv, trsv, tbsv, tpsv,
        ger, geru, gerc, syr, spr, her, hpr, syr2, spr2, her2, hpr2,
    ]),
    ("BLAS level 3", &[gemm, symm, hemm, syrk, herk, syr2k, her2k, trmm, trmm_out_of_place, trsm]),
    ("LAPACK", &[lacpy, lascl, potrf, potrs, posv, potri, trtrs, trtri, getrf, getrs, gesv, getri]),
];
