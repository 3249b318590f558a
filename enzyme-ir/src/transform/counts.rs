//! Counts that share their cell with a float, as those of a `shared_ptr` may.
//!
//! As a float a count would be a subnormal, so the two can be told apart at run time. The count in
//! the caller's shadow must keep step with the program's, or the caller frees that too early or never.

use super::sweep::{Access, Sweep};
use crate::analysis::counters::is_step;
use crate::llvm::{Builder, IntPredicate::LLVMIntULT, Op, Value};

pub(super) fn is_count(b: &Builder, value: Value) -> Value {
    b.icmp(LLVMIntULT, b.resize(value, b.module.int(64), false), b.i64(1 << 23))
}

impl Sweep<'_, '_> {
    /// Mirrors a store if it proves to be of a count. Gives the access that is left for a float.
    pub(super) fn mirror_count(&self, store: Value, access: Access) -> Option<Access> {
        let (analysis, b, value) = (self.analysis, &self.b, store.operand(0));
        if !is_step(value) || !analysis.leads_to_caller(store.operand(1)) || !analysis.copied_layout(store).has_float()
        {
            return Some(access);
        }
        let (new, ty) = (self.copy_of(value), value.ty());
        // A zero in the shadow is no count, and anything large is a seed.
        let old = b.load(ty, access.target(b, 0, ty)).aligned(1);
        let are_counts = b.freeze(b.binary(Op::And, is_count(b, new), is_count(b, b.sub(old, ty.int(1)))));
        let write = |lane| _ = b.store(new, access.target(b, lane, ty)).aligned(1);
        b.when(are_counts, || (0..self.context.width).for_each(write));
        access.only_if(b, are_counts)
    }
}
