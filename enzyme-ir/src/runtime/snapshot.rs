//! A copy of what the kept tape holds, so that a reverse sweep can be undone.
//!
//! The sweep leaves adjoints in the shadows there, and rules may work in the arrays that they saved.

use super::chunks::{CHUNK, HEADER_BYTES, PREVIOUS, TOP, TOP_BEFORE, get, is_set, set, walk};
use super::{allocate, free};
use crate::llvm::{Builder, Op, Value};

/// The words of the record for one range, which its bytes follow.
const NEXT: i64 = 0;
const ADDRESS: i64 = 8;
const BYTES: i64 = 16;
const CONTENTS: i64 = 24;

/// A list of records.
pub(super) struct Snapshot<'b> {
    b: &'b Builder,
    pub head: Value,
}

impl<'b> Snapshot<'b> {
    pub fn new(b: &'b Builder) -> Snapshot<'b> {
        Snapshot { b, head: b.store(b.module.pointer().zero(), b.slot(b.module.pointer())).operand(1) }
    }

    /// Goes on with the list of another function.
    pub fn continued(b: &'b Builder, head: Value) -> Snapshot<'b> {
        Snapshot { b, head }
    }

    pub fn save(&self, address: Value, bytes: Value) {
        let b = self.b;
        let record = allocate(b, b.add(bytes, b.i64(CONTENTS)));
        for (field, value) in [(NEXT, get(b, self.head, NEXT)), (ADDRESS, address), (BYTES, bytes)] {
            set(b, record, field, value);
        }
        b.copy_bytes(b.offset(record, b.i64(CONTENTS)), address, bytes);
        set(b, self.head, NEXT, record);
    }

    /// Saves the used part of each chunk.
    pub fn save_region(&self, region: Value) {
        let b = self.b;
        let (firsts, before) = ([CHUNK, TOP].map(|field| get(b, region, field)), b.block());
        let [test, turn, done] = ["snapshot", "chunk", "saved"].map(|name| b.function().add_block(name));
        b.close(test);
        let phis @ [chunk, top] = firsts.map(|first| b.phi(first.ty()));
        b.branch(is_set(b, chunk), turn, done);

        let begin = b.at_end(turn).offset(chunk, b.i64(HEADER_BYTES));
        let [start, end] = [begin, top].map(|address| b.cast(Op::PtrToInt, address, b.module.int(64)));
        self.save(begin, b.sub(end, start));
        for ((phi, first), field) in phis.into_iter().zip(firsts).zip([PREVIOUS, TOP_BEFORE]) {
            phi.add_incoming(first, before);
            phi.add_incoming(get(b, chunk, field), b.block());
        }
        b.jump(test);
        b.at_end(done);
    }

    pub fn restore(self) {
        let b = self.b;
        walk(b, get(b, self.head, NEXT), |record| {
            let bytes = b.load(b.module.int(64), b.offset(record, b.i64(BYTES)));
            b.copy_bytes(get(b, record, ADDRESS), b.offset(record, b.i64(CONTENTS)), bytes);
            free(b, record);
        });
    }
}
