//! Notes of whether a use of a [value that may be dropped](crate::plan::drops) has counted.

use super::draft::Draft;
use crate::llvm::{Op, RealPredicate, Value};
use crate::plan::drops::picked_if;

impl Draft<'_, '_> {
    /// A slot with one bit for each lane of the value.
    fn note_of(&mut self, value: Value) -> Option<Value> {
        let slot = || self.b.slot(value.ty().with_scalar(self.b.module.int(1))).named("counted");
        let note = self.counted.get_mut(&value)?;
        Some(*note.get_or_insert_with(|| *self.adjoints.all_slots.push_mut(slot())))
    }

    /// At the value's definition. The note starts afresh for the iteration before.
    pub(super) fn take_note(&mut self, value: Value) -> Option<Value> {
        let slot = self.note_of(value)?;
        let has_counted = self.b.load(slot.allocated_type(), slot);
        self.b.store(has_counted.ty().zero(), slot);
        Some(has_counted)
    }

    /// The sweep has come to a use of `value`. If the user may be dropped too, `user_counts` tells whether it was not.
    pub(super) fn note_use(&mut self, value: Value, user: Value, user_counts: Option<Value>) {
        let Some(slot) = self.note_of(value) else { return };
        let (b, ty, copy) = (&self.b, slot.allocated_type(), |index| self.sweep.copy_of(user.operand(index)));
        let mut counts = user_counts.unwrap_or(ty.int(-1));
        if user.is(Op::Select) {
            let [yes, no] = [1, 2].map(|arm| if user.operand(arm) == value { counts } else { ty.zero() });
            counts = b.select(copy(0), yes, no);
        } else if let Some(predicate) = picked_if(user) {
            let (own, other) = (self.sweep.copy_of(value), copy(usize::from(user.operand(0) == value)));
            let is_picked =
                b.binary(Op::And, b.fcmp(predicate, own, other), b.fcmp(RealPredicate::LLVMRealORD, own, own));
            counts = b.binary(Op::And, counts, is_picked);
        }
        b.store(b.binary(Op::Or, b.load(ty, slot), counts), slot);
    }
}
