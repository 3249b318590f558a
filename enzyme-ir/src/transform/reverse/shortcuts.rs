//! Work that the reverse of a loop is spared: all of it if its seeds are zero, and updates that can wait for its end.

use super::draft::Draft;
use crate::analysis::cfg::{BlockId, LoopId};
use crate::analysis::program::{FunctionId, Operation};
use crate::llvm::{Op, RealPredicate, Value};
use crate::plan::routes::Edge;
use crate::plan::zeros;
use crate::rule::{Access, Pullback, Role, Session};
use crate::transform::calls::refusal;

/// What a rule has left to do when the reverse sweep is out of a loop.
pub(super) struct Leftover {
    preheader: BlockId,
    instruction: Value,
    session: Box<Session>,
    work: Vec<Pullback>,
}

impl Draft<'_, '_> {
    /// Before the sweep goes from a loop's exit into it, jumps over the loop if that would add only zeros.
    pub(super) fn skip_if_zero(&mut self, exit: BlockId, edge: Edge, seeds: &[Value]) {
        let (analysis, body) = (self.sweep.analysis, self.sweep.body);
        let [id] = body.cfg.loops_left(edge.target, exit)[..] else { return };
        // An outermost loop may be replayed, and the additions of a fused one must all run.
        let is_inner = self.sweep.id != FunctionId::TOP || body.cfg[id].parent.is_some();
        let is_fusable = self.accumulators.iter().any(|it| it.adds_within(&body.cfg, id));
        let is_alone = !analysis.threads.is_parallel(self.sweep.id);
        let witnesses =
            (is_inner && is_alone && !is_fusable && !seeds.is_empty()).then(|| zeros::witnesses(analysis, body, id));
        let (Some(witnesses), Some((preheader, _))) = (witnesses.flatten(), body.cfg.preheader_and_latch(id)) else {
            return;
        };
        let finite = self.append_forward(exit, |sweep| {
            let is_finite = |&phi: &Value| {
                let size = sweep.b.call_intrinsic("llvm.fabs", &[phi.ty()], &[sweep.copy_of(phi)]);
                sweep.b.fcmp(RealPredicate::LLVMRealOLT, size, phi.ty().real(f64::INFINITY))
            };
            witnesses.iter().map(is_finite).collect::<Vec<_>>()
        });
        let (beyond, inside, b) = (self.head(preheader), self.function.add_block("seeded"), &self.b);
        let zeros = seeds.iter().map(|&seed| b.fcmp(RealPredicate::LLVMRealOEQ, seed, seed.ty().zero()));
        let is_idle = zeros.chain(finite).reduce(|all, one| b.binary(Op::And, all, one)).expect("there is a seed");
        b.branch(is_idle, beyond, inside);
        b.at_end(inside);
        self.notes.push((id, "skipped if its seeds are zero"));
    }

    /// The outermost loop in which an operation reads the same array each time, which nothing writes from then on. Its
    /// shadow is then only added to, in any order. Marks such operands in the session.
    pub(super) fn offer_to_wait(&self, instruction: Value, session: &mut Session) -> Option<LoopId> {
        let (analysis, cfg) = (self.sweep.analysis, &self.sweep.body.cfg);
        let Some(Operation::Rule(applied)) = analysis.program.operation(instruction) else { return None };
        let is_alone = !analysis.threads.is_parallel(self.sweep.id);
        (is_alone && !analysis.request.differentiable && !analysis.request.strict_math).then_some(())?;
        let (inputs, roles) = (instruction.inputs(), &applied.effects.operands);
        let is_fixed = |&at: &usize| {
            matches!(roles[at], Role::Memory { access: Access::Read, count: None, .. })
                && session.operands[at].active
                && session.operands[at].intact
        };
        let fixed: Vec<usize> = (0..inputs.len()).filter(is_fixed).collect();
        let loops: Vec<LoopId> = cfg.loops_around(cfg.block_of(instruction)).collect();
        let id = loops.into_iter().rfind(|&id| fixed.iter().any(|&at| cfg.is_invariant(inputs[at], id)))?;
        session.patient = fixed.into_iter().filter(|&at| cfg.is_invariant(inputs[at], id)).collect();
        Some(id)
    }

    /// Takes over what the pullback has put off until the loop is done.
    pub(super) fn note_leftovers(&mut self, instruction: Value, mut session: Box<Session>, id: Option<LoopId>) {
        let work = std::mem::take(&mut session.outcome.leftovers);
        let Some(id) = id.filter(|_| !work.is_empty()) else { return };
        let (preheader, _) = self.sweep.body.cfg.preheader_and_latch(id).expect("the checks allow only simple loops");
        self.adjoints.all_slots.append(&mut session.outcome.lasting);
        self.leftovers.push(Leftover { preheader, instruction, session, work });
        self.notes.push((id, "rank-one updates gathered into matrix products"));
    }

    /// The reverse of a block begins with what the loop after it has left to do.
    pub(super) fn finish_leftovers(&mut self, block: BlockId) {
        for Leftover { instruction, mut session, work, .. } in self.leftovers.extract_if(.., |it| it.preheader == block)
        {
            for outcome in work.into_iter().map(|work| session.run(&self.b, None, work)) {
                self.sweep.errors.extend(outcome.err().map(|error| refusal(self.sweep.analysis, instruction, &error)));
            }
        }
    }
}
