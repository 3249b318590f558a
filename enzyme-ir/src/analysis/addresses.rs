//! Addresses as sums of values with constant factors, so that the distance of two can be told.

use super::induction::gep_offset;
use crate::llvm::{Op, Value};

const DEPTH: u32 = 8;

/// The pointer that an address is computed from.
pub(crate) fn underlying(mut pointer: Value) -> Value {
    while pointer.is(Op::Gep) && pointer.ty().is_pointer() && pointer.operand(0) != pointer {
        pointer = pointer.operand(0);
    }
    pointer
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
