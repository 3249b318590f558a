//! What an operation does with its operands: all that the analyses know of a call with a rule.

use super::Precision;

/// The part that each operand and the result play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effects {
    /// One role for each operand.
    pub operands: Vec<Role>,
    /// Whether the floats in the returned value depend on the `Number` and `Memory` operands.
    pub result_varies: bool,
    /// What it exchanges with other processes, if anything.
    pub communication: Option<Communication>,
}

impl Effects {
    /// The operation touches no memory of the program but what `operands` list, keeps no pointer
    /// and frees nothing.
    pub fn new(operands: Vec<Role>, result_varies: bool) -> Effects {
        Effects { operands, result_varies, communication: None }
    }

    /// The operation works with other processes. Its handlers then run whether it looks active or not, it is never
    /// repeated or reordered, and it may use its pointers until a later operation of this kind.
    #[must_use]
    pub fn communicating(self, communication: Communication) -> Effects {
        Effects { communication: Some(communication), ..self }
    }
}

/// What must be assumed of the other processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Communication {
    /// They neither give nor want derivatives.
    Constants,
    /// They may want the derivatives of the floats that the operation reads.
    Outgoing,
    /// As `Outgoing`, and the floats that it writes may depend on their inputs.
    Derivatives,
}

/// The part that one operand plays. A pointer may be passed as an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// No derivative flows through it: a size, a flag, a handle, or a float whose derivative is zero.
    Inert,
    /// A float, or a vector or aggregate with floats in it, passed by value.
    Number,
    /// A pointer to elements of one type.
    Memory {
        /// What the memory holds.
        element: Element,
        /// How many elements, if that is fixed. A complex number is two.
        count: Option<u32>,
        /// Whether it is read, written or both.
        access: Access,
    },
}

/// The type of the elements that a pointer leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Element {
    /// Floats, which carry derivatives.
    Real(Precision),
    /// Integers or characters of this many bytes.
    Integer(u32),
    /// Floats or integers, as the handlers find out at run time.
    Any,
}

impl Element {
    pub(crate) fn may_be_real(self) -> bool {
        !matches!(self, Element::Integer(_))
    }
}

/// How an operation uses memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It is only read.
    Read,
    /// It is only written.
    Write,
    /// It is read and written.
    Update,
}

impl Access {
    pub(crate) fn reads(self) -> bool {
        self != Access::Write
    }

    pub(crate) fn writes(self) -> bool {
        self != Access::Read
    }
}
