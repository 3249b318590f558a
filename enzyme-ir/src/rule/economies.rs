//! What a handler can spare by knowing its surroundings: a copy that an earlier one has made, and additions to a
//! shadow that can wait until the reverse sweep leaves the loop around it.

use super::{Emitter, Pullback, Type, Value, Variable};
use crate::llvm;

/// The address of a copy on the tape, and integers that tell which entries it holds.
#[derive(Clone)]
pub(crate) struct SavedArray(llvm::Value, Vec<llvm::Value>);

impl Emitter<'_> {
    /// What was noted of an operand's memory, if that has not changed since.
    pub(crate) fn earlier_copy(&mut self, operand: usize) -> Option<(Value, Vec<Value>)> {
        let (_, SavedArray(address, extent)) = self.session.copies.iter().rfind(|(at, _)| *at == operand)?.clone();
        Some((self.wrap_given(address, false), extent.into_iter().map(|it| self.wrap_given(it, false)).collect()))
    }

    /// Notes a copy of an operand's memory as it is before the operation.
    pub(crate) fn note_copy(&mut self, operand: usize, address: Value, extent: &[Value]) {
        let saved = SavedArray(self.unwrap(address), extent.iter().map(|&it| self.unwrap(it)).collect());
        self.session.copies.push((operand, saved));
    }

    /// Whether the address is a shadow that the loop only adds to.
    pub(crate) fn may_wait(&self, shadow: Value) -> bool {
        let mut shadows = self.session.patient.iter().flat_map(|&operand| &self.session.operands[operand].shadows);
        shadows.any(|&known| Some(known) == self.peek(shadow))
    }

    /// A variable that is zero when the reverse sweep begins, and keeps its value from one iteration to the next.
    pub(crate) fn lasting_variable(&mut self, ty: &Type) -> Variable {
        let zero = self.zero(ty);
        let slot = self.builder.slot(self.unwrap(zero).ty());
        self.session.outcome.lasting.push(slot);
        Variable { slot: self.wrap_given(slot, false), ty: ty.clone() }
    }

    /// The work may use lasting variables and constants only.
    pub(crate) fn after_loop(&mut self, work: Pullback) {
        self.session.outcome.leftovers.push(work);
    }

    pub(crate) fn is_strong_zero(&self) -> bool {
        self.session.strong_zero
    }
}
