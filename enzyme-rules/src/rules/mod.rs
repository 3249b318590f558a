//! The built-in rules, one file for each family. They use only what users have.

mod arithmetic;
pub mod blas;
mod complex;
mod cuda;
mod elementary;
mod faddeeva;
mod fortran;
mod mlir;
mod mpi;
mod piecewise;
mod simd;
mod special;

use crate::{Patterns, Rules};

/// The scalar rules, by the headings of the reference.
pub const SCALAR: [(&str, Patterns); 10] = [
    ("Arithmetic", arithmetic::ALL),
    ("Piecewise functions", piecewise::ALL),
    ("Elementary functions", elementary::ALL),
    ("Special functions", special::ALL),
    ("Complex functions", complex::ALL),
    ("Faddeeva functions", faddeeva::ALL),
    ("Fortran's run-time library", fortran::ALL),
    ("CUDA's libdevice", cuda::ALL),
    ("x86 vector intrinsics", simd::ALL),
    ("Operations that only MLIR has", mlir::ALL),
];

/// Every built-in rule.
#[rustfmt::skip]
pub(crate) fn all() -> Rules {
    let scalar = SCALAR.iter().fold(Rules::empty(), |rules, (_, group)| rules.with(*group));
    mpi::add_to(blas::ALL.iter().flat_map(|(_, group)| *group).fold(scalar, |rules, rule| rules.with(*rule)))
}
