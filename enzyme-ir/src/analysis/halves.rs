//! Words that travel in two halves. LLVM splits a union so if another member is 32 bits wide.

use crate::llvm::{Op, Value};

pub(crate) const LOW: i64 = 0xffff_ffff;
pub(crate) const HIGH: i64 = !LOW;

/// The one half of a word that is not zero by the way in which it was made.
fn occupied(word: Value) -> Option<i64> {
    let by_half = || word.operand(1).as_int() == Some(32);
    let bits = match word.op() {
        Some(Op::ZExt) if word.operand(0).ty().int_bits() == Some(32) => LOW,
        Some(Op::LShr) if by_half() => LOW,
        Some(Op::Shl) if by_half() => HIGH,
        Some(Op::And) => word.operand(1).as_int().filter(|mask| [LOW, HIGH].contains(mask))?,
        _ => word.as_int()?,
    };
    [LOW, HIGH].into_iter().find(|half| bits & !half == 0)
}

/// For an `or` that puts a word together, the half that each operand gives.
pub(crate) fn joined(or: Value) -> Option<[i64; 2]> {
    (or.is(Op::Or) && or.ty().int_bits() == Some(64)).then_some(())?;
    let halves = [occupied(or.operand(0))?, occupied(or.operand(1))?];
    (halves[0] != halves[1]).then_some(halves)
}

/// For an `and` that clears one half of a word, the other.
pub(crate) fn kept(and: Value) -> Option<i64> {
    (and.is(Op::And) && and.ty().int_bits() == Some(64)).then(|| occupied(and)).flatten()
}
