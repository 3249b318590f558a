//! Automatic differentiation for LLVM IR, with derivative rules declared in Rust.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod rules;

pub use enzyme_ir::rule::{self, Rules};
pub use enzyme_ir::{Activity, Derivative, Diagnostic, Error, MAX_WIDTH, Mode, Problem, Request};
pub use enzyme_ir::{differentiate, inkwell};
pub use rules::builtin;
