//! Values that may be infinite or NaN, and that the program may compute and then drop.
//!
//! Optimisers hoist a guarded `1 / w` out of its guard, and `min(1, a / b)` drops its quotient by design. The
//! adjoint of a dropped value is zero, and zero times its partial derivatives is NaN. So the reverse sweep notes
//! whether any use of such a value has counted. An adjoint that merely happens to be zero is no such proof.

use rustc_hash::FxHashSet;

use super::masks::Masks;
use super::zeros::is_polynomial;
use crate::analysis::Analysis;
use crate::analysis::cfg::Cfg;
use crate::llvm::{Function, Op, RealPredicate, Value};

/// For a minimum or a maximum: how an operand that it passes on compares with the other.
pub(crate) fn picked_if(call: Value) -> Option<RealPredicate> {
    let name = call.called_function().and_then(Function::intrinsic_name)?;
    let kinds = [("llvm.max", RealPredicate::LLVMRealUGE), ("llvm.min", RealPredicate::LLVMRealULE)];
    kinds.into_iter().find(|(start, _)| name.starts_with(start)).map(|(_, predicate)| predicate)
}

pub(crate) fn find(analysis: &Analysis<'_>, cfg: &Cfg, masks: &Masks) -> FxHashSet<Value> {
    let is_arithmetic =
        |value: &Value| value.ty().precision().is_some() && (value.is(Op::Select) || analysis.is_elementwise(*value));
    let is_singular = |value: Value| !value.is(Op::Select) && !is_polynomial(value) && picked_if(value).is_none();
    let arithmetic: Vec<Value> = cfg.instructions().filter(is_arithmetic).collect();
    if analysis.request.strong_zero || !arithmetic.iter().copied().any(is_singular) {
        return FxHashSet::default();
    }

    let (after, mut droppable) = (cfg.post_dominators(), FxHashSet::default());
    for &value in arithmetic.iter().rev() {
        let own = cfg.block_of(value);
        let follows = |block| cfg.find(block).is_some_and(|block| after.is_above(block, own));
        let always_counts = |user: Value| match user.op() {
            _ if user.is(Op::FCmp) || is_arithmetic(&user) && droppable.contains(&user) => false,
            // What goes round a loop is taken to count, which keeps recurrences free of notes.
            Some(Op::Phi) => cfg.find(user.block()).is_some_and(|block| {
                let is_carried = cfg.loop_headed_by(block).is_some_and(|id| cfg.loop_of(own) == Some(id));
                is_carried || cfg.predecessors[block].len() == 1 && follows(user.block())
            }),
            Some(Op::Select) => !masks.of(value).is_empty(),
            _ => follows(user.block()) && picked_if(user).is_none(),
        };
        // A merge that only this block's own way leads into is as good as a use here.
        let is_merged = || cfg.successors[own].len() == 1 && value.users().any(|user| is_phi_from(user, value));
        if !analysis.is_active(value) || !(value.users().any(always_counts) || is_merged()) {
            droppable.insert(value);
        }
    }
    let mut found = FxHashSet::default();
    for value in arithmetic.into_iter().filter(|value| droppable.contains(value)) {
        if is_singular(value) || value.operands().any(|operand| found.contains(&operand)) {
            found.insert(value);
        }
    }
    found.retain(|&value| analysis.is_active(value));
    found
}

fn is_phi_from(user: Value, value: Value) -> bool {
    user.is(Op::Phi) && value.block().successors()[0] == user.block()
}
