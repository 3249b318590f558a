//! Counts, flags and the states of random generators. A function may update those without ever using them as numbers.

use super::{Constraints, is_small_number};
use crate::analysis::carriers::shifted_bytes;
use crate::analysis::vectors::sources;
use crate::llvm::{Op, Value};

/// The last digits of a float, which no change of its sign or its exponent touches.
const DIGITS: i64 = (1 << 20) - 1;

impl Constraints<'_, '_> {
    /// Types the words that nothing else has typed, if they are computed as no float's bits would be.
    pub(super) fn mark_likely_numbers(&mut self) {
        let is_word = |value: &Value| value.ty().int_bits() == Some(64) && self.carriers.contains(value);
        for word in self.program.instructions().filter(is_word).filter(|&it| is_number(it)).collect::<Vec<_>>() {
            let own = self.content(word);
            if self.graph.uses_at(own).is_empty() {
                self.mark_integers(word.ty(), own);
            }
        }
        self.graph.solve();
    }
}

fn is_number(word: Value) -> bool {
    let any = |test: &dyn Fn(Value) -> bool| word.operands().any(test);
    match word.op() {
        // rustc says so of an integer, but LLVM does not of the bytes that it copies as one.
        Some(Op::Load) => word.metadata("noundef").is_some(),
        Some(Op::Xor) => any(&|it| touches_digits(it) || is_stirred(it)),
        Some(Op::Or) => any(&|it| touches_digits(it) || is_flag(it)) || word.operands().all(|it| it.is(Op::Load)),
        Some(Op::And) => any(&|it| it.as_int().is_some_and(|mask| (-256..0).contains(&mask))),
        Some(Op::Add | Op::Sub) => word.operands().all(is_count),
        _ => false,
    }
}

fn touches_digits(constant: Value) -> bool {
    constant.as_int().is_some_and(|bits| bits & DIGITS != 0)
}

fn is_stirred(value: Value) -> bool {
    matches!(value.op(), Some(Op::Shl | Op::LShr | Op::AShr))
        && shifted_bytes(value).is_none()
        && value.operand(1).as_int().is_some_and(|by| by < 48)
}

fn is_flag(value: Value) -> bool {
    value.is(Op::Shl) && value.operand(0).as_int() == Some(1)
}

/// Whether it cannot be meant for an exponent.
fn is_count(term: Value) -> bool {
    let is_plain = |it: Value| match it.is_local() {
        true => !it.is(Op::Shl),
        false => it.is_zero() || is_small_number(it) || touches_digits(it),
    };
    sources(term, false).into_iter().all(is_plain)
}
