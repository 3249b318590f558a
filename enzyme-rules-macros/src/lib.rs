//! The macros of enzyme-rules. Use them through that crate.

#[allow(dead_code, unused_imports)]
mod common;
mod scalar;

use proc_macro::TokenStream;

/// Declares derivative rules for functions, intrinsics and instructions, one to a line.
#[proc_macro]
pub fn patterns(input: TokenStream) -> TokenStream {
    scalar::patterns(input.into()).into()
}

/// Declares the derivative rule for one function. The body is the differential of its result.
#[proc_macro_attribute]
pub fn call_pattern(options: TokenStream, function: TokenStream) -> TokenStream {
    scalar::call_pattern(options.into(), function.into()).into()
}
