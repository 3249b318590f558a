//! Automatic differentiation for LLVM IR, with derivative rules declared in Rust.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// The macros name this crate as its users do.
extern crate self as enzyme_rules;

mod cli;
mod rules;
mod set;
pub mod special;

pub use cli::cli;
pub use enzyme_ir::rule;
pub use enzyme_ir::scalar::{Pattern, Patterns};
pub use enzyme_ir::{Activity, Derivative, Diagnostic, Error, MAX_WIDTH, Mode, Problem, Request};
pub use enzyme_ir::{Jit, JitOptions, Llvm, MAX_INPUT_BYTES, MAX_NESTING, load_llvm, parse_module};
pub use enzyme_ir::{LowerOptions, Lowered, lower_requests};
pub use enzyme_ir::{differentiate, inkwell};
pub use enzyme_rules_macros::{call_pattern, patterns};
pub use set::Rules;

/// What only the expansions of the macros need. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use enzyme_ir::scalar;
}
