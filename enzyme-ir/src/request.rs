//! What to differentiate, and how.

use crate::llvm::Precision;

/// The most lanes that one derivative may have.
pub const MAX_WIDTH: usize = 256;

/// The direction in which derivatives are propagated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Tangents, computed along with the function.
    Forward,
    /// Adjoints, computed in a sweep back after the function has run.
    Reverse,
}

/// The part that an argument or the result plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activity {
    /// It has no derivative (`enzyme_const`).
    Const,
    /// Reverse mode only: floats passed by value, whose adjoint is returned (`enzyme_out`).
    /// For the result, the derivative takes its adjoint as the last parameter.
    Active,
    /// It comes with a shadow: a tangent, or memory laid out like its own (`enzyme_dup`).
    Duplicated,
    /// As `Duplicated`, but the caller does not read what the function writes there (`enzyme_dupnoneed`).
    DuplicatedOnly,
}

impl Activity {
    pub(crate) fn has_shadow(self) -> bool {
        matches!(self, Activity::Duplicated | Activity::DuplicatedOnly)
    }
}

/// What some bytes hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Real(Precision),
    Pointer,
    /// An integer or padding of this many bytes.
    Integer(u64),
}

/// What the caller knows about the memory behind a pointer argument. It settles the type of bytes
/// that the function only copies, and never overrules the function's own use of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TypeHint {
    pub argument: usize,
    pub content: Content,
    /// The content stands at `offset + k * stride` for each `k` below `count`, or for all if None.
    pub offset: i64,
    pub stride: u64,
    pub count: Option<u64>,
}

/// A derivative to make.
///
/// The derivative takes the function's parameters, each followed by `width` shadows if it is
/// duplicated, and in reverse mode then `width` adjoints of an active result.
///
/// It returns, in this order: the function's result, if `primal_result` is set; then in forward
/// mode `width` tangents of a duplicated result, and in reverse mode `width` adjoints of each
/// active argument. Several values come as a struct, one comes bare, and none as `void`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// Forward or reverse.
    pub mode: Mode,
    /// One activity for each parameter of the function, as LLVM sees them.
    pub arguments: Vec<Activity>,
    /// The result's activity; `Const` if the function returns nothing.
    pub result: Activity,
    /// Whether the function's own result is returned too.
    pub primal_result: bool,
    /// The number of directions, from 1 to [`MAX_WIDTH`].
    pub width: usize,
    /// Whether a pointer argument that equals its shadow counts as constant.
    pub runtime_activity: bool,
    /// Whether a zero derivative times an infinity or a NaN is zero.
    pub strong_zero: bool,
    /// Whether a missing derivative stops the program if it is reached, rather than being an error now.
    pub deferred_errors: bool,
    /// Set this if the derivative will itself be differentiated. Its tape is then made of plain
    /// heap blocks, which is slower.
    pub differentiable: bool,
    /// Whether to describe the plan in [`Derivative::plan`](crate::Derivative::plan).
    pub explain: bool,
    pub(crate) hints: Vec<TypeHint>,
}

impl Request {
    /// A request of width 1 with every option off.
    pub fn new(mode: Mode, arguments: impl Into<Vec<Activity>>, result: Activity) -> Request {
        Request {
            mode,
            arguments: arguments.into(),
            result,
            primal_result: false,
            width: 1,
            runtime_activity: false,
            strong_zero: false,
            deferred_errors: false,
            differentiable: false,
            explain: false,
            hints: Vec::new(),
        }
    }
}
