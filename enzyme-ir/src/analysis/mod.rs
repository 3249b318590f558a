//! The analyses. Each is a value with queries, and leaves the IR alone.

pub(crate) mod activity;
pub(crate) mod addresses;
mod arrays;
pub(crate) mod boxes;
pub(crate) mod buffers;
pub(crate) mod carriers;
pub(crate) mod cells;
pub(crate) mod cfg;
mod checks;
pub(crate) mod counters;
mod digits;
pub(crate) mod externals;
mod files;
pub(crate) mod graph;
pub(crate) mod handles;
pub(crate) mod heirs;
pub(crate) mod induction;
mod losses;
mod messages;
pub(crate) mod origins;
pub(crate) mod overwrites;
pub(crate) mod pieces;
pub(crate) mod program;
mod puns;
pub(crate) mod spans;
pub(crate) mod tbaa;
pub(crate) mod threads;
mod unseen;
pub(crate) mod untyped;
mod unused;
pub(crate) mod vectors;
mod ways;
mod widths;
mod workspaces;

use activity::{Activity, Shadowing};
use buffers::Buffers;
use cells::{Cells, Layout, NodeId};
pub(crate) use checks::Findings;
use externals::External;
use handles::Handles;
use heirs::Heirs;
use origins::{Object, ObjectId, Origins};
use program::{FunctionId, Operation, Program};
use threads::Threads;
use threads::openmp::{Entry, entry_of};
use untyped::Words;
use vectors::Vectors;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::llvm::{Op, Value};
use crate::prepare::{Prepared, is_guess};
use crate::request::{Mode, Request};
use crate::rule::{Role, Rules};

/// All that both modes need to know about a request.
pub(crate) struct Analysis<'r> {
    pub request: &'r Request,
    pub program: Program<'r>,
    pub cells: Cells,
    pub origins: Origins,
    pub activity: Activity,
    pub threads: Threads,
    pub handles: Handles,
    pub vectors: Vectors,
    pub buffers: Buffers,
    pub heirs: Heirs,
    /// What to say if an instruction that has no derivative ever runs.
    pub deferred: FxHashMap<Value, String>,
    /// Stores of pointers to active memory that must not go where there is no shadow, with their destinations.
    pub parked: FxHashMap<Value, Value>,
    guarded_sources: FxHashSet<Vec<ObjectId>>,
    untyped: FxHashMap<NodeId, Words>,
    differentiated: Vec<bool>,
    /// By function: whether it is called other than on a guess.
    is_certain: Vec<bool>,
}

impl<'r> Analysis<'r> {
    pub fn new(prepared: &Prepared, request: &'r Request, rules: &'r Rules) -> Analysis<'r> {
        let program = Program::new(prepared, rules);
        let mut cells = Cells::new(&program, &request.hints, &prepared.notes());
        let origins = Origins::new(&program, &cells, request);
        // The floats are taken for constants until that proves false, since some may be made from others.
        let has_both_widths = cells.mixed_widths().next().is_some();
        cells.singles_are_constant = has_both_widths;
        let mut activity = Activity::new(&program, &cells, &origins, request);
        if cells.singles_are_constant && !widths::singles_are_constant(&program, &cells, &activity, request) {
            cells.singles_are_constant = false;
            activity = Activity::new(&program, &cells, &origins, request);
        }
        let mut callees = vec![Vec::new(); program.bodies.len()];
        for id in program.ids() {
            program[id]
                .callers
                .iter()
                .filter(|&&call| !is_guess(call))
                .for_each(|&call| callees[program.owner(call).0].push(id.0));
        }
        let is_certain = graph::reach(&callees, [FunctionId::TOP.0]).iter().map(Option::is_some).collect();
        let mut analysis = Analysis {
            request,
            vectors: Vectors::new(&program, &cells),
            buffers: Buffers::new(&program, &cells),
            heirs: Heirs::default(),
            program,
            cells,
            origins,
            activity,
            threads: Threads::default(),
            handles: Handles::default(),
            deferred: FxHashMap::default(),
            parked: FxHashMap::default(),
            guarded_sources: FxHashSet::default(),
            untyped: FxHashMap::default(),
            differentiated: Vec::new(),
            is_certain,
        };
        (analysis.parked, analysis.guarded_sources) = (analysis.parked_pointers(), analysis.guarded_sources());
        let program = &analysis.program;
        let callers: Vec<Vec<usize>> = program
            .bodies
            .iter()
            .map(|body| body.callers.iter().map(|&call| program.owner(call).0).collect())
            .collect();
        let has_work = |id: &FunctionId| {
            // The copy of a variadic function takes a buffer, so the original cannot run in its place.
            *id == FunctionId::TOP
                || program[*id].original.ty().is_variadic()
                || program[*id].cfg.instructions().any(|instruction| analysis.has_work(instruction))
        };
        analysis.differentiated =
            graph::reach(&callers, program.ids().filter(has_work).map(|id| id.0)).iter().map(Option::is_some).collect();
        analysis.follow_threads();
        analysis.choose_handles();
        analysis.untyped = analysis.untyped_blocks();
        analysis.heirs = analysis.find_heirs();
        analysis
    }

    /// Whether a derivative cannot just call the function as it is.
    pub fn needs_derivative(&self, function: FunctionId) -> bool {
        self.differentiated[function.0]
    }

    /// Whether a missing derivative stops the program when it gets there, rather than the differentiation.
    pub fn defers_error_at(&self, instruction: Value) -> bool {
        self.request.deferred_errors
            || self.request.hooks.missing_derivative.is_some()
            || is_guess(instruction)
            || !self.is_certain[self.program.owner(instruction).0]
    }

    fn has_work(&self, instruction: Value) -> bool {
        let is_shadowed = |value: Value| self.shadowing(value) != Shadowing::Never;
        self.is_active(instruction)
            || self.program.communication(instruction).is_some()
            || matches!(entry_of(instruction), Some(Entry::Refused(_)))
            || self.activity.passes_through(instruction).is_some()
            || self.program.written_pointers(instruction).into_iter().any(is_shadowed)
            || match self.program.external(instruction) {
                Some(External::Allocate { .. }) => is_shadowed(instruction),
                Some(External::Free) => is_shadowed(instruction.operand(0)),
                _ => {
                    instruction.is(Op::Ret)
                        && instruction.operands().any(|result| is_shadowed(result) || self.is_active(result))
                }
            }
    }

    pub fn is_active(&self, value: Value) -> bool {
        self.activity.is_active(value)
    }

    pub fn shadowing(&self, value: Value) -> Shadowing {
        self.activity.shadowing(&self.origins, value)
    }

    /// Whether the value has a companion of its own type in the forward sweep.
    pub fn has_shadow(&self, value: Value) -> bool {
        self.shadowing(value) != Shadowing::Never
            || self.request.mode == Mode::Forward && self.is_active(value)
            || self.handles.are_in(value)
    }

    /// Whether the floats behind a pointer may have derivatives.
    pub fn leads_to_active(&self, pointer: Value) -> bool {
        self.origins.of(pointer).iter().any(|&object| self.activity.active_objects[object])
    }

    /// Whether the pointer may lead to a shadow that the caller has made, and so to its seeds.
    pub fn leads_to_caller(&self, pointer: Value) -> bool {
        self.origins.of(pointer).iter().any(|&object| self.is_callers(object))
    }

    fn is_duplicated_argument(&self, pointer: Value) -> bool {
        let is_one =
            |&object: &ObjectId| self.is_callers(object) && matches!(self.origins.objects[object], Object::Argument(_));
        !self.origins.of(pointer).is_empty() && self.origins.of(pointer).iter().all(is_one)
    }

    fn is_callers(&self, object: ObjectId) -> bool {
        matches!(self.origins.objects[object], Object::Argument(_) | Object::Beyond(_))
            && self.activity.shadowed_objects[object]
    }

    /// Whether the caller may look at the shadow behind a pointer afterwards.
    pub fn is_visible(&self, pointer: Value) -> bool {
        self.origins.of(pointer).iter().any(|&object| self.is_callers(object) || self.origins.is_published[object])
    }

    /// Whether it is visible wherever it leads, so that its shadow gets all integers.
    pub fn keeps_integers(&self, pointer: Value) -> bool {
        let is_seen = |&object: &ObjectId| self.is_callers(object) || self.origins.is_published[object];
        self.leads_to_caller(pointer) && self.origins.of(pointer).iter().all(is_seen)
    }

    /// Whether it is visible, other than as an array of floats.
    pub fn has_callers_records(&self, pointer: Value) -> bool {
        self.origins
            .of(pointer)
            .iter()
            .any(|&it| self.is_callers(it) && !self.is_flat_argument(it) || self.origins.is_published[it])
    }

    /// Whether the request passes a variable there that is declared as an array of floats.
    fn is_flat_argument(&self, object: ObjectId) -> bool {
        matches!(self.origins.objects[object], Object::Argument(index) if self.request.flat_arguments.contains(&index))
    }

    /// Whether it is a store, a copy or a fill.
    pub fn is_write(&self, instruction: Value) -> bool {
        instruction.is(Op::Store)
            || matches!(self.program.external(instruction), Some(External::Copy { .. } | External::Fill))
    }

    /// The destination of a store, a copy or a fill, and its length if that is known.
    pub fn written_range(&self, instruction: Value) -> (Value, Option<u64>) {
        match instruction.op() {
            Some(Op::Store) => {
                (instruction.operand(1), Some(self.program.module.store_size(instruction.operand(0).ty())))
            }
            _ => (instruction.operand(0), instruction.operand(2).as_int().map(|bytes| bytes as u64)),
        }
    }

    /// That destination, and what it holds.
    pub fn written_layout(&self, instruction: Value) -> (Value, Layout) {
        let (pointer, bytes) = self.written_range(instruction);
        let is_copy = matches!(self.program.external(instruction), Some(External::Copy { .. }));
        let mut layout = if is_copy { self.cells.copied_by(instruction) } else { self.cells.behind(pointer, bytes) };
        if is_copy
            && layout.has_union()
            && [0, 1].into_iter().any(|side| self.is_array_of_floats(instruction.operand(side)))
        {
            layout = layout.with_unions_as_floats();
        }
        // The caller's shadow needs its integers. Only where the layout is known is there proof of a cut.
        let is_number = || {
            instruction.is(Op::Store) && !self.cells.is_carrier(instruction.operand(0))
                || self.cells.is_collapsed(pointer)
        };
        if layout.may_be_piece && self.has_callers_records(pointer) && is_number() {
            layout = layout.without_pieces();
        }
        let is_zeroed = match instruction.op() {
            Some(Op::Store) => instruction.operand(0).is_zero(),
            _ => self.program.external(instruction) == Some(External::Fill) && instruction.operand(1).is_zero(),
        };
        (pointer, if is_zeroed { layout.with_all_gaps_filled() } else { layout.with_short_gaps_filled() })
    }

    /// Whether a rule computes each lane of the result from that lane of its operands, and does no more.
    pub fn is_elementwise(&self, instruction: Value) -> bool {
        let Some(Operation::Rule(applied)) = self.program.operation(instruction) else { return false };
        let mut roles = instruction.inputs().into_iter().zip(&applied.effects.operands);
        roles.all(|(input, role)| {
            *role == Role::Inert || *role == Role::Number && input.ty().count() == instruction.ty().count()
        })
    }

    /// Whether a rule's handlers have anything to do.
    pub fn applies_rule(&self, instruction: Value) -> bool {
        let Some(Operation::Rule(applied)) = self.program.operation(instruction) else { return false };
        let mut roles = instruction.inputs().into_iter().zip(&applied.effects.operands);
        self.is_active(instruction)
            || applied.effects.communication.is_some()
            || roles.any(|(input, role)| matches!(*role, Role::Memory { element, access, .. } if access.writes() && self.is_active_memory(input, element)))
    }
}
