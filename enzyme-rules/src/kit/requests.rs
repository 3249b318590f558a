//! The requests in the kit's modules, as text.

use crate::{Error, Problem};

/// The width at which each rule is tried once more, to see that it keeps the lanes apart.
pub(super) const WIDE: usize = 3;

pub(super) const DECLARATIONS: &str = "\
@enzyme_const = external global i32
@enzyme_dup = external global i32
@enzyme_width = external global i32
@enzyme_allocated = external global i32
@enzyme_tape = external global i32
@kit.tape = internal global ptr null
declare void @__enzyme_fwddiff(...)
declare void @__enzyme_autodiff(...)
declare void @__enzyme_augmentfwd(...)
declare void @__enzyme_reverse(...)
declare void @__enzyme_fwdsplit(...)
";

/// The markers by which the two halves of a split derivative share their tape.
pub(super) const TAPE: &str = "ptr @enzyme_allocated, i32 8, ptr @enzyme_tape, ptr @kit.tape";

/// A rule may call functions that have no rule. It then has no second derivative, which is no fault.
pub(super) fn lacks_second_derivative(error: &Error) -> bool {
    error.diagnostics().iter().all(|diagnostic| diagnostic.problem == Problem::NoDerivative)
}
