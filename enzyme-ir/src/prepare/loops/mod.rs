//! Rewrites of loops that leave a function's results as they are, but make its gradient cheaper.
//! Each takes and leaves simplified loops in LCSSA form.

mod extremum;
mod jam;
mod reloads;
mod strips;
mod winners;

use crate::analysis::cfg::{BlockId, Cfg, LoopId};
use crate::llvm::{Block, Function, Op, Value};
use crate::plan::computing_cost;
use crate::request::Request;
use crate::rule::Rules;

/// Larger loops are not copied.
const LARGEST: usize = 400;

pub(super) fn improve(function: Function, request: &Request, rules: &Rules) {
    let mut cfg = Cfg::new(function);
    let (strips, winners) = (|cfg: &Cfg| strips::rewrite(cfg, rules), |cfg: &Cfg| winners::rewrite(cfg, rules));
    // Each lane needs a tape of its own.
    let widely = |cfg: &Cfg| request.memory_budget.is_none() && jam::widely(cfg);
    let rewrites: [&dyn Fn(&Cfg) -> bool; _] =
        [&reloads::drop_unchanged, &reloads::rewrite, &strips, &winners, &widely, &jam::narrowly];
    for rewrite in rewrites {
        if !cfg.loops.is_empty() && rewrite(&cfg) {
            function.run_passes("adce,loop-simplify,lcssa");
            cfg = Cfg::new(function);
        }
    }
}

/// A small loop that has no effects, and is left from its latch only.
#[derive(Clone, Copy)]
struct PureLoop {
    id: LoopId,
    header: BlockId,
    preheader: BlockId,
    latch: BlockId,
    exit: BlockId,
}

impl PureLoop {
    /// Rewrites such loops, inner ones first, but none that contains or directly follows a rewritten one.
    fn rewrite_each(cfg: &Cfg, mut rewrite: impl FnMut(PureLoop) -> Option<()>) -> bool {
        let mut is_changed = vec![false; cfg.blocks.len()];
        for id in (0..cfg.loops.len()).rev().map(LoopId) {
            let is_intact = |found: &PureLoop| !is_changed[found.preheader] && !is_changed[found.exit];
            if is_changed[cfg[id].header..cfg[id].end].contains(&true) {
                continue;
            }
            if let Some(found) = PureLoop::new(cfg, id).filter(is_intact).filter(|&found| rewrite(found).is_some()) {
                [found.preheader, found.header, found.exit].into_iter().for_each(|block| is_changed[block] = true);
            }
        }
        is_changed.contains(&true)
    }

    fn new(cfg: &Cfg, id: LoopId) -> Option<PureLoop> {
        let (span, (preheader, latch)) = (&cfg[id], cfg.preheader_and_latch(id)?);
        let [(_, exit)] = span.exits[..] else { return None };
        let found = PureLoop { id, header: span.header, preheader, latch, exit };
        let stays =
            |block: BlockId| cfg.successors[block].iter().all(|&to| span.contains(to) || (block, to) == (latch, exit));
        let is_pure = |it: Value| match it.op() {
            Some(Op::Phi | Op::Br) => true,
            Some(Op::Load) => it.is_plain_access(),
            _ => computing_cost(it).is_some(),
        };
        let is_simple =
            cfg.predecessors[exit] == [latch] && latch + 1 == span.end && (span.header..span.end).all(stays);
        (is_simple && found.instructions(cfg).nth(LARGEST).is_none() && found.instructions(cfg).all(is_pure))
            .then_some(found)
    }

    fn blocks(self, cfg: &Cfg) -> &[Block] {
        &cfg.blocks[self.header..=self.latch]
    }

    fn instructions(self, cfg: &Cfg) -> impl Iterator<Item = Value> {
        self.blocks(cfg).iter().flat_map(|block| block.instructions())
    }
}

fn incoming(phi: Value, from: Block) -> Value {
    phi.incoming().into_iter().find(|&(_, block)| block == from).expect("a phi has a value for each predecessor").0
}
