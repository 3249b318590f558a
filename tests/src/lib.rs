//! What the tests in `tests/` share.

mod ir_file;
mod mpi;
mod program;
mod tools;

pub use ir_file::check_ir;
pub use mpi::{mpi_flags, mpi_libraries, mpiexec};
pub use program::{Level, Program};
pub use tools::{clang, run};

/// The Rust examples of these pages run as doctests.
#[cfg(doctest)]
mod pages {
    #[doc = include_str!("../../README.md")]
    mod readme {}
    #[doc = include_str!("../../docs/blas.md")]
    mod blas {}
    #[doc = include_str!("../../docs/commands.md")]
    mod commands {}
    #[doc = include_str!("../../docs/embedding.md")]
    mod embedding {}
    #[doc = include_str!("../../docs/externals.md")]
    mod externals {}
    #[doc = include_str!("../../docs/modes.md")]
    mod modes {}
    #[doc = include_str!("../../docs/rules.md")]
    mod rules {}
}
