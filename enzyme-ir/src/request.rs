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
#[non_exhaustive]
pub enum Content {
    /// A float.
    Real(Precision),
    /// An address.
    Pointer,
    /// An integer or padding of this many bytes.
    Integer(u64),
}

/// What the caller knows about the memory behind a pointer argument. It settles the type of bytes
/// that the function only copies, and never overrules the function's own use of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TypeHint {
    /// The parameter, counted from 0.
    pub argument: usize,
    /// What stands at `offset + k * stride`, for each `k` below `count`.
    pub content: Content,
    /// In bytes from where the argument points.
    pub offset: i64,
    /// In bytes.
    pub stride: u64,
    /// None for an array of unknown length.
    pub count: Option<u64>,
}

impl Content {
    pub(crate) fn bytes(self) -> u64 {
        match self {
            Content::Real(precision) => precision.bytes(),
            Content::Pointer => 8,
            Content::Integer(bytes) => bytes,
        }
    }
}

impl TypeHint {
    /// One element at this offset. Set `count`, and `stride` if there are gaps, for an array.
    pub fn new(argument: usize, offset: i64, content: Content) -> TypeHint {
        TypeHint { argument, content, offset, stride: content.bytes(), count: Some(1) }
    }
}

/// What a run time, such as one with a garbage collector, can put in place of the defaults.
///
/// Each name is a symbol that the derivative calls, with the C signature shown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hooks {
    /// `void *(size_t)`, in place of `malloc` for the tape, its shadows and the temporaries of rules.
    /// Blocks must be aligned to 16 bytes. Nothing is then kept from one call to the next.
    pub allocate: Option<String>,
    /// `void (void *)`, for what `allocate` gave. The two come together.
    pub free: Option<String>,
    /// `void (void *, size_t)`, in place of `memset` for a new shadow that is not on the stack.
    pub zero: Option<String>,
    /// `void (void *address, size_t bytes)`, after each value or link that is stored on the tape.
    /// The arrays of floats that BLAS rules save are not reported.
    pub after_tape_store: Option<String>,
    /// `double (double)`, through which each tangent or adjoint that a rule gives by value is passed.
    /// Other formats are converted to `double` and back.
    pub filter: Option<String>,
    /// `void (const char *message)`, called where a missing derivative is reached, which is then no
    /// error at differentiation time. If it returns, the program stops.
    pub missing_derivative: Option<String>,
    /// Whether zeros stand wherever the derivative would pass or store an undefined value.
    pub zero_undefined: bool,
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
    /// Whether the program stops, and names the source line, where a derivative first becomes NaN.
    pub nan_check: bool,
    /// Whether derivative arithmetic is done exactly as written, with no fusing or reordering.
    pub strict_math: bool,
    /// Whether one function runs the original and records a tape, and another computes the derivative
    /// from that later. See [`Split`](crate::Split).
    pub split: bool,
    /// Forward mode of width 1 only: whether shadows hold estimates of rounding errors, not tangents.
    pub error_estimate: bool,
    /// Set this if the derivative will itself be differentiated. Its tape is then made of plain
    /// heap blocks, which is slower.
    pub differentiable: bool,
    /// Reverse mode: the bytes that each long loop may spend on checkpoints, in place of taping all
    /// its iterations (`enzyme_checkpoint`). A loop of N steps may take log₂ N snapshots in any case.
    pub memory_budget: Option<u64>,
    /// Whether to describe the plan in [`Derivative::plan`](crate::Derivative::plan).
    pub explain: bool,
    /// The types of memory that the function only copies.
    pub hints: Vec<TypeHint>,
    /// Functions of the embedder that the derivative calls.
    pub hooks: Hooks,
    /// Whether one tape serves tangents and a gradient, which is then that of the tangents' first half.
    pub(crate) shares_tape: bool,
    /// The arguments that are declared as arrays of floats, and so bring no pointers. Hints are less certain.
    pub(crate) flat_arguments: Vec<usize>,
}

impl Request {
    pub(crate) fn is_split_forward(&self) -> bool {
        self.mode == Mode::Forward && self.split
    }

    pub(crate) fn has_tape(&self) -> bool {
        self.mode == Mode::Reverse || self.split
    }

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
            nan_check: false,
            strict_math: false,
            split: false,
            error_estimate: false,
            differentiable: false,
            memory_budget: None,
            explain: false,
            hints: Vec::new(),
            hooks: Hooks::default(),
            shares_tape: false,
            flat_arguments: Vec::new(),
        }
    }
}
