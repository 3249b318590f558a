//! Proofs that no other thread reads what a load reads, until the next barrier.

use rustc_hash::FxHashSet;

use super::openmp::{CHUNK, CHUNK_STRIDE, Entry, LOWER_BOUND, UPPER_BOUND, entry_of};
use crate::analysis::addresses::Linear;
use crate::analysis::cfg::{BlockId, LoopId};
use crate::analysis::induction::gep_offset;
use crate::analysis::overwrites::may_alias;
use crate::analysis::program::Body;
use crate::analysis::{Analysis, tbaa};
use crate::llvm::{Op, Value, ValueKind};
use crate::plan::computing_cost;
use crate::prepare::openmp::is_region;

/// How far expressions are followed.
const DEPTH: u32 = 10;
/// How far a store is looked for, in instructions.
const REACH: usize = 256;
/// More reads than this are not compared pair by pair.
const MOST_READS: usize = 512;

/// Whether the thread goes on to store where it has loaded, before it can meet another.
pub(super) fn is_overwritten(analysis: &Analysis<'_>, load: Value) -> bool {
    let is_quiet = |it: &Value| !it.is_atomic() && (!it.is_call() || analysis.is_elementwise(*it));
    let overwrites = |it: Value| {
        it.is(Op::Store) && it.is_plain_access() && it.operand(1) == load.operand(0) && it.operand(0).ty() == load.ty()
    };
    load.is(Op::Load)
        && load.is_plain_access()
        && std::iter::successors(load.next(), |it| it.next()).take(REACH).take_while(is_quiet).any(overwrites)
}

/// The loads of memory that belongs to one iteration of a loop which the team shares out. `reads` are all
/// that may need an atomic adjoint, each with its pointer.
pub(super) fn of_own_iteration(analysis: &Analysis<'_>, reads: &[(Value, Value)]) -> FxHashSet<Value> {
    let (program, mut owned) = (&analysis.program, FxHashSet::default());
    if analysis.threads.is_nested || reads.len() > MOST_READS {
        return owned;
    }
    let parallel = program.ids().filter(|&id| analysis.threads.is_parallel(id));
    let writes: Vec<(Value, Value)> = parallel
        .flat_map(|id| program[id].cfg.instructions())
        .flat_map(|write| program.written_pointers(write).into_iter().map(move |pointer| (write, pointer)))
        .collect();
    for body in program.bodies.iter().filter(|body| is_region(body.function)) {
        let region = Region { analysis, body, writes: &writes, phases: phases_on_entry(body) };
        let loads = reads.iter().map(|&(read, _)| read).filter(|it| it.is(Op::Load) && it.function() == body.function);
        owned.extend(loads.filter(|&load| region.owns(load, reads).is_some()));
    }
    owned
}

fn is_barrier(instruction: &Value) -> bool {
    entry_of(*instruction) == Some(Entry::Barrier)
}

/// The barriers that a thread may have passed last; None stands for the start of the region.
type Phases = Vec<Option<Value>>;

fn phases_on_entry(body: &Body) -> Vec<Phases> {
    let cfg = &body.cfg;
    let lasts: Vec<Option<Value>> = cfg.blocks.iter().map(|it| it.instructions().filter(is_barrier).last()).collect();
    let mut pending: Vec<(BlockId, Option<Value>)> = vec![(0, None)];
    for (block, &last) in lasts.iter().enumerate().filter(|(_, last)| last.is_some()) {
        pending.extend(cfg.successors[block].iter().map(|&next| (next, last)));
    }
    let mut phases = vec![Phases::new(); cfg.blocks.len()];
    while let Some((block, phase)) = pending.pop() {
        if !phases[block].contains(&phase) {
            phases[block].push(phase);
            pending.extend(cfg.successors[block].iter().filter(|_| lasts[block].is_none()).map(|&next| (next, phase)));
        }
    }
    phases
}

/// How a value grows with the start of the thread's chunk, and with the iterations within the chunk.
/// All else in it is the same for every thread.
#[derive(Clone, Copy, Default, PartialEq)]
struct Slope {
    by_start: i64,
    by_iteration: i64,
}

impl Slope {
    fn plus(self, factor: i64, other: Slope) -> Option<Slope> {
        let sum = |own: i64, other: i64| own.checked_add(other.checked_mul(factor)?);
        Some(Slope {
            by_start: sum(self.by_start, other.by_start)?,
            by_iteration: sum(self.by_iteration, other.by_iteration)?,
        })
    }
}

fn is_chunk_member(value: Value, member: u32) -> bool {
    let is_chunk = |call: Value| call.called_function().is_some_and(|callee| callee.name().starts_with(CHUNK));
    // Under a dynamic schedule it is the first chunk or the next.
    let is_either = |phi: Value| phi.is(Op::Phi) && phi.operands().all(is_chunk);
    value.is(Op::ExtractValue)
        && value.indices() == [member]
        && (is_chunk(value.operand(0)) || is_either(value.operand(0)))
}

/// `within` are the phis that are being looked into.
fn is_chunk_start(value: Value, within: &mut Vec<Value>) -> bool {
    let narrow = |value: Value| if value.is(Op::SExt) || value.is(Op::ZExt) { value.operand(0) } else { value };
    match narrow(value) {
        phi if within.contains(&phi) => true,
        phi if phi.is(Op::Phi) && within.len() < DEPTH as usize => {
            within.push(phi);
            phi.operands().all(|incoming| is_chunk_start(incoming, within))
        }
        sum if sum.is(Op::Add) => (0..2).any(|side| {
            is_chunk_member(narrow(sum.operand(side)), CHUNK_STRIDE) && is_chunk_start(sum.operand(1 - side), within)
        }),
        other => is_chunk_member(other, LOWER_BOUND),
    }
}

struct Region<'a, 'r> {
    analysis: &'a Analysis<'r>,
    body: &'a Body,
    writes: &'a [(Value, Value)],
    phases: Vec<Phases>,
}

impl Region<'_, '_> {
    fn phases_at(&self, instruction: Value) -> Phases {
        let before = instruction.block().instructions().take_while(|&it| it != instruction);
        let on_entry = || self.phases[self.body.cfg.block_of(instruction)].clone();
        before.filter(is_barrier).last().map_or_else(on_entry, |barrier| vec![Some(barrier)])
    }

    /// It does if each iteration has a record of its own, and all that may be read there meanwhile is in that record.
    fn owns(&self, load: Value, reads: &[(Value, Value)]) -> Option<()> {
        let (pointer, cfg) = (load.operand(0), &self.body.cfg);
        let slope = self.slope(pointer, DEPTH).filter(|it| [0, it.by_start].contains(&it.by_iteration))?;
        cfg.loops_around(cfg.block_of(load)).all(|id| self.shares_once_per_phase(id)).then_some(())?;
        let (phases, address) = (self.phases_at(load), Linear::new(pointer, &|_| None));
        let is_concurrent = |read: Value| match read.function() {
            own if own == self.body.function => self.phases_at(read).iter().any(|phase| phases.contains(phase)),
            other => !is_region(other),
        };
        let (mut first, mut end) = (0, 0);
        for &(read, at) in reads.iter().filter(|it| may_alias(self.analysis, pointer, it.1) && is_concurrent(it.0)) {
            let distance = Linear::new(at, &|_| None).minus(&address).filter(|_| read.is(Op::Load))?;
            first = first.min(distance);
            end = end.max(distance.checked_add(self.analysis.program.module.store_size(read.ty()) as i64)?);
        }
        (end.abs_diff(first) <= slope.by_start.unsigned_abs()).then_some(())
    }

    /// Without a barrier, one thread may be a turn of this loop ahead and be given the same iteration.
    fn shares_once_per_phase(&self, id: LoopId) -> bool {
        let cfg = &self.body.cfg;
        let has = |block: BlockId, entry| cfg.blocks[block].instructions().any(|it| entry_of(it) == Some(entry));
        let mut blocks = cfg[id].header..cfg[id].end;
        !blocks.clone().any(|block| has(block, Entry::Sharing))
            || cfg.preheader_and_latch(id).is_some_and(|(_, latch)| {
                blocks.any(|block| has(block, Entry::Barrier) && cfg.dominators.is_above(block, latch))
            })
    }

    /// Only the compiler's loop over a chunk can know where the chunk ends.
    fn runs_through_chunk(&self, id: LoopId) -> bool {
        fn depends(value: Value, depth: u32) -> bool {
            let is_followed =
                depth > 0 && value.is_instruction() && (value.is(Op::Phi) || computing_cost(value).is_some());
            is_chunk_member(value, UPPER_BOUND) || is_followed && value.operands().any(|it| depends(it, depth - 1))
        }
        let cfg = &self.body.cfg;
        let [(from, _)] = cfg[id].exits[..] else { return false };
        // The test of a loop inside it depends on that too, if it uses the iteration's number.
        let is_outermost = cfg.loops_around(cfg[id].header).skip(1).all(|outer| {
            let is_moved_on = |phi: Value| is_chunk_start(phi, &mut Vec::new());
            let mut instructions =
                cfg.blocks[cfg[outer].header..cfg[outer].end].iter().flat_map(|it| it.instructions());
            cfg.blocks[cfg[outer].header].phis().any(is_moved_on)
                || instructions.any(|it| matches!(entry_of(it), Some(Entry::Sharing | Entry::NextChunk)))
        });
        is_outermost && cfg.terminator(from).condition().is_some_and(|test| depends(test, DEPTH / 2))
    }

    fn slope(&self, value: Value, depth: u32) -> Option<Slope> {
        let (flat, of) = (Slope::default(), |value| self.slope(value, depth.checked_sub(1)?));
        if !value.is_instruction() {
            return (value.kind() == ValueKind::Argument || !value.is_thread_local()).then_some(flat);
        }
        if is_chunk_start(value, &mut Vec::new()) {
            return Some(Slope { by_start: 1, by_iteration: 0 });
        }
        if let Some(induction) = self.body.evolution.induction(value) {
            let is_counter = induction.step.is_none() && self.runs_through_chunk(induction.of);
            return of(induction.start)
                .filter(|_| is_counter)?
                .plus(induction.scale, Slope { by_iteration: 1, ..flat });
        }
        let (left, right, constant) = (|| of(value.operand(0)), || of(value.operand(1)), || value.operand(1).as_int());
        match value.op()? {
            Op::SExt | Op::ZExt => left(),
            Op::Trunc if value.ty().int_bits() >= Some(32) => left(),
            Op::Add => left()?.plus(1, right()?),
            Op::Or if value.is_disjoint_or() => left()?.plus(1, right()?),
            Op::Sub => left()?.plus(-1, right()?),
            Op::Mul if let Some(factor) = constant() => flat.plus(factor, left()?),
            Op::Shl if let Some(bits @ 0..16) = constant() => flat.plus(1 << bits, left()?),
            Op::Gep => {
                let (_, terms) = gep_offset(self.analysis.program.module, value);
                terms.into_iter().try_fold(left()?, |sum, (index, size)| sum.plus(size.try_into().ok()?, of(index)?))
            }
            Op::Load => left().filter(|&address| address == flat && self.is_unchanged(value)),
            _ => computing_cost(value).filter(|_| value.operands().all(|it| of(it) == Some(flat))).map(|_| flat),
        }
    }

    fn is_unchanged(&self, load: Value) -> bool {
        let may_change = |&(write, pointer): &(Value, Value)| {
            let ty = tbaa::access_type(write).filter(|_| write.is(Op::Store));
            may_alias(self.analysis, load.operand(0), pointer) && tbaa::may_alias(tbaa::access_type(load), ty)
        };
        load.is_plain_access() && !self.writes.iter().any(may_change)
    }
}
