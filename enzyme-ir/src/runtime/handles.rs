//! The table of adjoints that [handles](crate::analysis::handles) stand for.
//!
//! The forward sweep only counts the table's slots, of four bytes each. The reverse sweep allocates it.
//! Each four bytes of a float's shadow are a sign and the number of a slot, counted down from the top
//! of a `float`'s range, so that no likely number passes for a handle. The sign is in a float's own place,
//! so that a change of sign moves with the handle. Zero stands for a constant.

use super::{allocate, fail, free, helper};
use crate::llvm::{Builder, IntPredicate::*, Op, Precision, RealPredicate, Type, Value};

pub(crate) const SLOT_BYTES: u64 = 4;
/// A higher handle would be a NaN, which arithmetic units need not keep as it is.
const TOP: i64 = 0x7f80_0000;
/// A lower one could be the second half of an address.
const BOTTOM: i64 = 1 << 30;
const SIGN: i64 = i32::MIN as i64;

const BROKEN: &str = "a float is put together from bytes whose type is in doubt, and their derivative is lost; copy \
    the members one by one, or see docs/limits.md";
const TOO_MANY: &str = "more than 4 GB of floats have been stored in memory whose type is in doubt; see docs/limits.md";

#[derive(Clone, Copy)]
pub(crate) struct Table {
    /// Words of the tape's state: the number of the last slot, the table's address, and four for [imports](super::imports).
    pub state: Value,
    /// The number of lanes, each of which has its own adjoints.
    pub width: usize,
}

pub(super) fn call(
    b: &Builder,
    name: &str,
    result: Type,
    arguments: &[Value],
    define: impl FnOnce(&Builder, &[Value]),
) -> Value {
    let ty = result.function(&arguments.iter().map(|argument| argument.ty()).collect::<Vec<_>>());
    b.call(helper(b.module, &format!("enzyme.handles.{name}"), ty, define), arguments)
}

fn and(b: &Builder, first: Value, second: Value) -> Value {
    b.binary(Op::And, first, second)
}

/// The type in which the handle of such a float is moved.
pub(crate) fn handle_type(b: &Builder, precision: Precision) -> Type {
    b.module.int(8 * precision.bytes() as u32)
}

/// The first and the last four bytes of a handle, without their signs.
fn ends(b: &Builder, handle: Value) -> [Value; 2] {
    let last = b.binary(Op::LShr, handle, handle.ty().int(b.module.store_size(handle.ty()) as i64 * 8 - 32));
    [handle, last].map(|end| and(b, b.resize(end, b.module.int(32), false), b.i32(!SIGN)))
}

/// The handle, of type `ty`, for the slots from `first` on.
pub(crate) fn handle_at(b: &Builder, first: Value, ty: Type) -> Value {
    let low = b.resize(b.sub(b.i64(TOP), first), ty, false);
    match ty.int_bits() {
        Some(32) => low,
        _ => b.binary(Op::Or, low, b.binary(Op::Shl, b.sub(low, ty.int(1)), ty.int(32))),
    }
}

/// Whether a word that may be a shadow address is the handle of a `double` instead.
pub(super) fn is_handle(b: &Builder, word: Value) -> Value {
    let [first, last] = ends(b, word);
    and(b, b.icmp(LLVMIntUGT, first, b.i32(BOTTOM)), b.equal(b.sub(first, b.i32(1)), last))
}

impl Table {
    pub const WORDS: usize = 6;

    /// The same table, as a helper's parameter.
    pub(super) fn at(self, state: Value) -> Table {
        Table { state, ..self }
    }

    pub(super) fn word(self, b: &Builder, index: i64) -> Value {
        b.offset(self.state, b.i64(8 * index))
    }

    fn count(self, b: &Builder) -> Value {
        b.load(b.module.int(64), self.state)
    }

    fn start(self, b: &Builder) -> Value {
        b.load(b.module.pointer(), self.word(b, 1))
    }

    /// The number of the first of `slots` new ones.
    pub fn issue(self, b: &Builder, slots: Value) -> Value {
        call(b, "issue", slots.ty(), &[self.state, slots], |b, given| {
            let (count, room) = (self.at(given[0]).count(b), b.i64(TOP - BOTTOM));
            b.when(b.icmp(LLVMIntUGE, given[1], b.sub(room, count)), || fail(b, TOO_MANY));
            b.store(b.add(count, given[1]), given[0]);
            b.ret(Some(b.add(count, b.i64(1))));
        })
    }

    /// Allocates the table, when the forward sweep is done.
    pub fn open(self, b: &Builder) {
        let bytes = b.mul(b.add(self.count(b), b.i64(1)), b.i64(self.width as i64 * SLOT_BYTES as i64 + 1));
        b.store(b.clear(allocate(b, bytes), bytes).operand(0), self.word(b, 1));
    }

    pub fn close(self, b: &Builder) {
        free(b, self.start(b));
    }

    /// The byte that holds the size of the float which has been added to a slot. These come after the lanes.
    pub(super) fn size_of(self, b: &Builder, number: Value) -> Value {
        b.offset(self.slot(b, b.i64(self.width as i64), b.i64(0)), number)
    }

    /// The address of a slot.
    pub fn slot(self, b: &Builder, lane: Value, number: Value) -> Value {
        let index = b.add(b.mul(lane, b.add(self.count(b), b.i64(1))), number);
        b.offset(self.start(b), b.mul(index, b.i64(SLOT_BYTES as i64)))
    }

    /// Whether a handle is one of the table's, and the number of its first slot. Its last bytes
    /// tell, since a `double` whose first bytes are cleared has only been rounded.
    pub(super) fn look_up(self, b: &Builder, handle: Value) -> (Value, Value) {
        let ([first, last], slots) = (ends(b, handle), (b.module.store_size(handle.ty()) / SLOT_BYTES) as i64);
        let number = b.sub(b.i64(TOP - slots + 1), b.resize(last, b.module.int(64), false));
        let is_inside = and(
            b,
            b.icmp(LLVMIntSGT, number, b.i64(0)),
            b.icmp(LLVMIntSLE, b.add(number, b.i64(slots - 1)), self.count(b)),
        );
        let is_whole = b.binary(Op::Or, b.equal(b.sub(first, b.i32(slots - 1)), last), b.equal(first, b.i32(0)));
        (and(b, is_inside, is_whole), number)
    }

    /// Adds to the adjoint of a handle. If `is_read`, the program has used those bytes as a float, so they must be one.
    pub fn add(self, b: &Builder, lane: Value, handle: Value, term: Value, is_read: bool) {
        let arguments = [self.state, lane, b.freeze(handle), term, b.bool(is_read)];
        call(b, &format!("add.{}.{}", term.ty(), self.width), b.module.void(), &arguments, |b, given| {
            let (table, handle, term, zero) = (self.at(given[0]), given[2], given[3], given[3].ty().zero());
            b.when(b.fcmp(RealPredicate::LLVMRealUNE, term, zero), || {
                let (is_valid, number) = table.look_up(b, handle);
                b.when(is_valid, || {
                    let slot = table.slot(b, given[1], number);
                    let term = b.select(b.icmp(LLVMIntSLT, handle, handle.ty().zero()), b.fneg(term), term);
                    b.store(b.binary(Op::FAdd, b.load(term.ty(), slot).aligned(4), term), slot).aligned(4);
                    b.store(b.module.int(8).int(b.module.store_size(term.ty()) as i64), table.size_of(b, number));
                    b.ret(None);
                });
                // A member that is not in use may have been computed with, and dropped.
                let counts = and(b, given[4], b.fcmp(RealPredicate::LLVMRealORD, term, zero));
                b.when(and(b, counts, b.unequal(ends(b, handle)[1], b.i32(0))), || fail(b, BROKEN));
            });
            b.ret(None);
        });
    }

    /// The handle of a float times a factor. It is a new one unless that is 0, 1 or -1.
    pub fn scale(self, b: &Builder, handle: Value, factor: Value) -> Value {
        let arguments = [self.state, b.freeze(handle), b.freeze(factor)];
        call(b, &format!("scale.{}", factor.ty()), handle.ty(), &arguments, |b, given| {
            let (table, handle, factor, ty) = (self.at(given[0]), given[1], given[2], given[1].ty());
            let is_constant = b.fcmp(RealPredicate::LLVMRealOEQ, factor, factor.ty().zero());
            b.when(b.binary(Op::Or, is_constant, b.not(table.look_up(b, handle).0)), || _ = b.ret(Some(ty.zero())));
            b.when(is_sign(b, factor), || {
                let sign =
                    b.binary(Op::Xor, b.cast(Op::BitCast, factor, ty), b.cast(Op::BitCast, factor.ty().real(1.0), ty));
                b.ret(Some(b.binary(Op::Xor, handle, sign)));
            });
            let first = table.issue(b, b.i64((b.module.store_size(ty) / SLOT_BYTES) as i64));
            b.ret(Some(handle_at(b, first, ty)));
        })
    }

    /// The reverse of `scale`, which has made `new` of `old`.
    pub fn unscale(self, b: &Builder, lane: Value, [old, new]: [Value; 2], factor: Value) {
        let arguments = [self.state, lane, old, new, b.freeze(factor)];
        call(b, &format!("unscale.{}.{}", factor.ty(), self.width), b.module.void(), &arguments, |b, given| {
            let (table, new, factor) = (self.at(given[0]), given[3], given[4]);
            b.when(and(b, b.unequal(new, new.ty().zero()), b.not(is_sign(b, factor))), || {
                let adjoint = b.load(factor.ty(), table.slot(b, given[1], table.look_up(b, new).1)).aligned(4);
                let counts = b.fcmp(RealPredicate::LLVMRealUNE, adjoint, adjoint.ty().zero());
                b.when(counts, || table.add(b, given[1], given[2], b.binary(Op::FMul, adjoint, factor), true));
            });
            b.ret(None);
        });
    }
}

fn is_sign(b: &Builder, factor: Value) -> Value {
    let size = b.call_intrinsic("llvm.fabs", &[factor.ty()], &[factor]);
    b.fcmp(RealPredicate::LLVMRealOEQ, size, factor.ty().real(1.0))
}
