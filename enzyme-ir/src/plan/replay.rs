//! Loops that need no tape across iterations, because the reverse sweep can run each one again.
//!
//! Only the outermost loops of the request's own function are considered. An iteration can be run
//! again if it has no effect but on memory, and finds all that it reads as it was the first time:
//! because nothing overwrites it, because the iteration makes it itself, or from a snapshot.

use rustc_hash::FxHashSet;

use super::scratch::is_scratch;
use super::sums::Sum;
use super::{Choice, Definitions, Plan, computing_cost, values};
use crate::analysis::Analysis;
use crate::analysis::cfg::{BlockId, LoopId};
use crate::analysis::externals::External;
use crate::analysis::origins::{Object, ObjectId};
use crate::analysis::overwrites::{Overwrites, Reload, may_alias};
use crate::analysis::program::{FunctionId, Operation};
use crate::llvm::{Function, Op, Value};
use crate::rule::Role;

/// Larger loops are not compared access by access.
const MOST_ACCESSES: usize = 2000;
/// A tape that is known to be larger is avoided whatever that costs.
const LARGE_TAPE: u128 = 16 << 20;
/// How far an address is followed.
const DEPTH: u32 = 6;
const WITHOUT_EFFECT: &[&str] =
    &["llvm.assume", "llvm.experimental.noalias.scope.decl", "llvm.stacksave", "llvm.stackrestore", "llvm.prefetch"];

/// Why a loop cannot be run again, in words that follow "because".
pub(crate) type Obstacle = &'static str;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    /// The reverse sweep runs each iteration again, just before its adjoint.
    Replay,
    /// As `Replay`, but the forward sweep skips the loop, and the reverse sweep computes its sums.
    Fuse,
    /// As `Replay`, from the nearest snapshot.
    Checkpoint,
}

/// What was chosen for a loop, or why it is taped.
pub(crate) type Verdict = (LoopId, Result<Strategy, Obstacle>);

impl Strategy {
    pub fn reason(self) -> &'static str {
        match self {
            Strategy::Replay => "replayed: the iterations are independent, and running them again saves their tape",
            Strategy::Fuse => "fused: the iterations meet only in sums whose adjoints are known beforehand",
            Strategy::Checkpoint => "checkpoints: it carries state, and the request has a memory budget",
        }
    }
}

/// A loop that can be run again. Its values are the prepared function's.
pub(crate) struct Repeatable {
    pub id: LoopId,
    pub preheader: BlockId,
    pub latch: BlockId,
    pub sums: Vec<Sum>,
    /// The allocations that a snapshot must hold.
    pub state: Vec<Value>,
    /// Whether an iteration needs nothing of the ones before.
    pub is_independent: bool,
    /// Whether the adjoints of its iterations may also run in any order.
    pub commutes: bool,
    /// Whether the sums are all that is left of it afterwards, and the reverse sweep may add them up.
    pub only_sums: bool,
    /// Stores that the loop never reads back. They run only the first time.
    pub outputs: Vec<Value>,
    /// The pointers whose shadows pass from one iteration to the next, or out of the loop.
    pub shadowed: FxHashSet<Value>,
    /// The objects that must outlast the forward sweep.
    pub retained: Vec<ObjectId>,
}

/// An instruction, and a pointer behind which it reads or writes.
type Access = (Value, Value);

struct Survey<'a, 'r> {
    analysis: &'a Analysis<'r>,
    id: LoopId,
    callees: Vec<FunctionId>,
    reads: Vec<Access>,
    writes: Vec<Access>,
    frees: Vec<Value>,
}

/// The pointers behind which an instruction may read, apart from what a called body does.
pub(crate) fn read_pointers(analysis: &Analysis<'_>, instruction: Value) -> Vec<Value> {
    let pointers = || instruction.inputs().into_iter().filter(|input| input.ty().has_pointer()).collect();
    match analysis.program.operation(instruction) {
        None if instruction.is(Op::Load) => vec![instruction.operand(0)],
        Some(Operation::External(External::Copy { .. })) => vec![instruction.operand(1)],
        Some(Operation::Rule(applied)) => {
            let roles = instruction.inputs().into_iter().zip(&applied.effects.operands);
            let is_read =
                |(input, role): &(Value, &Role)| input.ty().has_pointer() || matches!(role, Role::Memory { .. });
            roles.filter(is_read).map(|(input, _)| input).collect()
        }
        None | Some(Operation::Call(_) | Operation::External(External::Fill | External::Free)) => Vec::new(),
        Some(_) => pointers(),
    }
}

impl Repeatable {
    pub fn new(analysis: &Analysis<'_>, overwrites: &Overwrites, id: LoopId) -> Result<Repeatable, Obstacle> {
        let (body, origins) = (analysis.program.top(), &analysis.origins);
        let (cfg, span) = (&body.cfg, &body.cfg[id]);
        if analysis.handles.are_used() {
            return Err("the function moves bytes whose type is in doubt");
        }
        let is_counted = |&(_, latch): &(_, _)| body.evolution.trip_count(id).is_some() && span.exits[0].0 == latch;
        let (preheader, latch) =
            cfg.preheader_and_latch(id).filter(is_counted).ok_or("its trip count is not known on entry")?;
        let exit = span.exits[0].1;
        let ways_out =
            || (span.header..span.end).flat_map(|block| &cfg.successors[block]).filter(|&&to| !span.contains(to));
        if ways_out().any(|&to| cfg.predecessors[to].iter().any(|&from| !span.contains(from))) {
            return Err("it shares an exit with other code");
        }

        let survey = Survey::new(analysis, id)?;
        let (outputs, mut touched) = survey.sort_writes(overwrites)?;
        let is_intact = |&(read, pointer): &Access| match read.is(Op::Load) {
            true => overwrites.reload(analysis, read) == Reload::Intact,
            false => overwrites.is_intact_after(analysis, read, pointer),
        };
        touched.extend(survey.reads.iter().filter(|read| !is_intact(read)).flat_map(|read| origins.of(read.1)));
        touched.sort_unstable();
        touched.dedup();

        let (mut state, mut is_read_later) = (Vec::new(), false);
        for object in touched.iter().copied().filter(|&object| !survey.is_local(object)) {
            let allocation = survey.lasting_allocation(object)?;
            let is_top = |read: &Value| analysis.program.owner(*read) == FunctionId::TOP;
            let reads_it = |it: &Value| read_pointers(analysis, *it).iter().any(|&at| origins.of(at).contains(&object));
            let (inside, outside): (Vec<_>, Vec<_>) =
                analysis.program.instructions().filter(reads_it).partition(|&read| survey.contains(read));
            // The reverse of an earlier read may count on finding the old contents restored.
            let is_read_earlier = outside.iter().any(|read| !is_top(read) || cfg.block_of(*read) < span.header);
            is_read_later |= !outside.is_empty();
            if is_read_earlier
                || !inside.iter().all(is_top)
                || !is_scratch(analysis, id, origins.objects[object], &inside)
            {
                let moves = |&(_, at): &Access| origins.of(at).contains(&object) && survey.moves_along(at, DEPTH);
                if survey.writes.iter().any(moves) {
                    return Err("each iteration writes another part of an array, which a snapshot would copy whole");
                }
                state.push(allocation);
            }
        }

        let carried: Vec<Value> =
            cfg.blocks[span.header].phis().filter(|&phi| body.evolution.induction(phi).is_none()).collect();
        let sums: Vec<Sum> = carried.iter().filter_map(|&phi| Sum::find(body, id, phi)).collect();
        let is_independent = state.is_empty() && sums.len() == carried.len();
        let is_summed =
            |sum: &Sum| sum.may_be_regrouped(body, id) && sum.additions.iter().all(|it| analysis.is_active(it.0));
        let is_apart = |&store: &Value| {
            let (pointer, bytes) = (store.operand(1), analysis.program.module.store_size(store.operand(0).ty()));
            body.evolution.stride(cfg, pointer, id).is_some_and(|stride| stride.unsigned_abs() >= bytes)
                && survey.writes.iter().all(|&(other, at)| other == store || !may_alias(analysis, pointer, at))
        };
        let commutes = is_independent
            && !is_read_later
            && outputs.iter().all(is_apart)
            && cfg.blocks[exit].phis().all(|phi| sums.iter().any(|sum| sum.last == phi.operand(0)));
        // A fused loop adds to shadows before their seeds have gone to their heirs.
        let only_sums = commutes
            && !analysis.heirs.are_used()
            && outputs.is_empty()
            && ways_out().all(|&to| to == exit)
            && sums.iter().all(is_summed);
        let shadowed = survey.carried_shadows(exit)?;
        let used = survey.reads.iter().flat_map(|read| origins.of(read.1)).copied().chain(touched);
        let mut retained: Vec<ObjectId> = used.collect();
        retained.sort_unstable();
        retained.dedup();
        retained.retain(|&object| !survey.is_local(object));
        Ok(Repeatable {
            id,
            preheader,
            latch,
            sums,
            state,
            is_independent,
            commutes,
            only_sums,
            outputs,
            shadowed,
            retained,
        })
    }

    /// Whether running the loop once more is guessed to cost less than the tape that `plan` gives it.
    pub fn replay_pays(&self, analysis: &Analysis<'_>, definitions: &Definitions, plan: &Plan) -> bool {
        let (body, span) = (analysis.program.top(), &analysis.program.top().cfg[self.id]);
        let bytes = taped_bytes(analysis, definitions, plan, self.id);
        let cost = |it: Value| computing_cost(it).unwrap_or(if it.is_call() { values::LIBRARY_CALL } else { 1 });
        let work = |block: BlockId| {
            values::runs_in(body, block) * body.cfg.blocks[block].instructions().map(cost).sum::<u128>()
        };
        let is_nest = (span.header..span.end).any(|block| body.cfg.loop_of(block) != Some(self.id));
        let is_large = body.evolution.constant_trips(self.id).is_some() && bytes > LARGE_TAPE;
        is_large || is_nest && bytes * values::TAPE_BYTE > (span.header..span.end).map(work).sum()
    }
}

/// A guess at what a loop of the top function tapes, apart from what the functions that it calls do.
pub(crate) fn taped_bytes(analysis: &Analysis<'_>, definitions: &Definitions, plan: &Plan, id: LoopId) -> u128 {
    let (body, module) = (analysis.program.top(), analysis.program.module);
    let taped = plan.values.iter().filter(|value| plan.choices[value] == Choice::Tape);
    let sites = taped.map(|&value| (definitions[value].site, module.size_of(value.ty())));
    sites
        .filter(|(site, _)| site.function == FunctionId::TOP && body.cfg[id].contains(site.block))
        .map(|(site, bytes)| values::runs_in(body, site.block) * u128::from(bytes))
        .sum()
}

impl<'a, 'r> Survey<'a, 'r> {
    fn new(analysis: &'a Analysis<'r>, id: LoopId) -> Result<Self, Obstacle> {
        let (program, cfg) = (&analysis.program, &analysis.program.top().cfg);
        let mut survey =
            Survey { analysis, id, callees: Vec::new(), reads: Vec::new(), writes: Vec::new(), frees: Vec::new() };
        let mut pending: Vec<Value> =
            cfg.blocks[cfg[id].header..cfg[id].end].iter().flat_map(|block| block.instructions()).collect();
        while let Some(instruction) = pending.pop() {
            let callee = instruction.called_function();
            let is_harmless = match program.operation(instruction) {
                None => !matches!(instruction.op(), Some(Op::Load | Op::Store)) || instruction.is_plain_access(),
                Some(Operation::Call(callee)) => {
                    if !survey.callees.contains(callee) {
                        survey.callees.push(*callee);
                        pending.extend(program[*callee].cfg.instructions());
                    }
                    true
                }
                _ if program.communication(instruction).is_some() => false,
                // What a body does beside its arguments, no rule declares.
                Some(Operation::Rule(_)) => {
                    !callee.is_some_and(Function::has_body) || computing_cost(instruction).is_some()
                }
                Some(Operation::External(External::Allocate { .. } | External::Copy { .. } | External::Fill)) => true,
                Some(Operation::External(External::Free)) => {
                    survey.frees.push(instruction.operand(0));
                    true
                }
                Some(_) if analysis.threads.may_repeat(instruction) => continue,
                Some(_) if !program.returns_after(instruction) || computing_cost(instruction).is_some() => continue,
                Some(_)
                    if callee
                        .and_then(Function::intrinsic_name)
                        .is_some_and(|name| WITHOUT_EFFECT.contains(&&*name)) =>
                {
                    continue;
                }
                Some(_) => false,
            };
            if !is_harmless || analysis.heirs.events.contains_key(&instruction) {
                return Err("it has effects that must not happen twice");
            }
            survey.reads.extend(read_pointers(analysis, instruction).into_iter().map(|at| (instruction, at)));
            survey.writes.extend(program.written_pointers(instruction).into_iter().map(|at| (instruction, at)));
        }
        if survey.reads.len() + survey.writes.len() > MOST_ACCESSES {
            return Err("it has too many loads and stores to compare");
        }
        let is_local = |pointer: &Value| analysis.origins.of(*pointer).iter().all(|&object| survey.is_local(object));
        if survey.frees.iter().all(is_local) { Ok(survey) } else { Err("it frees memory that outlives an iteration") }
    }

    fn contains(&self, instruction: Value) -> bool {
        let (program, cfg) = (&self.analysis.program, &self.analysis.program.top().cfg);
        match program.owner(instruction) {
            FunctionId::TOP => cfg[self.id].contains(cfg.block_of(instruction)),
            callee => self.callees.contains(&callee),
        }
    }

    /// Whether an address or an index is seen to advance with the loop's iterations.
    fn moves_along(&self, value: Value, depth: u32) -> bool {
        use Op::*;
        let follows = |input: Value| depth > 0 && self.moves_along(input, depth - 1);
        match (self.analysis.program.top().evolution.induction(value), value.op()) {
            (Some(induction), _) => induction.of == self.id || follows(induction.start),
            (_, Some(Gep | Add | Sub | Mul | Shl | Or | SExt | ZExt | Trunc)) => value.operands().any(follows),
            _ => false,
        }
    }

    /// Whether the object is made by an iteration, and is known to no other code.
    fn is_local(&self, object: ObjectId) -> bool {
        let (program, origins) = (&self.analysis.program, &self.analysis.origins);
        let (Object::Stack(made) | Object::Heap(made)) = origins.objects[object] else { return false };
        let header = program.top().cfg.blocks[program.top().cfg[self.id].header];
        let is_outside = |it: &Value| !self.contains(*it) || it.is(Op::Phi) && it.block() == header;
        let mentions = |it: Value| it.operands().any(|operand| origins.of(operand).contains(&object));
        self.contains(made) && !origins.escapes[object] && !program.instructions().filter(is_outside).any(mentions)
    }

    /// The allocation of an object that the reverse sweep may write as it likes.
    fn lasting_allocation(&self, object: ObjectId) -> Result<Value, Obstacle> {
        let (program, origins, cfg) =
            (&self.analysis.program, &self.analysis.origins, &self.analysis.program.top().cfg);
        let (Object::Stack(made) | Object::Heap(made)) = origins.objects[object] else {
            return Err("it reads memory that is overwritten, and that the function does not allocate itself");
        };
        let is_top = |it: Value| program.owner(it) == FunctionId::TOP;
        let frees_it =
            |it: Value| program.external(it) == Some(External::Free) && origins.of(it.operand(0)).contains(&object);
        let is_made_once =
            is_top(made) && cfg.loop_of(cfg.block_of(made)).is_none() && cfg.block_of(made) < cfg[self.id].header;
        match is_made_once && !program.instructions().any(|it| frees_it(it) && !is_top(it)) {
            _ if origins.escapes[object] => Err("it changes memory that other code can reach"),
            true => Ok(made),
            false => Err("it changes memory that is allocated in a loop or managed by a call"),
        }
    }

    /// The stores that are never read back, and the objects of all other writes.
    fn sort_writes(&self, overwrites: &Overwrites) -> Result<(Vec<Value>, Vec<ObjectId>), Obstacle> {
        let (analysis, mut outputs, mut objects) = (self.analysis, Vec::new(), Vec::new());
        for &(write, pointer) in &self.writes {
            let written = analysis.origins.of(pointer);
            if !written.iter().all(|&object| self.is_local(object)) {
                // The first run leaves shadows alone, so they must have nothing to mirror.
                let is_rule = matches!(analysis.program.operation(write), Some(Operation::Rule(_)));
                let layout = (!is_rule).then(|| analysis.written_layout(write).1);
                if layout.is_some_and(|it| it.meets_pointer || analysis.is_visible(pointer) && !it.has_only_floats()) {
                    return Err("it stores pointers, or integers beside a caller's floats");
                }
                if write.is(Op::Store)
                    && analysis.program.owner(write) == FunctionId::TOP
                    && overwrites.undo_group(analysis, write).is_none()
                    && !self.reads.iter().any(|&(_, read)| may_alias(analysis, pointer, read))
                {
                    outputs.push(write);
                    continue;
                }
            }
            objects.extend(written);
        }
        Ok((outputs, objects))
    }

    fn carried_shadows(&self, exit: BlockId) -> Result<FxHashSet<Value>, Obstacle> {
        let (analysis, cfg) = (self.analysis, &self.analysis.program.top().cfg);
        let phis = [cfg[self.id].header, exit].into_iter().flat_map(|block| cfg.blocks[block].phis());
        let mut pending: Vec<Value> = phis.filter(|&phi| analysis.has_shadow(phi)).collect();
        let mut found = FxHashSet::default();
        while let Some(value) = pending.pop() {
            let is_inside = !cfg.is_invariant(value, self.id) || value.is(Op::Phi) && value.block() == cfg.blocks[exit];
            let is_moved = matches!(value.op(), Some(Op::Phi | Op::Gep | Op::Select));
            if !value.ty().is_pointer() || is_inside && !(is_moved && analysis.has_shadow(value)) {
                return Err("it carries a pointer that it has loaded or computed");
            }
            if is_inside && found.insert(value) {
                pending.extend(value.operands().filter(|operand| operand.ty().is_pointer()));
            }
        }
        Ok(found)
    }
}
