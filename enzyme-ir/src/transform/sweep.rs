//! The forward sweep: a copy of a function, with shadows.

use rustc_hash::FxHashMap;

use super::handles::HandleStep;
use super::threads::{ThreadStep, Windows};
use super::{Context, bits, pack};
use crate::analysis::Analysis;
use crate::analysis::activity::Shadowing;
use crate::analysis::buffers::Buffer;
use crate::analysis::cells::Layout;
use crate::analysis::cfg::BlockId;
use crate::analysis::externals::External;
use crate::analysis::induction::gep_offset;
use crate::analysis::origins::ObjectId;
use crate::analysis::overwrites::Group;
use crate::analysis::program::{Body, FunctionId, Operation};
use crate::error::Diagnostic;
use crate::llvm::{Block, Builder, Function, Op, Relocator, Value, ValueKind};
use crate::plan::{Definition, Definitions, Site, Source};
use crate::prepare::atomics::{self, Part};
use crate::prepare::{NOTES, is_throw};
use crate::rule::{Pullback, Session};

/// The shadows of a pointer that is read or written through.
#[derive(Clone)]
pub(super) struct Access {
    pub shadows: Vec<Value>,
    /// For a guarded pointer, the condition under which it leads to constant memory.
    pub is_constant: Option<Value>,
    /// The condition under which the shadows hold handles.
    pub has_handles: Value,
}

/// What the reverse sweep has to do for one instruction. The values are the forward sweep's.
pub(super) enum Step {
    Rule(Box<Session>, Pullback),
    Move,
    Load(Access),
    Store(Access),
    /// An atomic addition to memory.
    Term(Access),
    Threads(ThreadStep),
    Handles(HandleStep),
    /// Puts back what a store overwrote, if the plan wants that for its group.
    Undo {
        group: Group,
        old: Value,
        address: Value,
    },
    Copy {
        to: Access,
        from: Option<Access>,
        bytes: Value,
        /// Each piece that may be of a shadow pointer: its offset, and what the copy has put there in the first lane.
        addresses: Vec<(u64, Value)>,
    },
    /// A new block that holds zeros.
    Zeroed {
        shadows: Vec<Value>,
        bytes: Value,
    },
    /// The arguments are those of the callee's forward sweep.
    Call(FunctionId, Vec<Value>),
}

pub(super) struct Sweep<'a, 'r> {
    pub context: &'a Context<'a, 'r>,
    pub analysis: &'a Analysis<'r>,
    pub id: FunctionId,
    pub body: &'a Body,
    pub function: Function,
    pub b: Builder,
    pub relocator: Relocator,
    pub values: FxHashMap<Value, Value>,
    pub shadows: FxHashMap<Value, Vec<Value>>,
    /// One block may become several. These are the first, and the one with the terminator.
    pub heads: Vec<Block>,
    pub tails: Vec<Block>,
    /// For a block that ends in an invoke, the one that holds it.
    invoking: FxHashMap<BlockId, Block>,
    /// The instruction in hand.
    pub site: Site,
    pub errors: Vec<Diagnostic>,
    /// Whether the instruction in hand is within an atomic operation, and whether the lock is held for that.
    pub is_in_atomic: bool,
    pub holds_lock: bool,
    /// By the load of a buffer's capacity, that of each of its shadows.
    pub capacities: FxHashMap<Value, (Buffer, Vec<Value>)>,

    // The rest is for reverse mode.
    pub steps: Vec<Vec<(Value, Site, Step)>>,
    pub definitions: Definitions,
    /// The last site of each block.
    pub ends: Vec<Site>,
    /// Copies of frees, each with the pointer of the original.
    pub frees: Vec<(Value, Value)>,
    /// Objects that rules will read in the reverse sweep.
    pub retained: Vec<ObjectId>,
    pub copies: super::copies::Copies,
    pub windows: Windows,
}

impl<'a, 'r> Sweep<'a, 'r> {
    pub fn run(context: &'a Context<'a, 'r>, id: FunctionId) -> Self {
        let (body, function) = (&context.analysis.program[id], context.signature(id).forward);
        let mut sweep = Sweep {
            context,
            analysis: context.analysis,
            id,
            body,
            function,
            b: Builder::new(context.module),
            relocator: Relocator::new(function, body.function),
            values: FxHashMap::default(),
            shadows: FxHashMap::default(),
            heads: body.cfg.blocks.iter().map(|block| function.add_block(&block.name())).collect(),
            tails: Vec::new(),
            invoking: FxHashMap::default(),
            site: Site { function: id, block: 0, position: 0 },
            errors: Vec::new(),
            is_in_atomic: false,
            holds_lock: false,
            capacities: FxHashMap::default(),
            steps: body.cfg.blocks.iter().map(|_| Vec::new()).collect(),
            definitions: Definitions::default(),
            ends: Vec::new(),
            frees: Vec::new(),
            retained: Vec::new(),
            copies: Default::default(),
            windows: Windows::default(),
        };
        sweep.take_parameters();
        sweep.windows = Windows::new(context, id, sweep.b.at_end(sweep.heads[0]));
        for (block, original) in body.cfg.blocks.iter().enumerate() {
            sweep.b.at_end(sweep.heads[block]);
            for instruction in original.instructions() {
                sweep.site = Site { block, position: sweep.site.position + 1, ..sweep.site };
                sweep.b.set_location(sweep.relocator.relocate(instruction.location()));
                sweep.visit(instruction);
                sweep.expire_copies(instruction);
                sweep.record();
            }
            sweep.tails.push(sweep.b.block());
            sweep.ends.push(sweep.site);
        }
        (0..body.cfg.blocks.len()).for_each(|block| sweep.fill_phis(block));
        sweep
    }

    fn take_parameters(&mut self) {
        let all = self.function.parameters();
        let mut given = all.iter().copied().skip(self.context.has_tape().into());
        for parameter in self.body.function.parameters() {
            self.values.extend(given.next().map(|value| (parameter, value.named(&parameter.name()))));
            if self.analysis.has_shadow(parameter) {
                self.set_shadows(parameter, given.by_ref().take(self.context.width).collect());
            }
            self.deliver_at(self.body.cfg.terminator(0), parameter);
        }
        all.into_iter().enumerate().for_each(|(index, parameter)| self.define(parameter, Source::Parameter(index)));
    }

    /// The tape's state, in reverse mode.
    pub fn tape(&self) -> Value {
        self.function.first_parameter()
    }

    pub fn copy_of(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }

    pub fn set_shadows(&mut self, value: Value, shadows: Vec<Value>) {
        let name = value.name();
        for shadow in shadows.iter().filter(|shadow| !name.is_empty() && shadow.is_local() && shadow.name().is_empty())
        {
            shadow.named(&format!("{name}.shadow"));
        }
        self.shadows.insert(value, shadows);
    }

    pub fn shadow(&self, value: Value, lane: usize) -> Value {
        self.shadows
            .get(&value)
            .map_or_else(|| self.shadow_as(value, lane, &self.analysis.cells.of_value(value)), |shadows| shadows[lane])
    }

    /// The layout says which bytes of an inactive value are floats.
    pub fn shadow_as(&self, value: Value, lane: usize, layout: &Layout) -> Value {
        if let Some(shadows) = self.shadows.get(&value) {
            return shadows[lane];
        }
        if let Some(shadows) = self.context.global_shadows.get(&value.unaliased()) {
            return self.context.tagged(&self.b, value, shadows[lane]);
        }
        if value.is_local() || self.analysis.shadowing(value) == Shadowing::Never {
            return bits::resting(&self.b, self.copy_of(value), layout);
        }
        let inner = |index| self.shadow(value.operand(index), lane);
        match value.op() {
            Some(Op::Gep) => self.b.offset(inner(0), self.b.i64(gep_offset(self.b.module, value).0)),
            Some(op @ (Op::Add | Op::Sub | Op::Xor)) => self.b.binary(op, inner(0), inner(1)),
            Some(op) => self.b.cast(op, inner(0), value.ty()),
            None => self.b.assemble(value.ty(), &(0..value.operand_count()).map(inner).collect::<Vec<_>>()),
        }
    }

    /// The shadows of a value that `user` passes on to `target`, which has this layout.
    pub fn passed_shadows(&mut self, value: Value, user: Value, target: Value, layout: &Layout) -> Vec<Value> {
        match self.analysis.handles.are_in(target) {
            true => self.handles_of(value, user, layout),
            false => self.lanes(|lane| self.shadow_as(value, lane, layout)),
        }
    }

    pub fn lanes(&self, make: impl FnMut(usize) -> Value) -> Vec<Value> {
        (0..self.context.width).map(make).collect()
    }

    /// On a path that never returns, a derivative with a tape has no use for shadows.
    pub fn is_live(&self) -> bool {
        !self.context.has_tape() || self.body.cfg.returns[self.site.block]
    }

    pub fn add_step(&mut self, instruction: Value, step: Step) {
        if self.context.is_reverse() {
            self.steps[self.site.block].push((instruction, self.site, step));
        }
    }

    pub fn define(&mut self, value: Value, source: Source) {
        if self.context.is_reverse() && value.is_local() {
            self.definitions.insert(value, Definition { site: self.site, source });
        }
    }

    /// Notes where the values that were just built belong.
    pub fn record(&mut self) {
        for value in self.b.take_created() {
            if !value.ty().is_void() && !self.definitions.contains(value) {
                self.define(value, Source::Computed);
            }
        }
    }

    /// A copy that is in no block yet.
    pub fn duplicate(&self, instruction: Value) -> Value {
        let copy = instruction.duplicate();
        for (index, operand) in instruction.operands().enumerate() {
            let new = match operand.kind() {
                ValueKind::Block => self.head_of(operand.as_block()).value(),
                ValueKind::Function => self.analysis.program.original_of(operand),
                _ => self.copy_of(operand),
            };
            copy.set_operand(index, new);
        }
        // A loop's metadata holds locations in the original's scope, and bans on vectorising that were meant for before now.
        ["llvm.loop", "DIAssignID", "heapallocsite", atomics::MODELLED]
            .into_iter()
            .chain(NOTES)
            .for_each(|name| copy.set_metadata(name, None));
        copy
    }

    /// Emits a copy. After an invoke that can return, the builder stands on the way to its normal destination.
    pub fn place(&mut self, instruction: Value) -> Value {
        let copy = match atomics::part(instruction) {
            Some(Part::Load(value)) => self.b.freeze(self.copy_of(value)),
            _ => self.b.insert(self.duplicate(instruction)).named(&instruction.name()),
        };
        if instruction.is(Op::Invoke) && !is_throw(instruction) {
            self.go_on_after(copy);
        }
        self.values.insert(instruction, copy);
        copy
    }

    pub fn go_on_after(&mut self, invoke: Value) {
        let returned = self.function.add_block("returned");
        invoke.set_successor(0, returned);
        self.invoking.insert(self.site.block, self.b.block());
        self.b.at_end(returned);
    }

    pub fn head_of(&self, block: Block) -> Block {
        self.heads[self.body.cfg.find(block).expect("a successor is reachable")]
    }

    fn visit(&mut self, instruction: Value) {
        let analysis = self.analysis;
        if let Some(message) = analysis.deferred.get(&instruction) {
            self.context.stop_for_missing(&self.b, message);
        }
        if self.is_live() {
            self.check_not_lost(instruction);
            if !analysis.request.is_split_forward() && !analysis.request.differentiable {
                self.check_capacity(instruction);
                self.check_buffer(instruction);
            }
        }
        if instruction.is_terminator() {
            self.check_tangents(instruction.block());
        }
        self.begin_threaded(instruction);
        if !self.visit_threaded(instruction) {
            self.visit_ordinary(instruction);
        }
        if self.is_live() {
            self.deliver_at(instruction, instruction);
        }
        if !is_throw(instruction) {
            self.end_threaded(instruction);
        }
        if instruction.is(Op::Invoke) && self.b.block().terminator().is_none() {
            self.b.jump(self.head_of(instruction.successors()[0]));
        }
    }

    fn visit_ordinary(&mut self, instruction: Value) {
        let analysis = self.analysis;
        match (instruction.op(), analysis.program.operation(instruction)) {
            (Some(Op::Phi), _) => self.visit_phi(instruction),
            _ if !self.is_live() => _ = self.place(instruction),
            _ if self.visit_recorded(instruction) => {}
            (Some(Op::Ret), _) => self.visit_return(instruction),
            (Some(Op::Load), _) => self.visit_load(instruction),
            (Some(Op::Store), _) => self.visit_store(instruction),
            (Some(Op::Alloca), _) => self.visit_allocation(instruction),
            (_, Some(Operation::Call(callee))) if analysis.needs_derivative(*callee) => {
                self.visit_call(instruction, *callee)
            }
            (_, Some(Operation::Rule(applied))) if analysis.applies_rule(instruction) => {
                match analysis.request.error_estimate {
                    true => self.estimate_error(instruction, applied),
                    false => self.visit_rule(instruction, applied),
                }
            }
            (_, Some(Operation::External(External::Allocate { .. }))) => self.visit_allocation(instruction),
            (_, Some(Operation::External(External::Free))) => self.visit_free(instruction),
            (_, Some(Operation::External(External::Copy { .. } | External::Fill))) => self.visit_range(instruction),
            (_, Some(Operation::External(_))) if self.keeps_stack(instruction) => {}
            (_, Some(_)) => self.visit_opaque(instruction),
            _ => self.visit_move(instruction),
        }
    }

    /// The reverse sweep may read a variable-length array that is made outside all loops.
    fn keeps_stack(&self, instruction: Value) -> bool {
        let restores = instruction
            .called_function()
            .and_then(Function::intrinsic_name)
            .is_some_and(|name| name == "llvm.stackrestore");
        restores && self.context.is_reverse() && self.body.cfg.loop_of(self.site.block).is_none()
    }

    fn visit_phi(&mut self, phi: Value) {
        let copy = self.b.phi(phi.ty()).relaxed(phi.fast_math()).named(&phi.name());
        self.values.insert(phi, copy);
        if self.is_live() && self.analysis.has_shadow(phi) {
            let shadows = self.lanes(|_| self.b.phi(phi.ty()));
            self.set_shadows(phi, shadows);
        }
    }

    fn fill_phis(&mut self, block: BlockId) {
        let cfg = &self.body.cfg;
        for phi in cfg.blocks[block].phis() {
            let (copy, shadows) = (self.copy_of(phi), self.shadows.get(&phi).cloned().unwrap_or_default());
            let (layout, site) =
                (self.analysis.cells.of_value(phi), self.definitions.get(copy).map(|known| known.site));
            // A switch may have several edges to one block, and the phi must have one value for all.
            let mut by_edge: FxHashMap<BlockId, Vec<Value>> = FxHashMap::default();
            for (value, from) in phi.incoming().into_iter().filter_map(|(value, from)| Some((value, cfg.find(from)?))) {
                let source = self.edge_source(from, block);
                copy.add_incoming(self.copy_of(value), source);
                self.site = self.ends[from];
                self.b.at_exit(source);
                let incoming = by_edge.entry(from).or_insert_with(|| match shadows.is_empty() {
                    true => Vec::new(),
                    false => self.passed_shadows(value, phi, phi, &layout),
                });
                shadows.iter().zip(incoming).for_each(|(shadow, value)| shadow.add_incoming(*value, source));
                self.record();
            }
            if let Some((induction, site)) = self.body.evolution.induction(phi).zip(site) {
                let (of, step, scale) = (induction.of, induction.step.map(|step| self.copy_of(step)), induction.scale);
                let preheader = cfg.preheader_and_latch(of).map_or(0, |(preheader, _)| preheader);
                let starts = std::iter::once(self.copy_of(induction.start))
                    .chain(by_edge.remove(&preheader).unwrap_or_default());
                self.site = site;
                // The shadow of an integer may move differently, as it does when it turns out to be null.
                let moving = std::iter::once(copy).chain(shadows.into_iter().filter(|_| phi.ty().is_pointer()));
                moving
                    .zip(starts)
                    .for_each(|(value, start)| self.define(value, Source::Induction { of, start, step, scale }));
            }
        }
    }

    /// The block from which the copy of an edge leaves.
    pub fn edge_source(&self, from: BlockId, to: BlockId) -> Block {
        let unwinds = |_: &&Block| self.body.cfg.terminator(from).successors()[1] == self.body.cfg.blocks[to];
        self.invoking.get(&from).filter(unwinds).copied().unwrap_or(self.tails[from])
    }

    /// What the forward sweep returns: the result and its shadows.
    pub fn outputs(&self, ret: Value) -> Vec<Value> {
        let Some(result) = ret.operands().next() else { return Vec::new() };
        let lanes = if self.context.signature(self.id).returns_shadow { self.context.width } else { 0 };
        std::iter::once(self.copy_of(result)).chain((0..lanes).map(|lane| self.shadow(result, lane))).collect()
    }

    /// The top function's reverse sweep is hooked in here later.
    fn visit_return(&mut self, ret: Value) {
        if self.context.is_reverse() && self.id == FunctionId::TOP {
            self.b.unreachable();
        } else {
            self.b.ret(pack(&self.b, &self.outputs(ret)));
        }
    }
}
