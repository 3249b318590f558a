//! The order in which the reverse sweep runs a loop's iterations.

use super::sums::Sum;
use crate::analysis::Analysis;
use crate::analysis::cfg::LoopId;
use crate::analysis::overwrites::may_alias;
use crate::analysis::program::{Body, Operation};
use crate::llvm::{Op, Value};
use crate::rule::Role;

/// A loop with more accesses than this is not compared pair by pair.
const MOST_ACCESSES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// The trip count is known on entry, and the iterations are independent. Ascending addresses
    /// spare the vectoriser its shuffles.
    Ascending,
    /// The trip count is known on entry.
    Descending,
    /// Taped values are pushed and popped.
    Uncounted,
}

pub(crate) fn shape(analysis: &Analysis<'_>, body: &Body, id: LoopId) -> Shape {
    match body.evolution.trip_count(id) {
        None => Shape::Uncounted,
        Some(_) if is_independent(analysis, body, id) => Shape::Ascending,
        Some(_) => Shape::Descending,
    }
}

/// Whether the adjoints of an innermost loop's iterations commute: it carries only sums, and no
/// iteration touches what another one stores.
fn is_independent(analysis: &Analysis<'_>, body: &Body, id: LoopId) -> bool {
    let (cfg, span) = (&body.cfg, &body.cfg[id]);
    let Some((_, latch)) = cfg.preheader_and_latch(id) else { return false };
    let (exiting, exit) = span.exits[0];
    if exiting != latch
        || analysis.handles.may_leave(analysis, body, id)
        || (span.header..span.end).any(|block| cfg.loop_of(block) != Some(id))
    {
        return false;
    }
    let active_phis = |block: usize| cfg.blocks[block].phis().filter(|&phi| analysis.is_active(phi));
    let Some(sums) =
        active_phis(span.header).map(|phi| Some(Sum::find(body, id, phi)?.last)).collect::<Option<Vec<Value>>>()
    else {
        return false;
    };
    if !active_phis(exit).all(|phi| sums.contains(&phi.operand(0)) || cfg.is_invariant(phi.operand(0), id)) {
        return false;
    }

    let mut accesses = Vec::new();
    for instruction in cfg.blocks[span.header..span.end].iter().flat_map(|block| block.instructions()) {
        match (instruction.op(), analysis.program.operation(instruction)) {
            _ if analysis.threads.synchronises(analysis, instruction) => return false,
            (Some(Op::Load), _) => accesses.push((instruction.operand(0), instruction.ty(), false)),
            (Some(Op::Store), _) => accesses.push((instruction.operand(1), instruction.operand(0).ty(), true)),
            (_, Some(Operation::Rule(applied)))
                if applied.effects.operands.iter().all(|role| !matches!(role, Role::Memory { .. })) => {}
            (_, Some(Operation::Call(callee))) if analysis.needs_derivative(*callee) => return false,
            (_, Some(Operation::Rule(_))) => return false,
            (_, Some(_))
                if analysis
                    .program
                    .written_pointers(instruction)
                    .iter()
                    .any(|&pointer| analysis.leads_to_active(pointer)) =>
            {
                return false;
            }
            _ => {}
        }
    }
    accesses.retain(|&(pointer, ..)| analysis.leads_to_active(pointer));
    let size = |ty| analysis.program.module.store_size(ty);
    let is_private = |&(pointer, ty, _): &(Value, _, bool)| {
        let stride = body.evolution.stride(cfg, pointer, id).map_or(0, i64::unsigned_abs);
        stride >= size(ty)
            && accesses
                .iter()
                .all(|&(other, ty, _)| other == pointer && size(ty) <= stride || !may_alias(analysis, pointer, other))
    };
    accesses.len() <= MOST_ACCESSES && accesses.iter().filter(|(.., is_store)| *is_store).all(is_private)
}
