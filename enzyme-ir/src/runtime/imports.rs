//! Handles for bytes of a direct shadow, whatever their types are.
//!
//! Every four bytes get one, and what the shadow held is put aside. If the program goes on to use the
//! bytes as a pointer, that is looked up. If it uses them as a float, the table notes its width.

use super::handles::{SLOT_BYTES, Table, call, handle_at, is_handle};
use super::tape::Tape;
use crate::llvm::{Builder, IntPredicate::*, Op, Precision, Value};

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
        let count = slots(b, source, bytes);
        let (first, (old, room)) = (self.issue(b, count), self.originals(b));
        let (end, size) = (b.add(first, count), |slots| b.mul(slots, b.i64(SLOT_BYTES as i64)));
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
                    let size = b.load(b.module.int(8), table.size_of(b, slot));
                    for precision in [Precision::Single, Precision::Double] {
                        b.when(b.equal(size, size.ty().int(precision.bytes() as i64)), || {
                            let load = |address| b.load(b.module.float(precision), address).aligned(4);
                            b.store(b.binary(Op::FAdd, load(place), load(table.slot(b, lane, slot))), place).aligned(4);
                        });
                    }
                });
                b.ret(None);
            },
        );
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
