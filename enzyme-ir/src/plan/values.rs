//! Keep, recompute or tape: a minimum cut over estimated costs.
//!
//! Each value has a node "needed" and a node "recomputed". The edge between them costs what taping
//! it costs; "recomputed" costs the computation and makes its inputs needed. A load from memory that
//! is overwritten needs its group's stores to be undone, which needs what they overwrote. That saves
//! an array where it changes rather than where it is read, whenever that is cheaper.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cut::{Network, SINK, SOURCE, UNCUTTABLE};
use super::{Definitions, Site, Source};
use crate::analysis::Analysis;
use crate::analysis::addresses::underlying;
use crate::analysis::cfg::{BlockId, LoopId};
use crate::analysis::overwrites::{Group, Reload};
use crate::analysis::program::{Body, FunctionId};
use crate::llvm::{FastMath, Function, MemoryEffects, Op, Place, Value};

/// Costs, in simple instructions. A byte of tape is written and read again, mostly past the caches.
pub(crate) const TAPE_BYTE: u128 = 3;
pub(crate) const LOAD: u128 = 2;
/// For one through a pointer that a recursion has loaded: it misses the caches, and nothing can go on meanwhile.
const CHASING_LOAD: u128 = 40;
pub(crate) const DIVISION: u128 = 6;
pub(crate) const LIBRARY_CALL: u128 = 50;
/// For one that may be vectorised, in a loop whose tape would be as long as the problem is large.
const STREAMED_CALL: u128 = 16;
/// The guess for a trip count that is not a constant, and for the calls that recursion makes.
pub(crate) const TRIPS: u128 = 32;
const MOST_RUNS: u128 = 1 << 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    /// It is computed once, by the function that also runs the reverse sweep.
    Keep,
    /// From its inputs, from memory, from the iteration's number, or by the caller.
    Recompute,
    Tape,
}

/// A forward value, and the site whose reverse step uses it.
pub(crate) type Need = (Value, Site);

#[derive(Default)]
pub(crate) struct Needs {
    pub certain: Vec<Need>,
    /// For each store that could be undone, in program order: what it overwrote, and its address.
    pub undoing: FxHashMap<Group, Vec<[Need; 2]>>,
    /// What the callers would need in order to pass a parameter again.
    pub passing: FxHashMap<(FunctionId, usize), Vec<Need>>,
    /// The position at which each block of the top function ends.
    pub top_ends: Vec<u32>,
    /// Loops of the top function whose iterations the reverse sweep runs again.
    pub replayed: Vec<LoopId>,
}

impl Needs {
    fn stores_of(&self, group: Group) -> &[[Need; 2]] {
        self.undoing.get(&group).map_or(&[], Vec::as_slice)
    }
}

pub(crate) struct Plan {
    /// Every value that the reverse sweep ends up using, in the order in which they were found.
    pub values: Vec<Value>,
    pub choices: FxHashMap<Value, Choice>,
    pub undone: Vec<Group>,
    pub replayed: Vec<LoopId>,
}

struct Planner<'a, 'r> {
    analysis: &'a Analysis<'r>,
    definitions: &'a Definitions,
    needs: &'a Needs,
    calls: Vec<u128>,
    network: Network,
    /// The node "needed"; "recomputed" and "must be taped" follow it.
    nodes: FxHashMap<Value, usize>,
    group_nodes: FxHashMap<Group, usize>,
    pending: Vec<Value>,
    is_exact: FxHashMap<Value, bool>,
    /// The groups whose memory recomputing a value may read.
    reads: FxHashMap<Value, Vec<Group>>,
}

impl Plan {
    pub fn new(analysis: &Analysis<'_>, definitions: &Definitions, needs: &Needs) -> Plan {
        let mut planner = Planner {
            analysis,
            definitions,
            needs,
            calls: Vec::new(),
            network: Network::new(),
            nodes: FxHashMap::default(),
            group_nodes: FxHashMap::default(),
            pending: Vec::new(),
            is_exact: FxHashMap::default(),
            reads: FxHashMap::default(),
        };
        planner.count_calls();
        needs.certain.iter().for_each(|&need| planner.require(SOURCE, need));
        while let Some(value) = planner.pending.pop() {
            planner.describe(value);
        }
        planner.decide()
    }
}

impl Planner<'_, '_> {
    fn count_calls(&mut self) {
        let program = &self.analysis.program;
        for id in program.ids() {
            let site = |call: &Value| (program.owner(*call), program[program.owner(*call)].cfg.block_of(*call));
            let (earlier, later): (Vec<_>, Vec<_>) =
                program[id].callers.iter().map(site).partition(|(caller, _)| *caller < id);
            let direct: u128 =
                earlier.into_iter().map(|(function, block)| self.runs(Site { function, block, position: 0 })).sum();
            self.calls.push((direct.max(1) * if later.is_empty() { 1 } else { TRIPS }).min(MOST_RUNS));
        }
    }

    /// How often a site is guessed to run.
    fn runs(&self, site: Site) -> u128 {
        let per_call = runs_in(&self.analysis.program[site.function], site.block);
        per_call.saturating_mul(self.calls[site.function.0]).min(MOST_RUNS)
    }

    fn is_kept(&self, value: Value) -> bool {
        let site = self.definitions[value].site;
        site.function == FunctionId::TOP
            && self.analysis.program.top().cfg.loop_of(site.block).is_none_or(|id| self.needs.replayed.contains(&id))
    }

    /// Says that `value` is needed at `site` if the node `from` is chosen.
    fn require(&mut self, from: usize, (value, site): Need) {
        if !self.definitions.contains(value) || self.is_kept(value) {
            return;
        }
        let needed = *self.nodes.entry(value).or_insert_with(|| {
            self.pending.push(value);
            [(); 3].map(|()| self.network.add_node())[0]
        });
        let to = if self.is_stale(value, site) { needed + 2 } else { needed };
        self.network.add_edge(from, to, UNCUTTABLE);
    }

    fn describe(&mut self, value: Value) {
        let (definition, needed) = (self.definitions[value], self.nodes[&value]);
        let (runs, recomputed) = (self.runs(definition.site), needed + 1);
        let taping = runs * TAPE_BYTE * u128::from(self.analysis.program.module.size_of(value.ty()).max(2));
        self.network.add_edge(needed, recomputed, taping);
        self.network.add_edge(needed + 2, SINK, taping);
        let Some(cost) = self.cost(value) else { return self.network.add_edge(recomputed, SINK, UNCUTTABLE) };
        self.network.add_edge(recomputed, SINK, runs * cost);
        self.inputs(value).into_iter().for_each(|need| self.require(recomputed, need));
        if let Source::Load { reload: Reload::AfterUndo(group), .. } = definition.source {
            let undone = self.group_nodes.get(&group).copied().unwrap_or_else(|| self.describe_group(group));
            self.network.add_edge(recomputed, undone, UNCUTTABLE);
        }
    }

    fn describe_group(&mut self, group: Group) -> usize {
        let undone = self.network.add_node();
        self.group_nodes.insert(group, undone);
        for &[old, address] in self.needs.stores_of(group) {
            self.network.add_edge(undone, SINK, self.runs(old.1) * 2 * LOAD);
            self.require(undone, old);
            self.require(undone, address);
        }
        undone
    }

    fn inputs(&self, value: Value) -> Vec<Need> {
        let definition = self.definitions[value];
        match definition.source {
            Source::Parameter(index) => {
                self.needs.passing.get(&(definition.site.function, index)).cloned().unwrap_or_default()
            }
            _ => self.definitions.inputs(value).into_iter().map(|input| (input, definition.site)).collect(),
        }
    }

    /// What recomputing costs, if it gives the same value.
    fn cost(&mut self, value: Value) -> Option<u128> {
        match self.definitions[value].source {
            Source::Opaque | Source::Load { reload: Reload::Impossible, .. } => None,
            Source::Load { pointer, .. } => Some(if self.is_chased(value, pointer) { CHASING_LOAD } else { LOAD }),
            Source::Induction { .. } | Source::Parameter(_) => Some(1),
            // A branch or an index that came out differently the second time would derail the sweep.
            Source::Computed if !value.ty().has_float() && !self.has_exact_inputs(value) => None,
            Source::Computed => {
                computing_cost(value).map(|cost| if self.is_streamed(value) { cost.min(STREAMED_CALL) } else { cost })
            }
        }
    }

    /// Whether the load is through a parameter for which a recursive call passes a loaded pointer.
    fn is_chased(&self, load: Value, pointer: Value) -> bool {
        let (program, id) = (&self.analysis.program, self.definitions[load].site.function);
        let place = program[id].function.parameters().iter().position(|&parameter| parameter == underlying(pointer));
        let mut recursive = program[id].callers.iter().filter(|&&call| program.owner(call) >= id);
        place.is_some_and(|place| recursive.any(|call| underlying(call.operand(place)).is(Op::Load)))
    }

    /// Whether it is a call that vector libraries have, in a loop of one block that is inside no other.
    fn is_streamed(&self, call: Value) -> bool {
        let (site, cfg) = (self.definitions[call].site, &self.analysis.program.top().cfg);
        let is_alone = |id: LoopId| cfg[id].parent.is_none() && cfg[id].end == cfg[id].header + 1;
        let name = call.called_function().and_then(Function::intrinsic_name);
        matches!(name.as_deref(), Some("llvm.exp" | "llvm.log" | "llvm.sin" | "llvm.cos"))
            && call.fast_math() & FastMath::KEEPING_SPECIAL_VALUES == FastMath::KEEPING_SPECIAL_VALUES
            && site.function == FunctionId::TOP
            && cfg.loop_of(site.block).is_some_and(is_alone)
    }

    /// Whether the floats that go into a value are the same to the last bit however they are compiled.
    fn has_exact_inputs(&mut self, value: Value) -> bool {
        let mut known = std::mem::take(&mut self.is_exact);
        let floats = |value: Value| self.definitions.inputs(value).into_iter().filter(|input| input.ty().has_float());
        let is_repeated = |value: Value| {
            matches!(self.definitions[value].source, Source::Computed)
                && computing_cost(value).is_some()
                && !self.is_kept(value)
        };
        let is_loose = |value: Value| match value.op() {
            Some(Op::Call) => intrinsic_cost(value).is_none_or(|(_, is_exact)| !is_exact),
            Some(Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem) => value.fast_math() != FastMath::STRICT,
            _ => false,
        };
        // A parameter may be recomputed by a caller, in any way.
        let is_passed =
            |value: Value| matches!(self.definitions[value].source, Source::Parameter(_)) && !self.is_kept(value);
        let inputs = |value| if is_repeated(value) { floats(value).collect() } else { Vec::new() };
        let is_exact = |value, inputs: &[&bool]| {
            !(is_passed(value) || is_repeated(value) && is_loose(value)) && inputs.iter().all(|exact| **exact)
        };
        let all = floats(value).all(|input| *evaluate(&mut known, input, &inputs, &is_exact));
        self.is_exact = known;
        all
    }

    /// Whether, at the reverse step of `site`, memory that recomputing `value` would read may hold
    /// a later value than the forward sweep saw: a store in between has not been undone yet.
    fn is_stale(&mut self, value: Value, site: Site) -> bool {
        let defined = self.definitions[value].site;
        if defined.function != FunctionId::TOP || self.needs.undoing.is_empty() {
            return false;
        }
        let cfg = &self.analysis.program.top().cfg;
        let used = cfg
            .loops_left(site.block, defined.block)
            .last()
            .map_or(site.position, |&id| self.needs.top_ends[cfg[id].end - 1]);
        let (first, last) = (defined.position.min(used), defined.position.max(used));

        let mut known = std::mem::take(&mut self.reads);
        let inputs = |value| if self.is_kept(value) { Vec::new() } else { self.definitions.inputs(value) };
        let groups = |value, inputs: &[&Vec<Group>]| {
            let mut groups: Vec<Group> = inputs.iter().copied().flatten().copied().collect();
            match self.definitions[value].source {
                _ if self.is_kept(value) => groups.clear(),
                Source::Load { reload: Reload::AfterUndo(group), .. } => groups.push(group),
                Source::Load { reload: Reload::Impossible, .. } => groups.clear(),
                Source::Computed if computing_cost(value).is_none() => groups.clear(),
                _ => {}
            }
            groups.sort_unstable();
            groups.dedup();
            groups
        };
        let is_stale = evaluate(&mut known, value, &inputs, &groups).iter().any(|&group| {
            let stores = self.needs.stores_of(group);
            stores
                .get(stores.partition_point(|[old, _]| old.1.position <= first))
                .is_some_and(|[old, _]| old.1.position <= last)
        });
        self.reads = known;
        is_stale
    }

    fn decide(mut self) -> Plan {
        let side = std::mem::replace(&mut self.network, Network::new()).source_side();
        let replayed = self.needs.replayed.clone();
        let mut plan = Plan { values: Vec::new(), choices: FxHashMap::default(), undone: Vec::new(), replayed };
        let mut undone = FxHashSet::default();
        let mut stack: Vec<Value> = self.needs.certain.iter().rev().map(|&(value, _)| value).collect();
        while let Some(value) = stack.pop() {
            if !self.definitions.contains(value) || plan.choices.contains_key(&value) {
                continue;
            }
            let choice = match self.nodes.get(&value) {
                None => Choice::Keep,
                Some(&needed) if side[needed + 1] && !side[needed + 2] => Choice::Recompute,
                Some(_) => Choice::Tape,
            };
            plan.values.push(value);
            plan.choices.insert(value, choice);
            if choice == Choice::Recompute {
                stack.extend(self.inputs(value).into_iter().map(|(input, _)| input));
                if let Source::Load { reload: Reload::AfterUndo(group), .. } = self.definitions[value].source
                    && undone.insert(group)
                {
                    plan.undone.push(group);
                    stack.extend(self.needs.stores_of(group).iter().flatten().map(|&(value, _)| value));
                }
            }
        }
        plan
    }
}

/// How often a block is guessed to run in one call of its function.
pub(super) fn runs_in(body: &Body, block: BlockId) -> u128 {
    let trips = |id| body.evolution.constant_trips(id).map_or(TRIPS, |trips| trips.min(1 << 24).into());
    body.cfg.loops_around(block).map(trips).fold(1, |runs, trips| (runs * trips).min(MOST_RUNS))
}

/// A property that follows from that of a value's inputs, which form no cycle. It is remembered in `known`.
fn evaluate<'k, T>(
    known: &'k mut FxHashMap<Value, T>,
    value: Value,
    inputs: &dyn Fn(Value) -> Vec<Value>,
    combine: &dyn Fn(Value, &[&T]) -> T,
) -> &'k T {
    let mut stack = vec![value];
    while let Some(next) = stack.pop() {
        if known.contains_key(&next) {
            continue;
        }
        let all = inputs(next);
        match all.iter().map(|input| known.get(input)).collect::<Option<Vec<&T>>>().map(|found| combine(next, &found)) {
            Some(property) => _ = known.insert(next, property),
            None => stack.extend(std::iter::once(next).chain(all)),
        }
    }
    &known[&value]
}

/// None if the instruction has effects or depends on more than its operands. A frozen poison is such a value.
pub(crate) fn computing_cost(instruction: Value) -> Option<u128> {
    use Op::*;
    match instruction.op()? {
        FDiv | SDiv | UDiv | SRem | URem => Some(DIVISION),
        FRem => Some(LIBRARY_CALL),
        FNeg | FAdd | FSub | FMul | FpTrunc | FpExt | Add | Sub | Mul | Shl | LShr | AShr | And | Or | Xor | Gep
        | Trunc | ZExt | SExt | FpToUi | FpToSi | UiToFp | SiToFp | PtrToInt | PtrToAddr | IntToPtr | BitCast
        | AddrSpaceCast | ICmp | FCmp | Select | ExtractElement | InsertElement | Shuffle | ExtractValue
        | InsertValue => Some(1),
        Call => {
            let has = |name| instruction.has_attribute(Place::Function, name);
            let is_pure = instruction.memory_effects() == MemoryEffects::NONE
                && has("nounwind")
                && has("willreturn")
                && !has("convergent");
            is_pure.then(|| intrinsic_cost(instruction).map_or(LIBRARY_CALL, |(cost, _)| cost))
        }
        _ => None,
    }
}

/// For an intrinsic that becomes an instruction or two: its cost, and whether its result is fully specified.
fn intrinsic_cost(call: Value) -> Option<(u128, bool)> {
    let name = call.called_function().and_then(Function::intrinsic_name)?;
    match name.strip_prefix("llvm.")? {
        _ if !call.ty().has_float() => Some((1, true)),
        "fabs" | "copysign" | "floor" | "ceil" | "trunc" | "rint" | "nearbyint" | "minimum" | "maximum" => {
            Some((1, true))
        }
        "fmuladd" | "fma" | "minnum" | "maxnum" | "minimumnum" | "maximumnum" => Some((1, false)),
        "sqrt" => Some((2 * DIVISION, call.fast_math() == FastMath::STRICT)),
        _ => None,
    }
}
