//! Stops a derivative that would grow a [vector](crate::analysis::vectors) beyond the capacity of its shadow.
//!
//! That is what a shadow has which is a copy of a vector with room to spare.

use super::sweep::Sweep;
use crate::analysis::vectors::{CAPACITY, END, loads_in, sources};
use crate::llvm::IntPredicate::{LLVMIntUGT, LLVMIntULE};
use crate::llvm::{Op, Value};
use crate::runtime;

const TOO_SMALL: &str = "a `std::vector` grows beyond the capacity of its shadow; reserve as much in both";

impl Sweep<'_, '_> {
    fn callers_member(&self, (pointer, offset): (Value, i64)) -> Option<usize> {
        let analysis = self.analysis;
        analysis.leads_to_caller(pointer).then(|| analysis.vectors.member_at(&analysis.cells, pointer, offset))?
    }

    pub(super) fn check_capacity(&self, instruction: Value) {
        match instruction.op() {
            _ if self.analysis.vectors.is_empty() => {}
            Some(Op::ICmp) if instruction.operand(0).ty().is_pointer() => self.check_room(instruction),
            Some(Op::Store) if instruction.operand(0).ty().is_pointer() => self.check_new_end(instruction),
            _ => {}
        }
    }

    /// Appending begins by comparing the end with the capacity.
    fn check_room(&self, comparison: Value) {
        let (b, sides) = (&self.b, [0, 1].map(|side| comparison.operand(side)));
        let is_capacity =
            |side: Value| loads_in(side, false).into_iter().any(|it| self.callers_member(it) == Some(CAPACITY));
        if sides.into_iter().any(is_capacity) && sides.iter().all(|side| self.shadows.contains_key(side)) {
            let has_room = b.unequal(self.copy_of(sides[0]), self.copy_of(sides[1]));
            for lane in 0..self.context.width {
                let is_full = b.equal(self.shadow(sides[0], lane), self.shadow(sides[1], lane));
                b.when(b.binary(Op::And, has_room, is_full), || runtime::fail(b, TOO_SMALL));
            }
        }
    }

    /// Other ways to grow show only when the end moves. One that comes from the vector's own pointers proves it built.
    fn check_new_end(&self, store: Value) {
        let (b, end, place) = (&self.b, store.operand(0), store.operand(1));
        if self.callers_member((place, 0)) != Some(END) || !self.shadows.contains_key(&end) {
            return;
        }
        let steps = sources(end, false).into_iter().filter(|value| value.is(Op::Gep));
        let is_own =
            steps.flat_map(|step| loads_in(step.operand(0), false)).any(|it| self.callers_member(it).is_some());
        let Some(access) = self.access(place).filter(|_| is_own).and_then(|access| access.direct(b)) else { return };
        let word = |base: Value, offset: i64| b.load(end.ty(), b.offset(base, b.i64(offset)));
        access.unless_constant(b, || {
            let [new, own] = [end, place].map(|value| self.copy_of(value));
            let grows = b.binary(Op::And, b.icmp(LLVMIntUGT, new, word(own, 0)), b.icmp(LLVMIntULE, new, word(own, 8)));
            for (lane, &shadow) in access.shadows.iter().enumerate() {
                let overflows = b.icmp(LLVMIntUGT, self.shadow(end, lane), word(shadow, 8));
                b.when(b.binary(Op::And, grows, overflows), || runtime::fail(b, TOO_SMALL));
            }
        });
    }
}
