//! Handles for bytes of a direct shadow, whatever their types are.
//!
//! Every four bytes get one, and what the shadow held is put aside. If the program goes on to use the
//! bytes as a pointer, that is looked up. If it uses them as a float, the table notes its width.
//! Adjoints of bytes that have no width yet can only be moved, and the program stops if two of them meet.

use super::fail;
use super::handles::{SLOT_BYTES, Table, call, handle_at, handle_type, is_handle};
use super::tape::Tape;
use crate::llvm::{Builder, IntPredicate::*, Op, Precision, Type, Value};

const UNTYPED: &str = "bytes whose type is in doubt are copied to the caller's memory, and two of their adjoints meet; \
    copy the members one by one, or use forward mode";

/// Moves four bytes of an adjoint to a place that must be free.
fn settle(b: &Builder, bits: Value, place: Value) {
    b.when(b.unequal(b.load(bits.ty(), place).aligned(4), bits.ty().zero()), || fail(b, UNTYPED));
    b.store(bits, place).aligned(4);
}

/// `bytes` bytes of one lane's direct shadow, whose slots begin at `first`.
#[derive(Clone, Copy)]
pub(crate) struct Import {
    pub first: Value,
    pub lane: Value,
    pub source: Value,
    pub bytes: Value,
}

/// How many bytes of its slot lie before an address.
fn skew(b: &Builder, address: Value) -> Value {
    b.binary(Op::URem, b.cast(Op::PtrToInt, address, b.module.int(64)), b.i64(SLOT_BYTES as i64))
}

/// How many slots a range meets.
fn slots(b: &Builder, source: Value, bytes: Value) -> Value {
    let reach = b.add(b.add(skew(b, source), bytes), b.i64(SLOT_BYTES as i64 - 1));
    b.select(b.equal(bytes, b.i64(0)), bytes, b.binary(Op::UDiv, reach, b.i64(SLOT_BYTES as i64)))
}

impl Table {
    /// What has been put aside, and how many slots fit there.
    fn originals(self, b: &Builder) -> (Value, Value) {
        (b.load(b.module.pointer(), self.word(b, 2)), b.load(b.module.int(64), self.word(b, 3)))
    }

    /// The first of the slots for a range. `state` is the tape's.
    pub fn prepare_import(self, b: &Builder, (tape, state): (&Tape, Value), source: Value, bytes: Value) -> Value {
        let (first, (old, room)) = (self.place_import(b, source, bytes), self.originals(b));
        let end = b.add(first, slots(b, source, bytes));
        let size = |slots| b.mul(slots, b.i64(SLOT_BYTES as i64));
        b.when(b.icmp(LLVMIntUGT, end, room), || {
            let more = b.mul(end, b.i64(2));
            let new = tape.reserve_shadow(b, state, b.mul(size(more), b.i64(self.width as i64)));
            for lane in (0..self.width as i64).map(|lane| b.i64(lane)) {
                b.copy_bytes(
                    b.offset(new, b.mul(lane, size(more))),
                    b.offset(old, b.mul(lane, size(room))),
                    size(room),
                );
            }
            b.store(new, self.word(b, 2));
            b.store(more, self.word(b, 3));
        });
        first
    }

    /// A range that goes on where the last one ended, inside a word, shares that word's slots. So a float can be read byte by byte.
    fn place_import(self, b: &Builder, source: Value, bytes: Value) -> Value {
        call(b, "place_import", bytes.ty(), &[self.state, source, bytes], |b, given| {
            let (table, source, bytes, ty) = (self.at(given[0]), given[1], given[2], given[2].ty());
            // Where the last range ended, and by how much its slots' numbers differ from their addresses in slots.
            let (last_end, shift) = (table.word(b, 4), table.word(b, 5));
            let start = b.cast(Op::PtrToInt, source, ty);
            let (within, place) =
                (b.binary(Op::URem, start, b.i64(8)), b.binary(Op::UDiv, start, b.i64(SLOT_BYTES as i64)));
            let is_inside =
                b.binary(Op::And, b.unequal(within, b.i64(0)), b.icmp(LLVMIntULE, b.add(within, bytes), b.i64(8)));
            let goes_on = b.binary(Op::And, is_inside, b.equal(start, b.load(ty, last_end)));
            b.store(b.add(start, bytes), last_end);
            b.when(goes_on, || _ = b.ret(Some(b.add(place, b.load(ty, shift)))));
            let has_rest = b.unequal(b.binary(Op::URem, b.add(start, bytes), b.i64(8)), b.i64(0));
            let count = b.add(slots(b, source, bytes), b.mul(b.resize(has_rest, ty, false), b.i64(2)));
            let first = table.issue(b, count);
            b.store(b.sub(first, place), shift);
            b.ret(Some(first));
        })
    }

    fn original(self, b: &Builder, lane: Value, slot: Value) -> Value {
        let (start, room) = self.originals(b);
        b.offset(start, b.mul(b.add(b.mul(lane, room), slot), b.i64(SLOT_BYTES as i64)))
    }

    /// Writes the handles to `target`.
    pub fn import(self, b: &Builder, Import { first, lane, source, bytes }: Import, target: Value) {
        call(b, "import", b.module.void(), &[self.state, first, lane, source, bytes, target], |b, given| {
            let &[state, first, lane, source, bytes, target] = given else { unreachable!() };
            let (skew, size) = (skew(b, source), b.i64(SLOT_BYTES as i64));
            b.copy_bytes(b.offset(self.at(state).original(b, lane, first), skew), source, bytes);
            let handle = |slot: Value| handle_at(b, b.add(first, slot), b.module.int(32));
            let whole = b.select(b.equal(skew, b.i64(0)), b.binary(Op::UDiv, bytes, size), b.i64(0));
            b.repeat(whole, |slot| _ = b.store(handle(slot), b.offset(target, b.mul(slot, size))).aligned(1));
            b.repeat(b.sub(bytes, b.mul(whole, size)), |index| {
                let offset = b.add(b.mul(whole, size), index);
                let [slot, within] = [Op::UDiv, Op::URem].map(|op| b.binary(op, b.add(offset, skew), size));
                let by = b.resize(b.mul(within, b.i64(8)), b.module.int(32), false);
                let byte = b.resize(b.binary(Op::LShr, handle(slot), by), b.module.int(8), false);
                b.store(byte, b.offset(target, offset));
            });
            b.ret(None);
        });
    }

    /// The reverse of `import`: adds the adjoints of the slots to the direct shadow.
    pub fn export(self, b: &Builder, Import { first, lane, source, bytes }: Import) {
        call(
            b,
            &format!("export.{}", self.width),
            b.module.void(),
            &[self.state, first, lane, source, bytes],
            |b, given| {
                let &[state, first, lane, source, bytes] = given else { unreachable!() };
                let (table, start) = (self.at(state), b.offset(source, b.sub(b.i64(0), skew(b, source))));
                b.repeat(slots(b, source, bytes), |index| {
                    let (slot, place) = (b.add(first, index), b.offset(start, b.mul(index, b.i64(SLOT_BYTES as i64))));
                    // Another import may share the slot.
                    let clear = |ty: Type| _ = b.store(ty.zero(), table.slot(b, lane, slot)).aligned(4);
                    let size = b.load(b.module.int(8), table.size_of(b, slot));
                    let bits = b.load(b.module.int(32), table.slot(b, lane, slot)).aligned(4);
                    b.when(b.binary(Op::And, b.unequal(bits, b.i32(0)), table.is_untyped(b, slot)), || {
                        settle(b, bits, place);
                        clear(bits.ty());
                    });
                    for precision in [Precision::Single, Precision::Double] {
                        b.when(b.equal(size, size.ty().int(precision.bytes() as i64)), || {
                            let load = |address| b.load(b.module.float(precision), address).aligned(4);
                            b.store(b.binary(Op::FAdd, load(place), load(table.slot(b, lane, slot))), place).aligned(4);
                            clear(b.module.float(precision));
                        });
                    }
                });
                b.ret(None);
            },
        );
    }

    /// Whether no float has been added to that begins in the slot, or ends there.
    fn is_untyped(self, b: &Builder, slot: Value) -> Value {
        let [before, own] = [b.sub(slot, b.i64(1)), slot].map(|it| b.load(b.module.int(8), self.size_of(b, it)));
        b.binary(Op::And, b.equal(own, own.ty().zero()), b.unequal(before, before.ty().int(8)))
    }

    /// The reverse of a copy into a direct shadow that holds no pointers: its seeds go to the handles that were copied.
    /// Its address and `bytes` are whole slots.
    pub fn take_seeds(self, b: &Builder, lane: Value, [handles, seeds]: [Value; 2], bytes: Value) {
        let (name, arguments) = (format!("take_seeds.{}", self.width), [self.state, lane, handles, seeds, bytes]);
        call(b, &name, b.module.void(), &arguments, |b, given| {
            let &[state, lane, handles, seeds, bytes] = given else { unreachable!() };
            let (table, unit) = (self.at(state), b.i64(SLOT_BYTES as i64));
            b.repeat(b.binary(Op::UDiv, bytes, unit), |index| {
                let offset = b.mul(index, unit);
                let read = |ty, base| b.load(ty, b.offset(base, offset)).aligned(1);
                let take = |ty: Type| {
                    let seed = read(ty, seeds);
                    b.store(ty.zero(), seed.operand(0)).aligned(1);
                    seed
                };
                let handle = b.freeze(read(b.module.int(32), handles));
                let (is_valid, slot) = table.look_up(b, handle);
                // Anything but zero or a handle is an integer.
                b.when(b.equal(b.binary(Op::Shl, handle, b.i32(1)), b.i32(0)), || _ = take(handle.ty()));
                b.when(is_valid, || {
                    let size = b.resize(b.load(b.module.int(8), table.size_of(b, slot)), unit.ty(), false);
                    let fits = b.icmp(LLVMIntULE, b.add(offset, size), bytes);
                    for precision in [Precision::Single, Precision::Double] {
                        b.when(b.binary(Op::And, fits, b.equal(size, b.i64(precision.bytes() as i64))), || {
                            let whole = read(handle_type(b, precision), handles);
                            table.add(b, lane, whole, take(b.module.float(precision)), true);
                        });
                    }
                    let rest = take(handle.ty());
                    b.when(b.unequal(rest, b.i32(0)), || {
                        b.when(b.not(table.is_untyped(b, slot)), || fail(b, UNTYPED));
                        let sign = b.binary(Op::And, handle, b.i32(i32::MIN.into()));
                        settle(b, b.binary(Op::Xor, rest, sign), table.slot(b, lane, slot));
                    });
                });
            });
            b.ret(None);
        });
    }

    /// The shadow of a word that is used as an address. A handle stands for what was put aside, or else for null.
    pub fn address(self, b: &Builder, lane: Value, word: Value) -> Value {
        call(b, "address", word.ty(), &[self.state, lane, b.freeze(word)], |b, given| {
            let (table, word) = (self.at(given[0]), given[2]);
            b.when(b.not(is_handle(b, word)), || _ = b.ret(Some(word)));
            let slot = table.look_up(b, word).1;
            let room = table.originals(b).1;
            let is_aside =
                b.binary(Op::And, b.icmp(LLVMIntSGT, slot, b.i64(0)), b.icmp(LLVMIntSLT, b.add(slot, b.i64(1)), room));
            b.when(is_aside, || _ = b.ret(Some(b.load(word.ty(), table.original(b, given[1], slot)).aligned(4))));
            b.ret(Some(word.ty().zero()));
        })
    }
}
