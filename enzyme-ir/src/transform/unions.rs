//! Words of the caller's shadow that hold a seed or a shadow pointer, as the program goes.
//!
//! In reverse mode the seeds are there before the forward sweep, which must neither follow nor
//! overwrite one. The word itself tells which it is: read as a `double`, an address is a subnormal,
//! or a NaN if it is boxed. A seed below 2.3e-308 is taken for an address, and so for zero.

use super::bits;
use crate::analysis::cells::Layout;
use crate::llvm::{Builder, IntPredicate, Op, Value};
use crate::runtime;

const DIGITS: i64 = 52;
const NAN_EXPONENT: i64 = 0x7ff;

fn word(b: &Builder, whole: Value, offset: u64) -> Value {
    bits::part(b, whole, offset, b.module.int(64))
}

fn offsets(layout: &Layout) -> impl Iterator<Item = u64> {
    layout.fields().filter(|(_, field)| field.is_union_of_words()).map(|(offset, _)| offset)
}

/// A boxed address does not count, since a NaN among the adjoints must be passed on. Nor does zero, which
/// may have a derivative of its own.
fn is_plain_address(b: &Builder, word: Value) -> Value {
    let is_small = b.icmp(IntPredicate::LLVMIntULT, word, b.i64(1 << DIGITS));
    b.binary(Op::And, is_small, b.unequal(word, b.i64(0)))
}

/// Whether a sum must leave `word` as it is. Even adding zero could change it, where subnormals are flushed.
pub(super) fn is_left_alone(b: &Builder, word: Value, term: Value) -> Value {
    let is_idle = b.binary(Op::And, is_plain_address(b, word), b.equal(term, b.i64(0)));
    b.binary(Op::Or, is_plain_address(b, term), is_idle)
}

fn is_address(b: &Builder, word: Value) -> Value {
    let exponent = b.binary(Op::And, b.binary(Op::LShr, word, b.i64(DIGITS)), b.i64(NAN_EXPONENT));
    b.binary(Op::Or, is_plain_address(b, word), b.equal(exponent, b.i64(NAN_EXPONENT)))
}

/// Zero for a seed.
pub(super) fn address_in(b: &Builder, word: Value) -> Value {
    b.select(is_address(b, word), word, b.i64(0))
}

/// A shadow that was loaded in the forward sweep, with zero for the seeds in its unions.
pub(super) fn without_seeds(b: &Builder, shadow: Value, layout: &Layout) -> Value {
    offsets(layout)
        .fold(shadow, |shadow, offset| bits::with_part(b, shadow, offset, address_in(b, word(b, shadow, offset))))
}

/// Writes a shadow word, which is zero unless it is an address, beside a word that the program has stored.
pub(super) fn mirror(b: &Builder, place: Value, shadow: Value, primal: Value) {
    let (old, shadow, primal) = (b.load(b.module.int(64), place).aligned(1), word(b, shadow, 0), word(b, primal, 0));
    let is_free = b.binary(Op::Or, is_address(b, old), b.equal(old, b.i64(0)));
    let needs_place = b.binary(Op::Or, is_plain_address(b, primal), b.unequal(shadow, b.i64(0)));
    b.when(b.binary(Op::And, needs_place, b.not(is_free)), || {
        runtime::fail(b, "a pointer is stored in a union of the caller's whose shadow holds a seed; use forward mode")
    });
    let is_cleared = b.binary(Op::Or, needs_place, is_plain_address(b, old));
    b.store(b.select(is_cleared, shadow, old), place).aligned(1);
}

/// What the reverse sweep leaves of a word whose adjoint it takes: the caller may still follow an address.
pub(super) fn spent(b: &Builder, word: Value) -> Value {
    b.select(is_plain_address(b, word), word, b.i64(0))
}

/// As [`spent`], for each union in a value of which `left` is left otherwise.
pub(super) fn with_addresses(b: &Builder, left: Value, adjoint: Value, layout: &Layout) -> Value {
    offsets(layout).fold(left, |left, offset| bits::with_part(b, left, offset, spent(b, word(b, adjoint, offset))))
}
