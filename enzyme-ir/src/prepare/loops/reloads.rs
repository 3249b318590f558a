//! An optimiser turns `a[i - 1]` into a phi that holds the `a[i]` of the iteration before. A phi must
//! be taped, where a load could be repeated, so this turns it back.

use super::incoming;
use crate::analysis::addresses::{Linear, are_apart};
use crate::analysis::cfg::{Cfg, LoopId};
use crate::analysis::induction::Evolution;
use crate::llvm::{Block, Builder, Op, Value};
use crate::plan::computing_cost;

/// Whether the instruction is known not to write what the load reads.
fn leaves_alone(instruction: Value, load: Value) -> bool {
    match instruction.op() {
        Some(Op::Phi | Op::Br | Op::Load) => true,
        Some(Op::Store) => are_apart(instruction, load),
        _ => computing_cost(instruction).is_some(),
    }
}

fn declares_scope(instruction: Value) -> bool {
    instruction.called_function().is_some_and(|callee| callee.name() == "llvm.experimental.noalias.scope.decl")
}

/// The same optimisation carries an entry around a loop in case a guarded inner loop never writes it.
/// If the guard is the same in all iterations, such a phi is only ever read with its first value.
pub(super) fn drop_unchanged(cfg: &Cfg) -> bool {
    let mut is_changed = false;
    for id in (0..cfg.loops.len()).map(LoopId) {
        let Some((preheader, latch)) = cfg.preheader_and_latch(id) else { continue };
        let [preheader, header, last] = [preheader, cfg[id].header, latch].map(|block| cfg.blocks[block]);
        if header == last || !cfg.terminator(cfg[id].header).condition().is_some_and(|it| cfg.is_invariant(it, id)) {
            continue;
        }
        for phi in header.phis() {
            let is_bypass = |user: Value| {
                let is_merge = user.is(Op::Phi) && user.block() == last;
                is_merge && user.incoming().iter().all(|&(value, from)| value != phi || from == header)
            };
            if phi.users().all(is_bypass) && phi.users().any(|user| user == incoming(phi, last)) {
                phi.replace_uses(incoming(phi, preheader));
                is_changed = true;
            }
        }
    }
    is_changed
}

pub(super) fn rewrite(cfg: &Cfg) -> bool {
    let is_load = |value: &Value| value.is_instruction() && value.is(Op::Load) && value.is_plain_access();
    let (mut evolution, mut is_changed) = (None, false);
    for id in (0..cfg.loops.len()).map(LoopId).filter(|&id| cfg[id].end == cfg[id].header + 1) {
        let Some((preheader, _)) = cfg.preheader_and_latch(id) else { continue };
        let (before, block) = (cfg.blocks[preheader], cfg.blocks[cfg[id].header]);
        let mut reload = |phi: Value| {
            let first = Some(incoming(phi, before))
                .filter(is_load)
                .filter(|it| phi.ty().has_float() && it.block() == before)?;
            let next = Some(incoming(phi, block)).filter(is_load).filter(|it| it.block() == block)?;
            let evolution = evolution.get_or_insert_with(|| Evolution::new(cfg));
            let (address, stride) = (next.operand(0), evolution.stride(cfg, next.operand(0), id)?);
            let on_entry = |value: Value| evolution.induction(value).filter(|it| it.of == id).map(|it| it.start);
            let distance = Linear::new(address, &on_entry).minus(&Linear::new(first.operand(0), &|_| None))?;
            // The first value must still be in memory on entry, where only the objects themselves tell.
            let mut rest = std::iter::successors(first.next(), |it| it.next());
            let is_quiet = rest.all(|it| !it.is(Op::Store) && leaves_alone(it, next) || declares_scope(it));
            (distance == stride && is_quiet && block.instructions().all(|it| leaves_alone(it, next))).then_some(())?;

            let b = Builder::new(block.function().module());
            b.before(block.first_ordinary()?).set_location(next.location());
            let copy = next.duplicate();
            let differing =
                ["alias.scope", "noalias", "tbaa"].into_iter().filter(|it| first.metadata(it) != next.metadata(it));
            differing.for_each(|name| copy.set_metadata(name, None));
            copy.set_operand(0, b.offset(at_top(&b, address, block)?, b.i64(-stride)));
            phi.replace_uses(b.insert(copy).aligned(next.alignment().min(first.alignment())));
            Some(())
        };
        // A phi that held another phi holds a load now.
        while let Some(phi) = block.phis().filter(|phi| phi.is_used()).find(|&phi| reload(phi).is_some()) {
            is_changed |= !phi.is_used();
        }
    }
    is_changed
}

/// Computes a value of the block again where the builder stands. Its stride is known, so this is shallow.
fn at_top(b: &Builder, value: Value, block: Block) -> Option<Value> {
    if !value.is_instruction() || value.block() != block || value.is(Op::Phi) {
        return Some(value);
    }
    let operands: Vec<Value> = value.operands().map(|operand| at_top(b, operand, block)).collect::<Option<_>>()?;
    let copy = computing_cost(value).map(|_| value.duplicate())?;
    operands.into_iter().enumerate().for_each(|(index, operand)| copy.set_operand(index, operand));
    Some(b.insert(copy))
}
