//! Finds what is stored where there may be no shadow, and read from there again.
//!
//! A float comes back without its derivative. A pointer comes back without its shadow, so all behind it would pass for constant.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Analysis;
use super::activity::Shadowing;
use super::cells::CellId;
use super::externals::External;
use super::origins::{FOREIGN, ObjectId};
use super::program::Operation;
use crate::llvm::{Op, Value};
use crate::rule::Role;

impl Analysis<'_> {
    /// Where an instruction puts varied floats that an active result may read back from memory without a shadow.
    pub fn read_back_destinations(&self, instruction: Value) -> Vec<Value> {
        let mut pointers = match self.program.operation(instruction) {
            None if instruction.is(Op::Store) && self.activity.varied_by(instruction.operand(0)).is_some() => {
                vec![instruction.operand(1)]
            }
            Some(Operation::External(External::Copy { .. })) if self.activity.enters(instruction) => {
                vec![instruction.operand(0)]
            }
            Some(Operation::Rule(applied)) if self.activity.enters(instruction) => {
                let is_output = |role: &Role| matches!(role, Role::Memory { element, access, .. } if element.may_be_real() && access.writes());
                let roles = instruction.inputs().into_iter().zip(&applied.effects.operands);
                roles.filter(|(_, role)| is_output(role)).map(|(input, _)| input).collect()
            }
            _ => Vec::new(),
        };
        pointers.retain(|&pointer| self.activity.is_read_back(&self.cells, pointer));
        pointers
    }

    /// The origins of the pointers that may be constant, and through which active floats are read.
    pub(super) fn guarded_sources(&self) -> FxHashSet<Vec<ObjectId>> {
        let loads = self.program.instructions().filter(|&load| load.is(Op::Load) && self.is_active(load));
        let guarded =
            loads.map(|load| load.operand(0)).filter(|&pointer| self.shadowing(pointer) == Shadowing::Guarded);
        guarded.map(|pointer| self.origins.of(pointer).to_vec()).collect()
    }

    /// Whether a write through the pointer is a mistake if it finds no shadow. A constant argument may just
    /// be an output that nobody wants, unless the same choice of places is read too.
    pub fn needs_shadow(&self, pointer: Value) -> bool {
        let objects = self.origins.of(pointer);
        let mut constants = objects.iter().filter(|&&object| !self.activity.shadowed_objects[object]);
        !self.request.runtime_activity
            && (constants.all(|&object| object == FOREIGN) || self.guarded_sources.contains(objects))
    }

    /// The stores and copies of pointers to active memory that are read back so, each with its destination.
    pub(super) fn parked_pointers(&self) -> FxHashMap<Value, Value> {
        let places = |pointer: Value, bytes: Option<u64>| -> Vec<(ObjectId, CellId)> {
            let objects = self.origins.of(pointer).iter().filter(|&&object| !self.activity.shadowed_objects[object]);
            objects
                .flat_map(|&object| {
                    self.cells.pointer_cells(pointer, bytes).into_iter().map(move |cell| (object, cell))
                })
                .collect()
        };
        let size = |value: Value| Some(self.program.module.store_size(value.ty()));
        let is_copy = |call: Value| {
            matches!(self.program.external(call), Some(External::Copy { .. }))
                && !self.cells.pointers_copied_by(call).is_empty()
        };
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
            } else if instruction.is(Op::Store) && self.shadowing(operand(0)) == Shadowing::Always {
                written.push((instruction, operand(1), places(operand(1), size(operand(0)))));
            } else if is_copy(instruction) && has_shadow(operand(0)) {
                read.extend(places(operand(1), length(instruction)));
            } else if is_copy(instruction) && has_shadow(operand(1)) {
                let mut places = places(operand(0), length(instruction));
                places.retain(|&(_, cell)| self.origins.sets[cell].iter().any(|&it| self.activity.active_objects[it]));
                written.push((instruction, operand(0), places));
            }
        }
        written.retain(|(.., places)| places.iter().any(|place| read.contains(place)));
        written.into_iter().map(|(instruction, destination, _)| (instruction, destination)).collect()
    }
}
