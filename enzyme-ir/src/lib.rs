//! The core of enzyme-rules: automatic differentiation of LLVM IR.
//!
//! It knows no derivative formula. Depend on `enzyme-rules`, which brings the macros and the
//! built-in rules, rather than on this crate.

#![deny(unsafe_code)]
#![warn(missing_docs)]

mod analysis;
mod batch;
#[doc(hidden)]
pub mod blas;
mod driver;
mod error;
mod examine;
mod interface;
#[allow(unsafe_code)]
mod llvm;
mod named;
mod pinning;
mod plan;
mod prepare;
mod request;
pub mod rule;
mod runtime;
mod rust;
#[doc(hidden)]
pub mod scalar;
#[doc(hidden)]
pub mod shared;
mod survey;
mod transform;

pub use batch::{Batched, batch};
pub use driver::{Derivative, Split, differentiate};
pub use error::{Diagnostic, Error, Problem};
pub use inkwell;
pub use interface::{LowerOptions, Lowered, lower_requests};
pub use llvm::{Jit, JitOptions, Llvm, MAX_INPUT_BYTES, MAX_NESTING, load_llvm, parse_module};
pub use request::{Activity, Content, Hooks, MAX_WIDTH, Mode, Request, TypeHint};

/// What only `enzyme-rules` needs. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::llvm::{DEEP_STACK, exit_on_crash};
    pub use crate::named::{Entry, Parameter, Shape, Signature};
    pub use crate::pinning::{Pinned, pin, simplify};
    pub use crate::rust::{Compiled, External, Missing, Remark, Rlib, RustCrate};
}
