//! Copies of [blocks whose words have no type](crate::analysis::untyped).
//!
//! A small integer would be a subnormal or an unusual NaN, so it is no float, and its shadow gets it too.
//! Any other word of a shadow is taken for an adjoint, which can be moved without its type. It is added only where
//! no narrower float can lie in it.

use super::bits;
use super::counts::is_count;
use super::sweep::{Access, Step, Sweep};
use crate::analysis::untyped::Words;
use crate::llvm::{Builder, IntPredicate::LLVMIntULT, Op, Precision, Type, Value};
use crate::prepare::ALIGNED_COPY;
use crate::runtime;

const UNCLEAR: &str = "a member of the caller's is copied and never used, and its bits do not show its type; \
    copy it element by element, or pass it as a constant argument";

/// The NaNs that arithmetic makes lie further from zero.
const LOWEST_INTEGER: i64 = -(1 << 21);

fn is_small(b: &Builder, word: Value) -> Value {
    b.binary(Op::Or, is_count(b, word), b.icmp(LLVMIntULT, word.ty().int(LOWEST_INTEGER), word))
}

/// Whether it is no `double`, but may be a large integer, an address, or a pair with an `f32`.
fn is_unclear(b: &Builder, word: Value) -> Value {
    let is_subnormal = match word.ty().int_bits() {
        Some(64) => b.icmp(LLVMIntULT, word, b.i64(1 << 52)),
        _ => b.bool(false),
    };
    b.binary(Op::And, is_subnormal, b.not(is_count(b, word)))
}

fn stop_if(b: &Builder, condition: Value) {
    b.when(condition, || runtime::fail(b, UNCLEAR));
}

/// Visits the offset and the type of each word.
fn for_each_word(b: &Builder, precision: Precision, bytes: Value, visit: impl FnOnce(Value, Type)) {
    let (size, ty) = (b.i64(precision.bytes() as i64), b.module.int(8 * precision.bytes() as u32));
    b.repeat(b.binary(Op::UDiv, bytes, size), |index| visit(b.mul(index, size), ty));
}

impl Sweep<'_, '_> {
    pub(super) fn copy_untyped(&mut self, call: Value, words: Words, to: Access, from: Option<Access>, bytes: Value) {
        let (b, primal) = (&self.b, self.copy_of(call.operand(0)));
        let Some(precision) = words.precision else {
            return to.unless_constant(b, || to.shadows.iter().for_each(|&it| _ = b.copy_bytes(it, primal, bytes)));
        };
        let has_source = from.as_ref().map_or(b.bool(false), |from| from.is_meant(b));
        let mirror = |lane: usize, offset: Value, ty: Type| {
            let word = |base: Value| b.freeze(b.load(ty, b.offset(base, offset)));
            let (own, source) = (word(primal), word(from.as_ref().map_or(primal, |from| from.shadows[lane])));
            let is_integer = b.binary(Op::And, is_small(b, own), b.unequal(own, ty.zero()));
            let other = match self.context.is_reverse() {
                false => b.select(has_source, source, ty.zero()),
                true => {
                    let is_shared = b.binary(Op::And, has_source, is_unclear(b, own));
                    // `realloc` copies the spare capacity too, which may hold anything.
                    if call.metadata(ALIGNED_COPY).is_some() {
                        stop_if(b, b.binary(Op::And, is_shared, b.unequal(source, own)));
                    }
                    let old = word(to.shadows[lane]);
                    let is_copied = b.binary(Op::And, is_shared, is_unclear(b, source));
                    b.select(is_copied, source, b.select(is_small(b, old), ty.zero(), old))
                }
            };
            b.store(b.select(is_integer, own, other), b.offset(to.shadows[lane], offset));
        };
        to.unless_constant(b, || {
            for lane in 0..self.context.width {
                for_each_word(b, precision, bytes, |offset, ty| mirror(lane, offset, ty));
            }
        });
        self.add_step(call, Step::Copy { to, from, bytes, addresses: Vec::new() });
    }
}

/// The reverse step. Without a source the adjoints are dropped.
pub(super) fn move_back(b: &Builder, words: Words, to: Value, from: Option<Value>, bytes: Value) {
    let Some(precision) = words.precision else { return };
    for_each_word(b, precision, bytes, |offset, ty| {
        let place = b.offset(to, offset);
        let adjoint = b.load(ty, place);
        let source = from.map(|from| b.offset(from, offset));
        let old = source.map_or(ty.zero(), |source| b.load(ty, source));
        let is_copy = b.binary(Op::And, is_unclear(b, adjoint), b.equal(adjoint, old));
        b.when(b.not(b.binary(Op::Or, is_small(b, adjoint), is_copy)), || {
            b.store(ty.zero(), place);
            if let Some(source) = source {
                let is_first = b.equal(old, ty.zero());
                words.may_be_mixed.then(|| stop_if(b, b.not(is_first)));
                let [old, term] = [old, adjoint].map(|word| b.cast(Op::BitCast, word, b.module.float(precision)));
                b.store(b.select(is_first, adjoint, b.cast(Op::BitCast, bits::add_floats(b, old, term), ty)), source);
            }
        });
    });
}
