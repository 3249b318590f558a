//! Inner loops whose adjoint is skipped if their seeds are zero, as they mostly are before a ReLU or a minimum.
//!
//! Zero times an infinity is a NaN, which skipping must not hide. In a sum of products any infinity or NaN
//! reaches the result, so a finite result shows that there was none. Under strong zero there is none to hide.

use super::computing_cost;
use super::sums::Sum;
use crate::analysis::Analysis;
use crate::analysis::cfg::LoopId;
use crate::analysis::program::{Body, Operation};
use crate::llvm::{Function, Op, Value};

/// A loop that is known to run no more instructions than this is not worth a branch.
const SHORT: u128 = 100;

/// If the loop can be skipped: the phis after it that must be finite for that.
pub(crate) fn witnesses(analysis: &Analysis<'_>, body: &Body, id: LoopId) -> Option<Vec<Value>> {
    let (cfg, span, request) = (&body.cfg, &body.cfg[id], analysis.request);
    let instructions = || cfg.blocks[span.header..span.end].iter().flat_map(|block| block.instructions());
    // A zero seed may have a tangent that is not zero.
    (!request.differentiable && request.hooks.filter.is_none() && !analysis.handles.may_leave(analysis, body, id))
        .then_some(())?;
    let [(_, exit)] = span.exits[..] else { return None };
    let results: Vec<Value> = cfg.blocks[exit].phis().filter(|&phi| analysis.is_active(phi)).collect();
    let is_selected =
        |&phi: &Value| phi.ty().precision().is_some() && phi.ty().count() == 0 && is_selected(analysis, body, phi);
    (!results.is_empty() && results.iter().all(is_selected)).then_some(())?;

    // Only a counted loop pushes nothing on the tape.
    let mut nest = (span.header..span.end).filter_map(|block| cfg.loop_headed_by(block));
    let is_quiet = |it: Value| match analysis.program.operation(it) {
        Some(Operation::Call(callee)) => !analysis.needs_derivative(*callee) && computing_cost(it).is_some(),
        Some(Operation::Rule(applied)) if applied.rule.info().overrides => false,
        _ => matches!(it.op(), Some(Op::Phi | Op::Br | Op::Load)) || computing_cost(it).is_some(),
    };
    let runs = |block| super::values::runs_in(body, block) * cfg.blocks[block].instructions().count() as u128;
    let entries = super::values::runs_in(body, exit).max(1);
    let is_long = (span.header..span.end).map(runs).sum::<u128>() / entries > SHORT;
    (is_long && nest.all(|id| body.evolution.trip_count(id).is_some()) && instructions().all(is_quiet)).then_some(())?;
    if request.strong_zero {
        return Some(Vec::new());
    }

    let carried = cfg.blocks[span.header].phis().filter(|&phi| analysis.is_active(phi));
    let sums: Vec<Sum> = carried.map(|phi| Sum::find(body, id, phi)).collect::<Option<_>>()?;
    let reaches_sum = |it: Value| {
        let is_passed_on =
            it.users().any(|user| user.block() == it.block() && is_polynomial(user) && analysis.is_active(user));
        it.is(Op::Load) || sums.iter().any(|sum| sum.values.contains(&it)) || is_polynomial(it) && is_passed_on
    };
    let is_witnessed =
        results.len() == sums.len() && sums.iter().all(|sum| results.iter().any(|phi| phi.operand(0) == sum.last));
    (is_witnessed && instructions().filter(|&it| analysis.is_active(it)).all(reaches_sum)).then_some(results)
}

fn intrinsic(instruction: Value) -> String {
    instruction.called_function().and_then(Function::intrinsic_name).unwrap_or_default()
}

/// Whether the result is finite only if all operands are.
pub(super) fn is_polynomial(instruction: Value) -> bool {
    matches!(instruction.op(), Some(Op::FAdd | Op::FSub | Op::FMul | Op::FNeg | Op::FpExt))
        || matches!(&*intrinsic(instruction), "llvm.fmuladd" | "llvm.fma")
}

/// Whether the result of a loop soon meets a choice, or goes to memory, where one may follow.
fn is_selected(analysis: &Analysis<'_>, body: &Body, result: Value) -> bool {
    const DEPTH: usize = 4;
    let (cfg, mut values) = (&body.cfg, vec![result]);
    let around = cfg.loop_of(cfg.block_of(result));
    for _ in 0..DEPTH {
        let mut users: Vec<Value> = values.iter().flat_map(|value| value.users()).take(64).collect();
        users.retain(|user| cfg.find(user.block()).is_some_and(|block| cfg.loop_of(block) == around));
        // A sum that goes on in the loop around has that loop's seed.
        if users.iter().any(|user| user.is(Op::Phi) && cfg.loop_headed_by(cfg.block_of(*user)).is_some()) {
            return false;
        }
        let chooses = |&user: &Value| {
            matches!(user.op(), Some(Op::Select | Op::FCmp | Op::Store))
                || ["llvm.max", "llvm.min"].iter().any(|start| intrinsic(user).starts_with(start))
        };
        if users.iter().any(chooses) {
            return true;
        }
        values = users.into_iter().filter(|&user| analysis.is_active(user)).collect();
    }
    false
}
