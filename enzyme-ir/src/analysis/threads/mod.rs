//! What runs on several threads, which memory they share, and where the adjoints of two can meet.
//!
//! The program is taken to be free of races. Between two barriers a place is then used by one thread,
//! or by threads that take turns under a lock, or is only read. The reverse sweep repeats the barriers
//! and the turns, so only the last case needs care: the adjoint of a read is a write.

mod checks;
pub(crate) mod device;
pub(crate) mod openmp;
mod owners;

use rustc_hash::FxHashMap;

use self::openmp::{Entry, entry_of};
use super::cells::Mix;
use super::externals::External;
use super::origins::Object;
use super::overwrites::may_alias;
use super::program::{FunctionId, Operation};
use super::{Analysis, graph};
use crate::llvm::{Function, Op, Place, Precision, Value};
use crate::prepare::atomics::{self, Part};
use crate::prepare::marks::INACTIVE;
use crate::prepare::openmp::is_region;
use crate::request::Mode;
use crate::rule::{Access, Role};

/// How the reverse sweep adds to the shadow of what an instruction has read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Update {
    /// No other thread can be there.
    Plain,
    Atomic,
    /// Under one lock for all, since some update cannot be made atomically.
    Locked,
}

#[derive(Default)]
pub(crate) struct Threads {
    /// By function: whether a team may run it, and whether it may run outside every region.
    is_parallel: Vec<bool>,
    is_serial: Vec<bool>,
    /// By function: whether it, or what it calls, waits for other threads or starts a team.
    waits: Vec<bool>,
    /// By object: whether two threads can reach it.
    is_shared: Vec<bool>,
    /// The reads whose adjoints are not plain.
    updates: FxHashMap<Value, Update>,
    /// The addresses of the atomic operations with derivatives that do more than add.
    ordered: Vec<Value>,
    /// Whether a team may start another.
    pub is_nested: bool,
    /// Whether work is shared out, or a barrier met, in a team that the caller may have started.
    pub has_orphans: bool,
    /// Whether all of it runs on the threads of a GPU.
    pub is_device: bool,
    /// Whether it changes the settings by which teams are made.
    changes_teams: bool,
}

/// How an instruction may pass data between threads, apart from barriers and atomic operations on floats.
#[derive(Clone, Copy)]
pub(crate) struct Handover {
    /// What came before it may be seen by another thread.
    pub releases: bool,
    /// What comes after it may see what another thread has released.
    pub acquires: bool,
}

pub(crate) fn handover(analysis: &Analysis<'_>, instruction: Value) -> Handover {
    let entry = entry_of(instruction);
    let is_unseen = || match analysis.program.operation(instruction) {
        Some(Operation::Unknown(_)) => instruction.is_call(),
        _ => instruction.is_call() && instruction.string_attribute(Place::Function, INACTIVE).is_some(),
    };
    // Code that we do not see may hold a barrier or take a lock.
    let does_both = entry == Some(Entry::Flush)
        || is_unseen()
            && instruction.memory_effects().writes_other()
            && !instruction.has_attribute(Place::Function, "nosync")
            && analysis.program.returns_after(instruction);
    let orders = instruction.orders_memory();
    Handover {
        releases: does_both || entry == Some(Entry::Release) || orders && !instruction.is(Op::Load),
        acquires: does_both || entry == Some(Entry::Acquire) || orders && !instruction.is(Op::Store),
    }
}

fn hands_over(analysis: &Analysis<'_>, instruction: Value) -> bool {
    let Handover { releases, acquires } = handover(analysis, instruction);
    releases || acquires
}

pub(crate) fn binds_to_team(instruction: Value) -> bool {
    matches!(entry_of(instruction), Some(Entry::Sharing | Entry::Barrier))
}

/// For each function, those that it calls.
fn call_graph(analysis: &Analysis<'_>) -> Vec<Vec<usize>> {
    let (program, mut callees) = (&analysis.program, vec![Vec::new(); analysis.program.bodies.len()]);
    for id in program.ids() {
        program[id].callers.iter().for_each(|&call| callees[program.owner(call).0].push(id.0));
    }
    callees
}

fn reached(edges: &[Vec<usize>], roots: impl Iterator<Item = FunctionId>) -> Vec<bool> {
    graph::reach(edges, roots.map(|id| id.0)).iter().map(Option::is_some).collect()
}

/// The pointers behind which an instruction only reads floats that have adjoints.
fn active_reads(analysis: &Analysis<'_>, instruction: Value) -> Vec<Value> {
    let pointers = match analysis.program.operation(instruction) {
        None if instruction.is(Op::Load) && analysis.is_active(instruction) => vec![instruction.operand(0)],
        Some(Operation::External(External::Copy { .. }))
            if analysis.leads_to_active(instruction.operand(0))
                && analysis.written_layout(instruction).1.has_float() =>
        {
            vec![instruction.operand(1)]
        }
        Some(Operation::Rule(applied)) if analysis.applies_rule(instruction) => {
            // A registered gradient may count all its arrays as updated, though it only reads some.
            let is_declared = !applied.rule.info().formula.is_empty();
            // A collective may update its buffer on one rank and only read it on another.
            let communicates = applied.effects.communication.is_some();
            let is_read = |role: &Role| match *role {
                Role::Memory { element, access, .. } => {
                    element.may_be_real() && (access == Access::Read || !is_declared || communicates && access.reads())
                }
                _ => false,
            };
            let roles = instruction.inputs().into_iter().zip(&applied.effects.operands);
            roles.filter(|(_, role)| is_read(role)).map(|(input, _)| input).collect()
        }
        _ => Vec::new(),
    };
    pointers.into_iter().filter(|&pointer| analysis.leads_to_active(pointer)).collect()
}

impl Analysis<'_> {
    /// Also has the functions differentiated that only wait, since the reverse sweep must wait there too.
    pub(super) fn follow_threads(&mut self) {
        if self.program.module.is_device() {
            return self.follow_device();
        }
        let (program, callees) = (&self.program, call_graph(self));
        let (callers, is_region) = (graph::reversed(&callees), |id: usize| is_region(program.bodies[id].function));
        let has = |id: FunctionId, test: &dyn Fn(Value) -> bool| program[id].cfg.instructions().any(test);
        let regions = || program.ids().filter(|id| is_region(id.0));
        let is_parallel = reached(&callees, regions().filter(|&id| self.needs_derivative(id)));
        let outside = |all: &Vec<usize>| all.iter().copied().filter(|&callee| !is_region(callee)).collect();
        let is_serial = reached(&callees.iter().map(outside).collect::<Vec<_>>(), [FunctionId::TOP].into_iter());

        let has_orphans = |id: FunctionId| is_serial[id.0] && has(id, &binds_to_team);
        let is_nested = |id: FunctionId| is_parallel[id.0] && callees[id.0].iter().any(|&callee| is_region(callee));
        let changes_teams = |callee: Function| callee.name().starts_with("omp_set_") && !callee.name().contains("lock");
        let mut threads = Threads {
            is_nested: program.ids().any(is_nested),
            has_orphans: program.ids().any(has_orphans),
            changes_teams: program.instructions().filter_map(Value::called_function).any(changes_teams),
            ..Threads::default()
        };
        let is_barrier = |call: Value| entry_of(call) == Some(Entry::Barrier);
        let is_mirrored = |&id: &FunctionId| {
            has_orphans(id) || is_parallel[id.0] && has(id, &|it| is_barrier(it) || hands_over(self, it))
        };
        let mirrored = reached(&callers, program.ids().filter(is_mirrored));
        (threads.is_parallel, threads.is_serial) = (is_parallel, is_serial);
        if threads.is_parallel.contains(&true) || threads.has_orphans {
            threads.is_shared = shared_objects(self);
            threads.ordered = program.instructions().filter_map(|it| ordered_address(self, it)).collect();
        }
        let waits = |&id: &FunctionId| is_region(id.0) || has(id, &|it| threads.waits_at(self, it));
        threads.waits = reached(&callers, program.ids().filter(|id| threads.is_parallel[id.0]).filter(waits));
        self.threads = threads;
        if self.request.mode == Mode::Reverse {
            self.differentiated.iter_mut().zip(mirrored).for_each(|(known, is_mirrored)| *known |= is_mirrored);
            self.threads.updates = updates(self);
        }
    }
}

/// What is not the function's own, and all that it hands to a team or to the others in one.
fn shared_objects(analysis: &Analysis<'_>) -> Vec<bool> {
    let (program, origins) = (&analysis.program, &analysis.origins);
    let is_open = |(object, &escapes): (&Object, &bool)| escapes || !object.is_own();
    let mut is_shared: Vec<bool> = origins.objects.iter().zip(&origins.escapes).map(is_open).collect();
    let shares =
        |call: &Value| call.called_function().is_some_and(is_region) || entry_of(*call) == Some(Entry::Broadcast);
    for argument in program.instructions().filter(shares).flat_map(Value::arguments) {
        origins.reachable(&analysis.cells, argument).into_iter().for_each(|object| is_shared[object] = true);
    }
    is_shared
}

/// The address, if the instruction begins an atomic operation that changes, or has, a derivative.
fn atomic_address(analysis: &Analysis<'_>, instruction: Value) -> Option<Value> {
    let pointer = match (atomics::part(instruction), instruction.op()) {
        (Some(Part::Begin { .. }), _) => instruction.operand(0),
        (None, Some(Op::Load)) if instruction.is_atomic() && analysis.is_active(instruction) => instruction.operand(0),
        (None, Some(Op::Store)) if instruction.is_atomic() && analysis.written_layout(instruction).1.has_float() => {
            instruction.operand(1)
        }
        _ => return None,
    };
    analysis.leads_to_active(pointer).then_some(pointer)
}

fn ordered_address(analysis: &Analysis<'_>, instruction: Value) -> Option<Value> {
    atomic_address(analysis, instruction)
        .filter(|_| atomics::part(instruction) != Some(Part::Begin { only_adds: true }))
}

/// The instructions that a team may run and that read shared floats with adjoints, each with its pointer.
fn shared_reads(analysis: &Analysis<'_>) -> Vec<(Value, Value)> {
    let (program, threads) = (&analysis.program, &analysis.threads);
    let mut reads: Vec<(Value, Value)> = Vec::new();
    for id in program.ids().filter(|&id| threads.is_parallel(id)) {
        for instruction in program[id].cfg.instructions().filter(|&it| program.returns_after(it)) {
            let shared = active_reads(analysis, instruction).into_iter().filter(|&at| threads.shares(analysis, at));
            reads.extend(shared.map(|at| (instruction, at)));
        }
    }
    reads
}

fn updates(analysis: &Analysis<'_>) -> FxHashMap<Value, Update> {
    let mut reads = shared_reads(analysis);
    reads.retain(|&(read, _)| !owners::is_overwritten(analysis, read));
    let owned = owners::of_own_iteration(analysis, &reads);
    reads.retain(|(read, _)| !owned.contains(read));
    let update =
        if reads.iter().all(|&(read, _)| can_be_atomic(analysis, read)) { Update::Atomic } else { Update::Locked };
    reads.into_iter().map(|(read, _)| (read, update)).collect()
}

/// A rule adds to shadows in its own way, and processors have no atomic sums of wide or misaligned floats.
fn can_be_atomic(analysis: &Analysis<'_>, read: Value) -> bool {
    let (layout, alignment) = match analysis.program.operation(read) {
        None => (analysis.cells.of_value(read), u64::from(read.alignment())),
        Some(Operation::External(_)) => (analysis.written_layout(read).1, 8),
        Some(_) => return false,
    };
    layout.runs.iter().all(|run| {
        let fits = |bytes: u64| [alignment, run.offset, layout.period].iter().all(|at| at.is_multiple_of(bytes));
        let is_narrow = |real: Precision| !matches!(real, Precision::Extended | Precision::Quad) && fits(real.bytes());
        run.field.real.is_none_or(|real| is_narrow(real) && !run.field.is_union() && run.field.mix == Mix::None)
    })
}

impl Threads {
    pub fn is_parallel(&self, function: FunctionId) -> bool {
        self.is_parallel[function.0]
    }

    pub fn is_serial(&self, function: FunctionId) -> bool {
        self.is_serial[function.0]
    }

    /// Whether two threads may reach the memory behind a pointer of a parallel function.
    pub fn shares(&self, analysis: &Analysis<'_>, pointer: Value) -> bool {
        analysis.origins.of(pointer).iter().any(|&object| self.is_shared[object])
    }

    /// For a load, a copy, or an operation with a rule.
    pub fn update(&self, read: Value) -> Update {
        self.updates.get(&read).copied().unwrap_or(Update::Plain)
    }

    /// What the plan says of each read of shared memory.
    pub fn remarks(&self, analysis: &Analysis<'_>) -> Vec<(Value, &'static str)> {
        let remark = |read: Value| match self.update(read) {
            Update::Plain => "no other thread adds to its adjoint",
            Update::Atomic => "its adjoint is atomic where two threads meet",
            Update::Locked => "its adjoint is added under a lock",
        };
        let reads = shared_reads(analysis).into_iter().filter(|_| analysis.request.mode == Mode::Reverse);
        let mut remarks: Vec<_> = reads.map(|(read, _)| (read, remark(read))).collect();
        remarks.dedup();
        remarks
    }

    /// Whether it is a call of the OpenMP library that does not keep a loop from being run again.
    pub fn may_repeat(&self, call: Value) -> bool {
        !self.changes_teams && openmp::is_repeatable(call)
    }

    pub fn has_atomic_updates(&self) -> bool {
        self.updates.values().next() == Some(&Update::Atomic)
    }

    /// Whether the instruction begins an atomic operation that must be one step together with its derivative.
    /// Sums need not, unless something else looks at them on the way.
    pub fn takes_turn(&self, analysis: &Analysis<'_>, instruction: Value) -> bool {
        let is_ordered = |pointer| self.ordered.iter().any(|&other| may_alias(analysis, pointer, other));
        (self.has_orphans || self.is_parallel(analysis.program.owner(instruction)))
            && atomic_address(analysis, instruction).is_some_and(is_ordered)
    }

    fn waits_at(&self, analysis: &Analysis<'_>, instruction: Value) -> bool {
        entry_of(instruction) == Some(Entry::Barrier)
            || self.is_device && device::meeting(instruction).is_some()
            || hands_over(analysis, instruction)
            || self.takes_turn(analysis, instruction)
    }

    /// Whether the reverse of the instruction waits for other threads, and so must keep its place.
    pub fn synchronises(&self, analysis: &Analysis<'_>, instruction: Value) -> bool {
        self.is_parallel(analysis.program.owner(instruction))
            && match analysis.program.operation(instruction) {
                Some(Operation::Call(callee)) => self.waits[callee.0],
                _ => self.waits_at(analysis, instruction),
            }
    }
}
