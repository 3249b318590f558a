//! Arithmetic on addresses, rewritten to the forms in which the analyses can follow them.

use crate::analysis::externals::{self, External};
use crate::llvm::{Builder, Function, Op, Value};
use crate::rule::Rules;

/// After `realloc`, old C code adds the distance between the blocks to its pointers. An address must stay
/// in its object, so `inner + (new - old)` becomes `new + (inner - old)`.
pub(super) fn follow_moved_blocks(function: Function, rules: &Rules) {
    let b = Builder::new(function.module());
    let is_distance = |value: &Value| value.is(Op::Sub) && value.operands().all(|side| side.is(Op::PtrToInt));
    for distance in function.instructions().filter(is_distance).collect::<Vec<_>>() {
        let [new, old] = [0, 1].map(|side| distance.operand(side).operand(0));
        let is_move = |call: Value| {
            let kind = || call.called_function().and_then(|callee| externals::look_up(rules, callee));
            call.is_call() && call.arguments().starts_with(&[new, old]) && matches!(kind(), Some(External::Copy { .. }))
        };
        if !new.is_call() || !new.users().any(is_move) {
            continue;
        }
        for sum in distance.users().collect::<Vec<_>>() {
            let is_in_bytes = sum.is(Op::Gep) && sum.operand_count() == 2 && sum.gep_type().int_bits() == Some(8);
            if is_in_bytes || sum.is(Op::Add) {
                let inner = sum.operand(usize::from(sum.operand(0) == distance));
                let inner = if is_in_bytes { b.before(sum).cast(Op::PtrToInt, inner, distance.ty()) } else { inner };
                let moved = b.offset(new, b.before(sum).sub(inner, distance.operand(1)));
                sum.replace_uses(if is_in_bytes { moved } else { b.cast(Op::PtrToInt, moved, sum.ty()) });
                sum.erase();
            }
        }
    }
}
