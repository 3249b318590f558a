//! Sums: floats that a loop carries, but only ever adds to.

use rustc_hash::FxHashSet;

use crate::analysis::cfg::LoopId;
use crate::analysis::program::Body;
use crate::llvm::{FastMath, Function, Op, Value};

/// Every addition that runs, in the loop or in one inside it, counts exactly once in `last`.
pub(crate) struct Sum {
    pub phi: Value,
    /// The partial sums, among them `phi` and `last`.
    pub values: FxHashSet<Value>,
    /// Each addition, with the place of the operand that is the sum so far.
    pub additions: Vec<(Value, usize)>,
    /// What the latch passes to the next iteration.
    pub last: Value,
}

/// The places of the operands that an instruction adds its others to.
pub(crate) fn summands(instruction: Value) -> &'static [usize] {
    let name = instruction.called_function().and_then(Function::intrinsic_name);
    match instruction.op() {
        Some(Op::FAdd) => &[0, 1],
        Some(Op::FSub) => &[0],
        _ if matches!(name.as_deref(), Some("llvm.fmuladd" | "llvm.fma")) => &[2],
        _ => &[],
    }
}

impl Sum {
    pub fn find(body: &Body, id: LoopId, phi: Value) -> Option<Sum> {
        let (cfg, span) = (&body.cfg, &body.cfg[id]);
        let (_, latch) = cfg.preheader_and_latch(id).filter(|_| phi.ty().precision().is_some())?;
        let (mut values, mut pending) = (FxHashSet::from_iter([phi]), vec![phi]);
        while let Some(value) = pending.pop() {
            for user in value.users().filter(|user| cfg.find(user.block()).is_some_and(|block| span.contains(block))) {
                if !user.is(Op::Phi) && summands(user).is_empty() {
                    return None;
                }
                pending.extend(values.insert(user).then_some(user));
            }
        }

        // One partial sum is current at each point, and each addition and phi must take that one.
        let (mut at_entry, mut at_exit, mut additions) = (Vec::new(), Vec::<Value>::new(), Vec::new());
        for block in span.header..span.end {
            let mut current = match cfg.blocks[block].phis().filter(|phi| values.contains(phi)).collect::<Vec<_>>()[..]
            {
                [only] => only,
                [] => *at_exit.get(cfg.predecessors[block][0].checked_sub(span.header)?)?,
                _ => return None,
            };
            at_entry.push(current);
            for addition in cfg.blocks[block].instructions().filter(|it| values.contains(it) && !it.is(Op::Phi)) {
                let place = *summands(addition).iter().find(|&&place| addition.operand(place) == current)?;
                if addition.operands().filter(|operand| values.contains(operand)).count() > 1 {
                    return None;
                }
                additions.push((addition, place));
                current = addition;
            }
            at_exit.push(current);
        }
        let is_threaded = (span.header..span.end).zip(at_entry).all(|(block, entry)| {
            let is_merged = entry.is(Op::Phi) && entry.block() == cfg.blocks[block];
            cfg.predecessors[block].iter().filter(|&&from| span.contains(from)).all(|&from| {
                let passed = at_exit[from - span.header];
                if is_merged { entry.incoming().contains(&(passed, cfg.blocks[from])) } else { entry == passed }
            })
        });
        is_threaded.then(|| Sum { phi, values, additions, last: at_exit[latch - span.header] })
    }

    /// Whether the terms may be added up by themselves, backwards within an iteration, and the start last.
    pub fn may_be_regrouped(&self, body: &Body, id: LoopId) -> bool {
        let is_free = |it: &(Value, usize)| it.0.fast_math() & FastMath::REASSOCIATE == FastMath::REASSOCIATE;
        let is_direct = |addition: Value| body.cfg.loop_of(body.cfg.block_of(addition)) == Some(id);
        let changes_nothing = matches!(self.additions[..], [(only, _)] if is_direct(only))
            && self.phi.operands().any(|start| start.is_zero());
        changes_nothing || self.additions.iter().all(is_free)
    }
}
