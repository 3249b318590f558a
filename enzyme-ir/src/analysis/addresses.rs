//! Addresses as sums of values with constant factors, so that the distance of two can be told.

use super::induction::gep_offset;
use crate::llvm::{Function, Metadata, Op, Place, Value, ValueKind};

const DEPTH: u32 = 8;

/// The pointer that an address is computed from.
pub(crate) fn underlying(mut pointer: Value) -> Value {
    while pointer.is(Op::Gep) && pointer.ty().is_pointer() && pointer.operand(0) != pointer {
        pointer = pointer.operand(0);
    }
    pointer
}

/// Whether the pointer is the start of memory that no other such pointer leads into.
fn is_distinct(pointer: Value) -> bool {
    let is_exclusive = |function: Function| {
        let place = function.parameters().iter().position(|&parameter| parameter == pointer);
        place.is_some_and(|place| function.value().has_attribute(Place::Parameter(place), "noalias"))
    };
    match pointer.is_instruction() {
        true => pointer.is(Op::Alloca) || pointer.is_call() && pointer.has_attribute(Place::Result, "noalias"),
        false => pointer.is_local() && is_exclusive(pointer.function()),
    }
}

/// Whether the IR itself shows that two loads or stores never touch the same byte.
pub(crate) fn are_apart(first: Value, second: Value) -> bool {
    let list = |access: Value, name| access.metadata(name).map(|it| it.operands()).unwrap_or_default();
    let is_scoped_apart = |one: Value, other: Value| {
        let (scopes, excluded) = (list(one, "alias.scope"), list(other, "noalias"));
        let domain = |scope: &Option<Metadata>| scope.and_then(|scope| scope.operand(1));
        scopes.iter().any(|it| scopes.iter().all(|same| domain(same) != domain(it) || excluded.contains(same)))
    };
    let [one, other] = [first, second].map(|access| underlying(access.operand(access.operand_count() - 1)));
    // What a function allocates itself is none of its parameters.
    let is_own_and_given =
        |own: Value, given: Value| own.is_instruction() && is_distinct(own) && given.kind() == ValueKind::Argument;
    one != other && is_distinct(one) && is_distinct(other)
        || is_own_and_given(one, other)
        || is_own_and_given(other, one)
        || is_scoped_apart(first, second)
        || is_scoped_apart(second, first)
}

/// Modulo 2^64, with each narrower value read as a signed number.
#[derive(Default)]
pub(crate) struct Linear {
    constant: i64,
    terms: Vec<(Value, i64)>,
}

/// Gives the value to read in place of another.
type Substitution<'s> = &'s dyn Fn(Value) -> Option<Value>;

impl Linear {
    pub fn new(address: Value, substitute: Substitution<'_>) -> Linear {
        let mut linear = Linear::default();
        linear.add(address, 1, substitute, DEPTH);
        linear.terms.retain(|&(_, factor)| factor != 0);
        linear
    }

    /// The difference, if it is a constant.
    pub fn minus(&self, other: &Linear) -> Option<i64> {
        let is_parallel = self.terms.len() == other.terms.len() && self.terms.iter().all(|it| other.terms.contains(it));
        is_parallel.then(|| self.constant.wrapping_sub(other.constant))
    }

    fn add(&mut self, value: Value, factor: i64, substitute: Substitution<'_>, depth: u32) {
        let value = substitute(value).unwrap_or(value);
        if let Some(known) = value.as_int() {
            self.constant = self.constant.wrapping_add(known.wrapping_mul(factor));
            return;
        }
        let is_exact = || value.ty().int_bits() == Some(64) || value.no_wrap().0;
        let constant = || value.operand(1).as_int();
        let parts = match value.op().filter(|_| depth > 0 && value.is_instruction()) {
            Some(Op::Gep) if value.ty().is_pointer() => {
                let (offset, indices) = gep_offset(value.function().module(), value);
                self.constant = self.constant.wrapping_add(offset.wrapping_mul(factor));
                indices.into_iter().map(|(index, size)| (index, size as i64)).chain([(value.operand(0), 1)]).collect()
            }
            Some(Op::PtrToInt) if is_exact() => vec![(value.operand(0), 1)],
            Some(Op::SExt) => vec![(value.operand(0), 1)],
            Some(Op::Add) if is_exact() => vec![(value.operand(0), 1), (value.operand(1), 1)],
            Some(Op::Or) if value.is_disjoint_or() => vec![(value.operand(0), 1), (value.operand(1), 1)],
            Some(Op::Sub) if is_exact() => vec![(value.operand(0), 1), (value.operand(1), -1)],
            Some(Op::Mul)
                if is_exact()
                    && let Some(by) = constant() =>
            {
                vec![(value.operand(0), by)]
            }
            Some(Op::Shl)
                if is_exact()
                    && let Some(by @ 0..31) = constant() =>
            {
                vec![(value.operand(0), 1 << by)]
            }
            _ => {
                match self.terms.iter_mut().find(|(known, _)| *known == value) {
                    Some((_, known)) => *known = known.wrapping_add(factor),
                    None => self.terms.push((value, factor)),
                }
                Vec::new()
            }
        };
        parts.into_iter().for_each(|(part, by)| self.add(part, factor.wrapping_mul(by), substitute, depth - 1));
    }
}
