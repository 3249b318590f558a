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

/// A loop that has become a copy leaves addresses like `base + (40 * i + 16)`, whose index hides the size
/// of the records. They become `(base + 40 * i) + 16`.
pub(super) fn split_off_constants(function: Function) {
    let b = Builder::new(function.module());
    let is_in_bytes = |it: &Value| it.is(Op::Gep) && it.operand_count() == 2 && it.gep_type().int_bits() == Some(8);
    let is_bulk = |call: Value| {
        call.called_function().and_then(Function::intrinsic_name).is_some_and(|name| name.starts_with("llvm.mem"))
    };
    let is_wide = |gep: &Value| gep.operand(1).ty() == b.module.int(64) && !gep.operand(1).is_constant();
    let geps = function.instructions().filter(is_in_bytes).filter(is_wide).filter(|gep| gep.users().any(is_bulk));
    for gep in geps.collect::<Vec<_>>() {
        let (index, constant) = without_constant(b.before(gep), gep.operand(1), 4);
        if constant != 0 {
            gep.replace_uses(b.offset(b.offset(gep.operand(0), index), b.i64(constant)));
            gep.erase();
        }
    }
}

/// A sum less its constant terms, and those.
fn without_constant(b: &Builder, sum: Value, depth: u32) -> (Value, i64) {
    match (sum.as_int(), sum.op()) {
        (Some(constant), _) => (sum.ty().zero(), constant),
        (_, Some(op @ (Op::Add | Op::Sub))) if depth > 0 => {
            let [(left, first), (right, second)] = [0, 1].map(|side| without_constant(b, sum.operand(side), depth - 1));
            let constant = if op == Op::Add { first.wrapping_add(second) } else { first.wrapping_sub(second) };
            (if constant == 0 { sum } else { b.binary(op, left, right) }, constant)
        }
        _ => (sum, 0),
    }
}
