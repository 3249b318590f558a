//! What `#[blas_pattern]` expands to, and the code generator that runs it.
//!
//! A rule arrives as a [`Pattern`]: a signature, and for each mode a short program over scalars,
//! vectors and matrices. A call is matched with the signature (`binding`), its operands become
//! views (`arguments`), the terms of inactive arguments are dropped (`prune`), and what is left is
//! emitted (`execute`, `evaluate`) as calls of the caller's own library (`kernels`) or as loops.
//!
//! Complex numbers are pairs of reals: an adjoint is a gradient under the inner product Re tr(XᴴY).
//! Only `kernels` names routines, and only `convention`, `binding` and `library` know how arguments
//! are passed. Device memory is never read or written by emitted code, only handed to the library.

mod arguments;
mod binding;
mod calls;
mod code;
mod convention;
mod device;
mod elementwise;
mod evaluate;
mod execute;
mod gather;
mod kernels;
mod library;
mod number;
mod pattern;
mod products;
mod program;
mod prune;
mod runs;
mod strong;
mod sweeps;
mod triangular;
mod view;

pub use convention::{Family, Field};
pub(crate) use convention::{looks_like_library_routine, takes_addresses_by_reference};
pub use pattern::{BlasPattern, Extent, Flag, Kind, Layout, Parameter, Pattern, Returns, Structure};
pub use program::{Actual, Binary, Condition, Expr, Mask, Root, Size, Statement, Symmetry, Unary};
