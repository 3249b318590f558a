//! Finds pointers to active memory that are stored where there is no shadow, and read from there again.
//!
//! Such a pointer comes back without its own shadow, so all behind it would pass for constant.

use rustc_hash::FxHashSet;

use super::Analysis;
use super::activity::Shadowing;
use super::cells::CellId;
use super::externals::External;
use super::origins::ObjectId;
use crate::llvm::{Op, Value};

impl Analysis<'_> {
    /// The stores and copies that park such a pointer.
    pub(super) fn parked_pointers(&self) -> FxHashSet<Value> {
        let places = |pointer: Value, bytes: Option<u64>| -> Vec<(ObjectId, CellId)> {
            let objects = self.origins.of(pointer).iter().filter(|&&object| !self.activity.shadowed_objects[object]);
            objects
                .flat_map(|&object| {
                    self.cells.pointer_cells(pointer, bytes).into_iter().map(move |cell| (object, cell))
                })
                .collect()
        };
        let size = |value: Value| Some(self.program.module.store_size(value.ty()));
        let is_copy = |call: Value| matches!(self.program.external(call), Some(External::Copy { .. }));
        let length = |copy: Value| copy.operand(2).as_int().map(|bytes| bytes as u64);
        let has_shadow = |value: Value| self.shadowing(value) != Shadowing::Never;
        let is_followed = |pointer: Value| {
            pointer.users().any(|user| !user.is(Op::ICmp) && self.program.external(user) != Some(External::Free))
        };

        let (mut read, mut written) = (FxHashSet::default(), Vec::new());
        for instruction in self.program.instructions().filter(|&it| self.program.returns_after(it)) {
            let operand = |index| instruction.operand(index);
            if instruction.is(Op::Load) && has_shadow(instruction) && is_followed(instruction) {
                read.extend(places(operand(0), size(instruction)));
            } else if instruction.is(Op::Store)
                && self.shadowing(operand(0)) == Shadowing::Always
                && !has_shadow(operand(1))
            {
                written.push((instruction, places(operand(1), size(operand(0)))));
            } else if is_copy(instruction) && has_shadow(operand(0)) {
                read.extend(places(operand(1), length(instruction)));
            } else if is_copy(instruction) && has_shadow(operand(1)) {
                let mut places = places(operand(0), length(instruction));
                places.retain(|&(_, cell)| self.origins.sets[cell].iter().any(|&it| self.activity.active_objects[it]));
                written.push((instruction, places));
            }
        }
        written.retain(|(_, places)| places.iter().any(|place| read.contains(place)));
        written.into_iter().map(|(instruction, _)| instruction).collect()
    }
}
