//! Derivatives of ordinary Rust functions, on stable Rust, with the attributes of `std::autodiff`.
//!
//! The derivatives are made by the crate `enzyme-rules`, which is only a build dependency. The whole
//! build script is `fn main() { enzyme_rules::Build::new().compile(); }`. The guide is `docs/rust.md`.

#![no_std]
#![warn(missing_docs)]

extern crate alloc;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
#[cfg(feature = "nalgebra")]
mod nalgebra;
#[cfg(feature = "ndarray")]
mod ndarray;
mod standard;

pub use enzyme_rules_macros::{Differentiable, autodiff_forward, autodiff_reverse};

use __private::{Hints, Mismatch, Visitor};

/// A type that can have a shadow: a second value of the same shape, whose floats are derivatives.
///
/// Floats, integers, `bool`, `char` and `String` have one, and so have arrays, slices, tuples, `Vec` and `Box` of
/// such types. The features `nalgebra` and `ndarray` add the owned matrices and arrays of those crates. For your
/// own structs, and for enums without fields, use `#[derive(Differentiable)]`.
///
/// # Safety
/// Derivatives index a shadow by the lengths of its value, and trust this trait to have compared them.
/// Its items may change in any release: derive it, and do not implement it by hand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot have a shadow",
    label = "only `Const` fits this type",
    note = "a struct of your own needs `#[derive(Differentiable)]`",
    note = "owned matrices and arrays need the feature `nalgebra` or `ndarray` of enzyme-rules-autodiff"
)]
pub unsafe trait Differentiable {
    /// A digest of the sizes and offsets of all that it holds.
    #[doc(hidden)]
    const LAYOUT: u64;

    /// Whether it holds a pointer.
    #[doc(hidden)]
    const HAS_POINTERS: bool;

    /// The size of its floats if it holds nothing else, and otherwise 0.
    #[doc(hidden)]
    const FLOAT_BYTES: usize = 0;

    /// Succeeds only if every place that is valid in `self` is valid in `shadow`.
    #[doc(hidden)]
    fn compare(&self, shadow: &Self) -> Result<(), Mismatch>;

    /// Gives the shadow all the spare capacity that a function may write to. Panics for lack of it, unless `MAY_GROW`.
    #[doc(hidden)]
    #[inline]
    fn make_room<const MAY_GROW: bool>(&self, _shadow: &mut Self) {}

    /// Shows each `Vec` and `String` that it holds, outermost first.
    #[doc(hidden)]
    #[inline]
    fn visit<V: Visitor>(&mut self, _visitor: &mut V) {}

    /// Says what its bytes hold, for functions that only copy them.
    #[doc(hidden)]
    fn describe<H: Hints>(&self);
}
