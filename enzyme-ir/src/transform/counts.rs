//! Counts of references. Those in the caller's shadow must keep step with the program's, or the caller
//! frees a shadow too early or never.
//!
//! A count may share its cell with a float. As one it would be a subnormal, so the two can be told apart at run time.

use super::sweep::{Access, Sweep};
use crate::analysis::counters::is_step;
use crate::analysis::externals::External;
use crate::llvm::{Builder, IntPredicate::LLVMIntULT, Op, Value};
use crate::prepare::NEW_CAPACITY;

pub(super) fn is_count(b: &Builder, value: Value) -> Value {
    b.icmp(LLVMIntULT, b.resize(value, b.module.int(64), false), b.i64(1 << 23))
}

impl Sweep<'_, '_> {
    /// Repeats an atomic operation on a count in a shadow that the caller may look at.
    pub(super) fn mirror_atomic(&self, operation: Value) {
        let is_atomic = matches!(operation.op(), Some(Op::AtomicRmw | Op::CmpXchg));
        let is_count = matches!(self.analysis.program.external(operation), Some(External::Count { .. }));
        if !is_atomic || !is_count || !self.analysis.is_visible(operation.operand(0)) {
            return;
        }
        let Some(access) = self.access(operation.operand(0)) else { return };
        for lane in 0..self.context.width {
            let copy = self.duplicate(operation);
            copy.set_operand(0, access.target(&self.b, lane, operation.operand(1).ty()));
            self.b.insert(copy);
        }
    }

    /// Mirrors a store if it proves to be of a count or a capacity. Gives the access that is left for a float.
    pub(super) fn mirror_count(&self, store: Value, access: Access) -> Option<Access> {
        let (analysis, b, value) = (self.analysis, &self.b, store.operand(0));
        if store.metadata(NEW_CAPACITY).is_some() && analysis.is_visible(store.operand(1)) {
            let write = |lane| _ = b.store(self.copy_of(value), access.target(b, lane, value.ty()));
            (0..self.context.width).for_each(write);
            return None;
        }
        // Where all words look like one union, a length may be computed in any way.
        let is_blurred = || value.ty().int_bits() == Some(64) && analysis.copied_layout(store).has_union();
        if !analysis.leads_to_caller(store.operand(1))
            || !(is_step(value) && analysis.copied_layout(store).has_float() || is_blurred())
        {
            return Some(access);
        }
        let (new, ty) = (self.copy_of(value), value.ty());
        // A zero in the shadow is no count, and anything large is a seed.
        let old = b.load(ty, access.target(b, 0, ty)).aligned(1);
        // Unless it comes from a step, a zero may be a float's.
        let is_new_count = is_count(b, if is_step(value) { new } else { b.sub(new, ty.int(1)) });
        let are_counts = b.freeze(b.binary(Op::And, is_new_count, is_count(b, b.sub(old, ty.int(1)))));
        let write = |lane| _ = b.store(new, access.target(b, lane, ty)).aligned(1);
        b.when(are_counts, || (0..self.context.width).for_each(write));
        access.only_if(b, are_counts)
    }
}
