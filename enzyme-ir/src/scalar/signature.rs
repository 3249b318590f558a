//! A function's signature as a rule declares it, before any calling convention.

use crate::rule::{Precision, Type};

/// What one member of a parameter or of the result is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A float, or a SIMD vector of floats if all the others are too.
    Real,
    Complex,
    /// A SIMD vector, beside which `Real` is a scalar.
    Lanes,
    Int,
    /// The characters of a C string.
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    pub kind: Kind,
    /// 32 or 64 if the rule fixes the width; of each part, for a complex number.
    pub bits: Option<u32>,
}

impl Member {
    /// The type of each part, where open widths mean `precision` and C's `int`.
    pub fn part_type(self, precision: Precision) -> Type {
        match (self.kind, self.bits) {
            (Kind::Text, _) => Type::Int(8),
            (Kind::Int, bits) => Type::Int(bits.unwrap_or(32)),
            (_, Some(32)) => Type::Real(Precision::Single),
            (_, Some(_)) => Type::Real(Precision::Double),
            (_, None) => Type::Real(precision),
        }
    }

    pub fn parts(self) -> usize {
        if self.kind == Kind::Complex { 2 } else { 1 }
    }
}

/// By value, or by a pointer through which the function reads, writes or does both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Value,
    Read,
    Write,
    Update,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub passing: Passing,
    /// One, unless it is a tuple or an array.
    pub members: &'static [Member],
    /// False if the derivative by this parameter is zero.
    pub varies: bool,
    /// Whether the rule refuses it when it is active.
    pub must_be_inactive: bool,
}

/// Handlers number the members of all parameters, and then those of the result, as "slots".
#[derive(Debug)]
pub struct Signature {
    /// For messages.
    pub text: &'static str,
    pub parameters: &'static [Parameter],
    pub result: &'static [Member],
}

/// A function without side effects that a formula calls.
#[derive(Debug)]
pub struct Callee {
    pub name: &'static str,
    /// Whether the name takes the suffix of the precision.
    pub is_family: bool,
    /// Whether it is the function that the rule is for.
    pub is_self: bool,
    /// Each with whether it is passed by reference.
    pub parameters: &'static [(Member, bool)],
    pub result: Member,
}
