//! The macros of enzyme-rules. Use them through that crate.

mod autodiff;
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

/// Adds a function that computes this one's value and its derivative along given directions.
///
/// It reads `#[autodiff_forward(name, activities..)]`, with one activity for each parameter and one for the result.
/// A number after the name is a width: that many directions are taken at once.
///
/// | Activity | On a parameter | On the result |
/// | --- | --- | --- |
/// | `Const` | It has no derivative. | It is returned alone. |
/// | `Dual` | Its tangent, of the same type, follows it. | It is returned with its tangent. |
/// | `DualOnly` | As `Dual`, but floats that the function writes there may be left unwritten. | Only the tangent is returned. |
///
/// The derivative panics if a tangent has another shape than its value. The guide is `docs/rust.md`.
#[proc_macro_attribute]
pub fn autodiff_forward(options: TokenStream, function: TokenStream) -> TokenStream {
    autodiff::attribute(autodiff::Mode::Forward, options.into(), function.into()).into()
}

/// Adds a function that computes this one's value and its gradient.
///
/// It reads `#[autodiff_reverse(name, activities..)]`, with one activity for each parameter and one for the result.
/// A number after the name is a width: that many gradients are taken at once.
///
/// | Activity | On a parameter | On the result |
/// | --- | --- | --- |
/// | `Const` | It has no derivative. | It is returned. |
/// | `Active` | A value, whose adjoint is returned. | It is returned first, and its seed is the last parameter. |
/// | `ActiveOnly` | As `Active`. | As `Active`, but it is not returned. |
/// | `Duplicated` | A reference, followed by a `&mut` shadow to which its gradient is added. | |
/// | `DuplicatedOnly` | As `Duplicated`, but floats that the function writes there may be left unwritten. | |
///
/// The derivative panics if a shadow has another shape than its value. The guide is `docs/rust.md`.
#[proc_macro_attribute]
pub fn autodiff_reverse(options: TokenStream, function: TokenStream) -> TokenStream {
    autodiff::attribute(autodiff::Mode::Reverse, options.into(), function.into()).into()
}

/// Lets a struct, or an enum without fields, have a shadow. Every field must be `Differentiable` too.
#[proc_macro_derive(Differentiable)]
pub fn differentiable(item: TokenStream) -> TokenStream {
    autodiff::derive(item.into()).into()
}
