//! Automatic differentiation for LLVM IR, with derivative rules declared in Rust.
//!
//! | To | Use |
//! | --- | --- |
//! | Differentiate Rust, C, C++ or Fortran from a build script | [`Build`] |
//! | Declare a rule | [`patterns!`], [`call_pattern`], [`blas_pattern`], or by hand [`rule::Rule`] |
//! | Choose the rules of a differentiation | [`Rules`] |
//! | Test a rule against finite differences | [`kit`] |
//! | Have the `enzyme-rules` command with your rules | [`cli()`] |
//! | Differentiate a function of an [`inkwell`] module | [`differentiate`], [`lower_requests`], and [`Jit`] to run it |
//!
//! LLVM 22 is loaded at run time, by default from rustc's own toolchain; see [`load_llvm`]. The feature
//! `system-llvm` links an installed one instead.

#![deny(unsafe_code)]
#![warn(missing_docs)]

// The macros name this crate as its users do.
extern crate self as enzyme_rules;

mod build;
mod cli;
mod compiler;
mod files;
pub mod kit;
mod progress;
mod rules;
mod set;
pub mod special;

pub use build::Build;
pub use cli::cli;
pub use enzyme_ir::blas::BlasPattern;
pub use enzyme_ir::rule::{self, Inactive};
pub use enzyme_ir::scalar::{Pattern, Patterns};
pub use enzyme_ir::{Activity, Derivative, Diagnostic, Error, MAX_WIDTH, Mode, Problem, Request};
pub use enzyme_ir::{Batched, Content, Hooks, Split, TypeHint};
pub use enzyme_ir::{Jit, JitOptions, Llvm, MAX_INPUT_BYTES, MAX_NESTING, load_llvm, parse_module};
pub use enzyme_ir::{LowerOptions, Lowered, lower_requests};
pub use enzyme_ir::{batch, differentiate, inkwell};
/// ```
/// use enzyme_rules::{Rules, blas_pattern};
///
/// #[blas_pattern(symbol = "my_matvec")]
/// fn matvec(m: Len, n: Len, #[shape(m, n)] a: Matrix, #[shape(n)] x: Array, #[shape(m)] y: &mut Array) {
///     y = a * x;
/// }
///
/// assert!(Rules::builtin().with(matvec).find("my_matvec").is_some());
/// ```
pub use enzyme_rules_macros::blas_pattern;
/// ```
/// use enzyme_rules::{Rules, call_pattern};
///
/// #[call_pattern]
/// fn softplus(x: Real) -> Real {
///     let slope = 1 / (1 + exp(-x));
///     slope * d(x)
/// }
///
/// assert!(Rules::builtin().with(softplus).find("softplusf").is_some());
/// ```
pub use enzyme_rules_macros::call_pattern;
/// ```
/// use enzyme_rules::{Rules, patterns};
///
/// patterns! {
///     group activations;
///
///     logistic(x) => ret * (1 - ret) * d(x);
///     leaky_relu(x, slope) => if x > 0 { d(x) } else { slope * d(x) + x * d(slope) };
/// }
///
/// assert!(Rules::builtin().with(activations).find("logistic").is_some());
/// ```
pub use enzyme_rules_macros::patterns;
pub use rules::blas;
pub use set::Rules;

/// What only the expansions of the macros need. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use enzyme_ir::{blas, scalar};

    pub use crate::rules::SCALAR;
    pub use crate::rules::blas::ALL as BLAS;

    /// For the command of `enzyme-rules-mlir`.
    pub mod files {
        pub use crate::files::{is_pipe, read, write};
    }
}
