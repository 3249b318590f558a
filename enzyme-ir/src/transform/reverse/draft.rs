//! The draft of one reverse sweep: its blocks and the ways between them. It still refers to the
//! forward sweep's values directly, so it is not valid IR until `supply` has replaced those.

use rustc_hash::{FxHashMap, FxHashSet};

use super::adjoints::Adjoints;
use super::replay::Accumulator;
use super::shortcuts::Leftover;
use crate::analysis::cfg::{BlockId, LoopId};
use crate::analysis::overwrites::Group;
use crate::analysis::program::FunctionId;
use crate::llvm::{Block, Builder, Function, Op, Relocator, Value};
use crate::plan::loops::{self, Shape};
use crate::plan::masks::Masks;
use crate::plan::routes::{Edge, Route, Routes};
use crate::plan::{Needs, Site, Source, computing_cost, drops};
use crate::runtime::handles::Table;
use crate::runtime::heirs::Log;
use crate::transform::pack;
use crate::transform::sweep::{Step, Sweep};

/// A place in the reverse sweep: before `anchor`, which begins the step for `site` and dominates all of it.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub site: Site,
    pub anchor: Value,
}

#[derive(Clone, Copy)]
pub(super) struct ReversedLoop {
    pub shape: Shape,
    /// The forward sweep's number of the iteration, from 0, and the slot that holds the reverse sweep's.
    pub counter: Value,
    pub slot: Value,
    /// For a counted loop, the forward sweep's number of the last iteration.
    pub last: Option<Value>,
    /// If the reverse sweep enters the loop at one place only, that place.
    pub entrance: Option<Place>,
}

pub(super) struct Undo {
    pub group: Group,
    pub store: Value,
    pub site: Site,
    /// The prepared function's.
    pub pointer: Value,
}

/// A call of a reverse sweep. It passes poison for the forward sweep's arguments until the plan wants one.
pub(super) struct ReverseCall {
    pub call: Value,
    pub callee: FunctionId,
    pub arguments: Vec<Value>,
    pub site: Site,
}

pub(super) struct Draft<'a, 'r> {
    pub sweep: Sweep<'a, 'r>,
    pub function: Function,
    pub b: Builder,
    /// None for the top function, which shares the forward sweep's.
    relocator: Option<Relocator>,
    pub heads: Vec<Option<Block>>,
    pub adjoints: Adjoints,
    /// The values that may be dropped, each with the slot of its note once it has one.
    pub counted: FxHashMap<Value, Option<Value>>,
    pub loops: Vec<Option<ReversedLoop>>,
    /// Every instruction, in the order in which it was built.
    pub instructions: Vec<(Value, Place)>,
    /// Instructions without effect. They may be anchors, so they stay for now.
    pub unused: Vec<Value>,
    pub undoing: Vec<Undo>,
    pub calls: Vec<ReverseCall>,
    pub accumulators: Vec<Accumulator>,
    /// Loops with checkpoints, whose arrays hold one segment of iterations at a time.
    pub segmented: Vec<LoopId>,
    pub leftovers: Vec<Leftover>,
    /// For the plan in words.
    pub notes: Vec<(LoopId, &'static str)>,
    /// What the top function's forward sweep would return.
    outputs: Vec<Value>,
}

impl<'a, 'r> Draft<'a, 'r> {
    pub fn new(sweep: Sweep<'a, 'r>, reverses: &[Option<Function>], accumulators: Vec<Accumulator>) -> Self {
        let (body, reverse) = (sweep.body, reverses[sweep.id.0]);
        let function = reverse.unwrap_or(sweep.function);
        let mut draft = Draft {
            function,
            b: Builder::new(sweep.b.module),
            relocator: (function != sweep.function).then(|| Relocator::new(function, body.function)),
            heads: vec![None; body.cfg.blocks.len()],
            adjoints: Adjoints::default(),
            counted: FxHashMap::default(),
            loops: vec![None; body.cfg.loops.len()],
            instructions: Vec::new(),
            unused: Vec::new(),
            undoing: Vec::new(),
            calls: Vec::new(),
            accumulators,
            segmented: Vec::new(),
            leftovers: Vec::new(),
            notes: Vec::new(),
            outputs: Vec::new(),
            sweep,
        };
        if reverse.is_some() {
            draft.emit(reverses);
        }
        draft
    }

    fn emit(&mut self, reverses: &[Option<Function>]) {
        let (cfg, analysis, start) = (&self.sweep.body.cfg, self.sweep.analysis, self.function.add_block("reverse"));
        let Some(last) = (0..cfg.blocks.len()).find(|&block| cfg.terminator(block).is(Op::Ret)) else {
            self.b.at_end(start).unreachable();
            return;
        };
        let mut steps = std::mem::take(&mut self.sweep.steps);
        steps.iter_mut().for_each(|steps| {
            steps.retain(|(.., step)| !matches!(step, Step::Call(callee, _) if reverses[callee.0].is_none()))
        });
        let has_active_phi: Vec<bool> = (0..cfg.blocks.len())
            .map(|block| cfg.returns[block] && cfg.blocks[block].phis().any(|phi| analysis.passes_adjoint(phi)))
            .collect();
        let routes = Routes::new(cfg, |block| {
            !steps[block].is_empty() || cfg.successors[block].iter().any(|&next| has_active_phi[next])
        });
        let masks = Masks::new(analysis, &cfg.blocks);
        self.counted = drops::find(analysis, cfg, &masks).into_iter().map(|value| (value, None)).collect();
        let first = self.head(last);
        self.begin(last, start);
        for block in (0..cfg.blocks.len()).rev() {
            let Some(head) = self.heads[block] else { continue };
            self.b.at_end(head);
            self.locate(cfg.terminator(block));
            self.finish_leftovers(block);
            self.log(self.sweep.ends[block]);
            if block == last {
                self.with_log(Log::bequeath);
                self.with_table(Table::open);
                self.seed(cfg.terminator(last));
            }
            for (instruction, site, step) in std::mem::take(&mut steps[block]).into_iter().rev() {
                self.locate(instruction);
                self.reverse_step(instruction, site, step, &masks, reverses);
                self.accumulate(instruction, site);
                self.log(site);
            }
            self.leave(block, routes.of(block, has_active_phi[block]));
        }
        self.b.at_end(start);
        self.adjoints.all_slots.iter().for_each(|&slot| _ = self.b.store(slot.allocated_type().zero(), slot));
        self.b.jump(first);
    }

    pub fn shapes(&self) -> Vec<Option<Shape>> {
        self.loops.iter().map(|reversed| reversed.map(|reversed| reversed.shape)).collect()
    }

    pub fn tape(&self) -> Value {
        self.function.first_parameter()
    }

    /// The number of the iteration that is being reversed.
    pub fn iteration(&self, id: LoopId) -> Value {
        self.b.load(self.b.module.int(64), self.loops[id.0].expect("a loop whose values are needed is reversed").slot)
    }

    pub fn head(&mut self, block: BlockId) -> Block {
        let original = self.sweep.body.cfg.blocks[block];
        *self.heads[block].get_or_insert_with(|| self.function.add_block(&format!("{}.reverse", original.name())))
    }

    fn locate(&mut self, instruction: Value) {
        self.b.set_location(
            self.relocator.as_mut().unwrap_or(&mut self.sweep.relocator).relocate(instruction.location()),
        );
    }

    fn log(&mut self, site: Site) -> Option<Place> {
        let created = self.b.take_created();
        let place = Place { site, anchor: *created.first()? };
        self.instructions.extend(created.into_iter().map(|instruction| (instruction, place)));
        Some(place)
    }

    fn start_of(&self, block: BlockId) -> Site {
        Site {
            position: block.checked_sub(1).map_or(0, |before| self.sweep.ends[before].position),
            ..self.sweep.ends[block]
        }
    }

    /// Emits more code at the end of one of the forward sweep's blocks.
    pub fn append_forward<T>(&mut self, block: BlockId, emit: impl FnOnce(&mut Sweep<'a, 'r>) -> T) -> T {
        self.sweep.site = self.sweep.ends[block];
        self.sweep.b.at_exit(self.sweep.tails[block]);
        let result = emit(&mut self.sweep);
        self.sweep.record();
        result
    }

    /// A new phi of the forward sweep, with a value for each predecessor.
    fn add_phi(&mut self, block: BlockId, name: &str, value_from: impl Fn(BlockId) -> Value) -> Value {
        self.sweep.site = self.start_of(block);
        let (sweep, head) = (&self.sweep, self.sweep.heads[block]);
        let predecessors = &sweep.body.cfg.predecessors[block];
        let phi = sweep
            .b
            .before(head.first().expect("a block is never empty"))
            .phi(value_from(predecessors[0]).ty())
            .named(name);
        for &from in predecessors {
            let source = sweep.edge_source(from, block);
            source
                .successors()
                .iter()
                .filter(|&&next| next == head)
                .for_each(|_| phi.add_incoming(value_from(from), source));
        }
        self.sweep.record();
        phi
    }

    /// The top function goes on into its reverse sweep where it would have returned.
    fn begin(&mut self, last: BlockId, start: Block) {
        if self.sweep.id == FunctionId::TOP {
            self.outputs = self.append_forward(last, |sweep| sweep.outputs(sweep.body.cfg.terminator(last)));
            let placeholder = self.sweep.tails[last].terminator();
            self.append_forward(last, |sweep| sweep.b.jump(start));
            placeholder.into_iter().for_each(Value::erase);
        }
    }

    fn seed(&mut self, ret: Value) {
        if self.sweep.context.signature(self.sweep.id).is_seeded {
            let parameters = self.function.parameters();
            self.note_use(ret.operand(0), ret, None);
            for (lane, &seed) in parameters[parameters.len() - self.sweep.context.width..].iter().enumerate() {
                self.adjoints.add(&self.b, self.sweep.analysis, (ret.operand(0), lane), seed);
            }
        }
    }

    fn leave(&mut self, block: BlockId, route: Route) {
        let (cfg, analysis, width) = (&self.sweep.body.cfg, self.sweep.analysis, self.sweep.context.width);
        let site = self.start_of(block);
        let phis = cfg.blocks[block].phis().filter(|&phi| analysis.passes_adjoint(phi));
        let keys = phis.flat_map(|phi| (0..width).map(move |lane| (phi, lane)));
        let arrived: Vec<_> = keys.filter_map(|key| Some((key, self.adjoints.take(&self.b, analysis, key)?))).collect();
        let entries = |&((phi, _), _): &((Value, usize), Value)| {
            phi.incoming().into_iter().map(|(value, from)| (from, value)).collect()
        };
        let incoming: Vec<FxHashMap<Block, Value>> = arrived.iter().map(entries).collect();
        self.adjoints.flush(&self.b, analysis);

        let mut entered = FxHashMap::default();
        let mut follow = |draft: &mut Self, edge: Edge| {
            for (&((phi, lane), adjoint), incoming) in arrived.iter().zip(&incoming) {
                let value = incoming[&cfg.blocks[edge.predecessor]];
                draft.note_use(value, phi, None);
                draft.adjoints.add(&draft.b, analysis, (value, lane), adjoint);
            }
            draft.adjoints.flush(&draft.b, analysis);
            for id in cfg.loops_left(edge.target, block) {
                let first = *entered.entry(id).or_insert_with(|| draft.first_reversed(id, block));
                let slot = draft.reversed_loop(id).slot;
                draft.b.store(first, slot);
            }
            let target = draft.head(edge.target);
            draft.b.jump(target);
        };
        let mut ways = Vec::new();
        match route {
            Route::Finish => self.finish(),
            Route::Skip(target) => {
                let target = self.head(target);
                self.b.jump(target);
            }
            Route::Only(edge) => {
                self.skip_if_zero(block, edge, &arrived.iter().map(|&(_, seed)| seed).collect::<Vec<_>>());
                follow(self, edge)
            }
            Route::Repeat(id) => ways = self.repeat(id),
            Route::Decided { decider, edges } => ways = self.decide_again(decider, &edges),
            Route::Noted(edges) => ways = self.decide_by_note(block, &edges),
        }
        for (start, edge) in ways {
            self.b.at_end(start);
            follow(self, edge);
        }
        let place = self.log(site);
        for id in entered.into_keys().filter(|&id| cfg[id].exits.len() == 1 && cfg[id].parent == cfg.loop_of(block)) {
            self.loops[id.0].iter_mut().for_each(|reversed| reversed.entrance = place);
        }
    }

    fn finish(&mut self) {
        let (context, mut returned) = (self.sweep.context, std::mem::take(&mut self.outputs));
        for &parameter in &context.signature(self.sweep.id).adjoints {
            let take = |lane| {
                self.adjoints.take(&self.b, context.analysis, (parameter, lane)).unwrap_or(parameter.ty().zero())
            };
            returned.extend((0..context.width).map(take));
        }
        self.with_table(Table::close);
        self.with_log(Log::deliver);
        self.b.ret(pack(&self.b, &returned));
    }

    /// The table of handles lasts as long as the top function's reverse sweep.
    fn with_table(&self, emit: impl FnOnce(Table, &Builder)) {
        if self.sweep.id == FunctionId::TOP && self.sweep.analysis.handles.are_used() {
            emit(self.sweep.context.table(&self.b), &self.b);
        }
    }

    /// A split gradient hands seeds on in its entries, since the caller comes between the sweeps.
    fn with_log(&self, emit: impl FnOnce(Log, &Builder)) {
        let is_whole = self.sweep.id == FunctionId::TOP && !self.sweep.analysis.request.split;
        if let Some(log) = is_whole.then(|| self.sweep.context.log(&self.b, self.tape())).flatten() {
            emit(log, &self.b);
        }
    }

    fn new_ways(&self, edges: impl Iterator<Item = Edge>) -> Vec<(Block, Edge)> {
        edges.map(|edge| (self.function.add_block("from"), edge)).collect()
    }

    fn decide_again(&mut self, decider: BlockId, edges: &[(BlockId, Edge)]) -> Vec<(Block, Edge)> {
        let (cfg, ways) = (&self.sweep.body.cfg, self.new_ways(edges.iter().map(|&(_, edge)| edge)));
        let (original, branch) =
            (cfg.terminator(decider), self.b.insert(self.sweep.duplicate(cfg.terminator(decider))));
        for (index, successor) in original.successors().into_iter().enumerate() {
            // Any other successor never leads here.
            let way = edges.iter().position(|&(next, _)| cfg.blocks[next] == successor).unwrap_or(0);
            branch.set_successor(index, ways[way].0);
        }
        ways
    }

    fn decide_by_note(&mut self, block: BlockId, edges: &[Edge]) -> Vec<(Block, Edge)> {
        let ty = self.b.module.int(if edges.len() <= 256 { 8 } else { 32 });
        let note = self
            .add_phi(block, "came_from", |from| ty.int(edges.partition_point(|edge| edge.predecessor < from) as i64));
        let ways = self.new_ways(edges.iter().copied());
        let switch = self.b.switch(note, ways[0].0);
        ways.iter().zip(0..).skip(1).for_each(|(&(start, _), number)| switch.add_case(ty.int(number), start));
        ways
    }

    fn reversed_loop(&mut self, id: LoopId) -> ReversedLoop {
        if let Some(known) = self.loops[id.0] {
            return known;
        }
        let (body, zero) = (self.sweep.body, self.b.i64(0));
        let (preheader, latch) = body.cfg.preheader_and_latch(id).expect("the checks allow only simple loops");
        let counter = self.add_phi(body.cfg[id].header, "iteration", |_| zero);
        self.sweep.define(counter, Source::Induction { of: id, start: zero, step: None, scale: 1 });
        self.append_forward(latch, |sweep| {
            let next = sweep.b.add_exact(counter, sweep.b.i64(1));
            let from_latch =
                counter.incoming().into_iter().enumerate().filter(|(_, (_, from))| *from == sweep.tails[latch]);
            from_latch.for_each(|(index, _)| counter.set_operand(index, next));
        });
        let count = body.evolution.trip_count(id);
        let last = count.map(|count| {
            self.append_forward(preheader, |sweep| count.emit_last(&sweep.b, |value| sweep.copy_of(value)))
        });
        self.head(latch);
        let (shape, slot) =
            (loops::shape(self.sweep.analysis, body, id), self.b.slot(zero.ty()).named("iteration.reverse"));
        *self.loops[id.0].insert(ReversedLoop { shape, counter, slot, last, entrance: None })
    }

    /// The number of the iteration with which the reverse sweep enters a loop from one of its exits.
    fn first_reversed(&mut self, id: LoopId, exit: BlockId) -> Value {
        let reversed = self.reversed_loop(id);
        match (reversed.shape, reversed.last) {
            (Shape::Ascending, _) => self.b.i64(0),
            (_, Some(last)) => last,
            (_, None) => self.add_phi(exit, "last_iteration", |_| reversed.counter),
        }
    }

    fn repeat(&mut self, id: LoopId) -> Vec<(Block, Edge)> {
        let reversed = self.reversed_loop(id);
        let (preheader, latch) =
            self.sweep.body.cfg.preheader_and_latch(id).expect("the checks allow only simple loops");
        let (b, ways) = (
            &self.b,
            self.new_ways([preheader, latch].into_iter().map(|block| Edge { predecessor: block, target: block })),
        );
        let (end, step) =
            reversed.last.filter(|_| reversed.shape == Shape::Ascending).map_or((b.i64(0), -1), |last| (last, 1));
        let index = self.iteration(id);
        b.store(b.add_exact(index, b.i64(step)), reversed.slot);
        b.branch(b.equal(index, end), ways[0].0, ways[1].0);
        ways
    }

    /// Lists the forward values that the sweep uses, and sets aside the instructions that have no effect.
    pub fn list_needs(&mut self, needs: &mut Needs) {
        let additions = self.accumulators.iter().flat_map(|accumulator| &accumulator.copies).map(|&(copy, _)| copy);
        let optional: FxHashSet<Value> = self.undoing.iter().map(|undo| undo.store).chain(additions).collect();
        // Only the phis of loops inside a step refer forwards, and those count as effects.
        let phis = self.instructions.iter().filter(|(instruction, _)| instruction.is(Op::Phi));
        let mut used: FxHashSet<Value> = phis.flat_map(|(phi, _)| phi.operands()).collect();
        for (instruction, place) in std::mem::take(&mut self.instructions).into_iter().rev() {
            if (instruction.is(Op::Load) || computing_cost(instruction).is_some()) && !used.contains(&instruction) {
                self.unused.push(instruction);
                continue;
            }
            self.instructions.push((instruction, place));
            used.extend(instruction.operands());
            let forward = instruction
                .operands()
                .filter(|&operand| self.sweep.definitions.contains(operand) && !optional.contains(&instruction));
            needs.certain.extend(forward.map(|operand| (operand, place.site)));
        }
        self.instructions.reverse();
        for undo in self.undoing.iter().rev() {
            needs
                .undoing
                .entry(undo.group)
                .or_default()
                .push([0, 1].map(|index| (undo.store.operand(index), undo.site)));
        }
        for call in &self.calls {
            for (index, &argument) in call.arguments.iter().enumerate().skip(1) {
                needs.passing.entry((call.callee, index)).or_default().push((argument, call.site));
            }
        }
        if self.sweep.id == FunctionId::TOP {
            needs.top_ends = self.sweep.ends.iter().map(|end| end.position).collect();
        }
    }
}
