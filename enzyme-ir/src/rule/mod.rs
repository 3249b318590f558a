//! Rules: what the core asks about an operation, and the emitter through which a rule answers.
//!
//! The macros implement [`Rule`]. Implement it by hand only for what they cannot express.

mod declarations;
mod economies;
mod effects;
mod emitter;
mod helpers;
mod inactive;
mod operations;
mod set;
mod site;

pub use crate::llvm::Precision;
pub(crate) use economies::SavedArray;
pub use effects::{Access, Communication, Effects, Element, Role};
pub use emitter::{Emitter, Lane, Value, Variable};
pub(crate) use emitter::{Operand, Reserver, Session};
pub use helpers::Helpers;
pub use inactive::Inactive;
pub use operations::{Comparison, Purity};
pub use set::{Conflict, RuleGroup, Rules};
pub use site::{Constant, Site, Type};

/// The reverse sweep of one operation. It may capture any [`Value`] of the forward sweep that
/// was made outside [`Emitter::branch`] and [`Emitter::repeat`]. The core finds out which ones it
/// uses and decides whether to keep, recompute or tape each; what it does not use costs nothing.
pub type Pullback = Box<dyn FnOnce(&mut Emitter<'_>) -> Result<(), RuleError>>;

/// The derivative of an instruction, an intrinsic or a library routine.
///
/// A handler runs only where an operand or written memory is active, or the operation
/// [communicates](Effects::communicating). It runs the operation itself with [`Emitter::original`]; if it
/// does not, the core does so afterwards.
pub trait Rule: Send + Sync {
    /// What the rule says about itself.
    fn info(&self) -> RuleInfo;

    /// The symbols that it claims: `sinf`, an intrinsic without type suffixes such as `llvm.sin`,
    /// or an instruction such as `llvm.instruction.fmul`.
    fn symbols(&self) -> Vec<String>;

    /// What the operation does with each operand. An error means that the signature does not fit.
    fn effects(&self, site: &Site) -> Result<Effects, RuleError>;

    /// Computes tangents.
    fn forward(&self, emitter: &mut Emitter<'_>) -> Result<(), RuleError>;

    /// Runs in the forward sweep of reverse mode, and returns the reverse sweep.
    fn reverse(&self, emitter: &mut Emitter<'_>) -> Result<Pullback, RuleError>;

    /// Runs in the first half of split forward mode, where shadows are null, and returns what computes the
    /// tangents in the second. That may read what was [reserved](Emitter::reserve), but must not change it.
    ///
    /// Only a rule that reads arrays of unknown length needs this. For any other, the core saves the operands
    /// and runs [`forward`](Self::forward) on the copies.
    fn split(&self, _emitter: &mut Emitter<'_>) -> Result<Option<Pullback>, RuleError> {
        Ok(None)
    }

    /// The functions that its handlers call and that no library has.
    fn helpers(&self) -> Option<Helpers> {
        None
    }

    /// The formula behind a scalar rule, for a back end other than LLVM.
    #[doc(hidden)]
    fn as_pattern(&self) -> Option<crate::scalar::Pattern> {
        None
    }
}

/// A rule's entry in listings and messages.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleInfo {
    /// The name by which users know the rule.
    pub name: &'static str,
    /// The rule as it was written.
    pub formula: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Where it was declared, as `file:line`.
    pub origin: &'static str,
    /// Whether it takes its symbols from rules that claim them too.
    pub overrides: bool,
    /// Whether it gives way to a function of that name that the module defines. This is for names
    /// that no standard reserves, such as `sinc`, which programs define in different ways.
    pub fallback: bool,
}

impl RuleInfo {
    /// An entry with only a name; set the other fields afterwards.
    pub fn new(name: &'static str) -> RuleInfo {
        RuleInfo { name, ..RuleInfo::default() }
    }
}

/// Why a rule gives no derivative here. The core adds the function and the source line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RuleError(String);

impl RuleError {
    /// The message should say what is wrong and what the user can do about it.
    pub fn new(message: impl Into<String>) -> RuleError {
        RuleError(message.into())
    }
}
