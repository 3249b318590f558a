//! Sums of adjoints whose type shows only at run time: in unions of `float` and `double`, and in pieces of floats.
//!
//! Adding to zero needs no type, and that is all that a move or a swap does. Two adjoints meet only where
//! both a copy and its source are read. If their bits leave a doubt then, the program stops.

use super::bits::{add_floats, part, with_part};
use crate::analysis::cells::Mix;
use crate::llvm::{Builder, IntPredicate, Op, Precision, Value};
use crate::runtime;

const MESSAGE: &str = "a copy holds parts of floats, or floats of several widths, and both it and its source are \
    read; copy the members one by one, or see docs/limits.md";

pub(super) fn add(b: &Builder, first: Value, second: Value, mix: Mix) -> Value {
    let both = |test: &dyn Fn(Value) -> Value| b.binary(Op::And, test(first), test(second));
    if mix == Mix::Piece {
        // The bytes with the exponents are never zero, so two adjoints cannot pass for one.
        stop_if(b, both(&|piece| b.unequal(piece, piece.ty().zero())));
        return b.binary(Op::Or, first, second);
    }
    let half = |word: Value, offset: u64| part(b, word, offset, b.module.int(32));
    // Whether the last half is a number, or ends one: it has a bit in a `double`'s exponent.
    let has_high = |word: Value| {
        let high = half(word, b.module.store_size(word.ty()) - 4);
        b.icmp(IntPredicate::LLVMIntUGE, b.binary(Op::Shl, high, b.i32(1)), b.i32(1 << 21))
    };
    if mix == Mix::HighHalf {
        stop_if(b, both(&has_high));
        return b.select(b.binary(Op::Or, has_high(second), b.equal(first, first.ty().zero())), second, first);
    }
    let sum_as = |precision: Precision, ty| {
        let [left, right] = [first, second].map(|word| part(b, word, 0, b.module.float(precision)));
        part(b, add_floats(b, left, right), 0, ty)
    };
    let (has_two_lows, either_low) =
        (both(&|word| b.unequal(half(word, 0), b.i32(0))), b.binary(Op::Or, half(first, 0), half(second, 0)));
    let low = b.select(has_two_lows, sum_as(Precision::Single, either_low.ty()), either_low);
    if first.ty() == low.ty() {
        return low;
    }

    let halves = with_part(b, b.select(has_high(second), second, first), 0, low);
    if mix == Mix::LowHalf {
        return b.select(both(&has_high), sum_as(Precision::Double, first.ty()), halves);
    }
    stop_if(b, both(&has_high));
    halves
}

/// The sum of two adjoints of a word that may each be only some of its bytes. `sum` is right if both are whole.
pub(super) fn add_split(b: &Builder, first: Value, second: Value, sum: Value) -> Value {
    stop_if(b, b.binary(Op::And, lacks_exponent(b, first), lacks_exponent(b, second)));
    exactly(b, first, second, complete(b, first, second, sum))
}

/// Whether only the first bytes of a float are there.
fn lacks_exponent(b: &Builder, word: Value) -> Value {
    let (ty, bits) = (word.ty(), 8 * b.module.store_size(word.ty()));
    b.icmp(IntPredicate::LLVMIntULT, b.sub(word, ty.int(1)), ty.int((1 << (bits - 8)) - 1))
}

/// The sum, unless one term is just the first bytes of the other, which came another way.
pub(super) fn complete(b: &Builder, first: Value, second: Value, sum: Value) -> Value {
    let [first, second] =
        [first, second].map(|term| part(b, term, 0, b.module.int(8 * b.module.store_size(sum.ty()) as u32)));
    let is_rest = b.binary(Op::Xor, lacks_exponent(b, first), lacks_exponent(b, second));
    stop_if(b, b.binary(Op::And, is_rest, share_bytes(b, first, second)));
    b.select(is_rest, part(b, b.binary(Op::Or, first, second), 0, sum.ty()), sum)
}

/// Even adding zero could change a word that is not one whole float.
pub(super) fn exactly(b: &Builder, first: Value, second: Value, sum: Value) -> Value {
    let word = b.module.int(8 * b.module.store_size(sum.ty()) as u32);
    let is_zero = |value: Value| b.equal(part(b, value, 0, word), word.zero());
    b.select(is_zero(first), second, b.select(is_zero(second), first, sum))
}

/// Puts together adjoints of different pieces of one word.
pub(super) fn join(b: &Builder, first: Value, second: Value) -> Value {
    stop_if(b, share_bytes(b, first, second));
    b.binary(Op::Or, first, second)
}

fn share_bytes(b: &Builder, first: Value, second: Value) -> Value {
    let count = b.module.store_size(first.ty()) as u32;
    let bytes = b.module.int(8).vector(count);
    let [left, right] = [first, second].map(|word| b.unequal(b.cast(Op::BitCast, word, bytes), bytes.zero()));
    let shared = b.cast(Op::BitCast, b.binary(Op::And, left, right), b.module.int(count));
    b.unequal(shared, shared.ty().zero())
}

fn stop_if(builder: &Builder, condition: Value) {
    let ty = builder.module.void().function(&[condition.ty()]);
    let check = runtime::helper(builder.module, "enzyme.inert.check_mix", ty, |b, parameters| {
        b.when(parameters[0], || runtime::fail(b, MESSAGE));
        b.ret(None);
    });
    builder.call(check, &[condition]);
}
