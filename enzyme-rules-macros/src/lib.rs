//! The macros of enzyme-rules. Use them through that crate.

mod blas;
mod common;
mod scalar;

use proc_macro::TokenStream;

/// Declares derivative rules for functions, intrinsics and instructions, one to a line.
///
/// A rule reads `name(parameters) => differential;`, where `d(x)` is the differential of an argument and `ret` is
/// the result. Reverse mode is derived from it. Each rule becomes a constant of its name, and `group name;` gives
/// a name to all of them together. The guide, `docs/rules.md`, has the whole language.
#[proc_macro]
pub fn patterns(input: TokenStream) -> TokenStream {
    scalar::patterns(input.into()).into()
}

/// Declares the derivative rule for one function. The body is the differential of its result.
///
/// The language is that of `patterns!`. The keys are `symbol = ".."` for one exact symbol instead of the family of
/// the function's name, `aliases = [..]`, `families = [..]`, `instruction`, `overrides` and `fallback`.
#[proc_macro_attribute]
pub fn call_pattern(options: TokenStream, function: TokenStream) -> TokenStream {
    scalar::call_pattern(options.into(), function.into()).into()
}

/// Declares the derivative rule for a routine on vectors and matrices. The body is its operation or its differential.
#[proc_macro_attribute]
pub fn blas_pattern(options: TokenStream, function: TokenStream) -> TokenStream {
    blas::blas_pattern(options.into(), function.into()).into()
}
