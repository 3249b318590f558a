//! What the sweeps do for threads: atomic operations, barriers, locks, and adjoints that two threads add to.

mod device;
pub(super) mod inside;
pub(super) mod teams;
mod windows;

pub(super) use self::windows::Windows;
use self::windows::{Opening, WindowId};
use super::bits;
use super::sweep::{Access, Step, Sweep};
use crate::analysis::threads::openmp::{Entry, entry_of};
use crate::analysis::threads::{Update, binds_to_team, handover};
use crate::llvm::{Builder, Function, IntPredicate, Value};
use crate::plan::Source;
use crate::prepare::atomics::{self, Part};
use crate::runtime::{self, footprints, openmp, turns};

/// A reverse step that has to do with no value's adjoint.
pub(super) enum ThreadStep {
    Barrier,
    /// A call of one of a GPU's barriers.
    Meeting(Function, Vec<Value>),
    /// Waits until the clock is back at this number.
    Turn(Value),
    Open(Opening),
    Close(WindowId),
}

fn is_set(b: &Builder, member: Value) -> Value {
    b.unequal(member, member.ty().zero())
}

impl Sweep<'_, '_> {
    fn is_parallel(&self) -> bool {
        self.analysis.threads.is_parallel(self.id)
    }

    /// Whether the reverse sweep comes back here, and on several threads.
    fn is_reversed_by_team(&self) -> bool {
        self.context.is_reverse() && self.is_parallel() && self.is_live()
    }

    fn member(&self) -> Value {
        self.context.tape.member(&self.b, self.tape())
    }

    fn take_turn(&mut self, instruction: Value) {
        if self.is_reversed_by_team() {
            let number = turns::draw(&self.b, self.member());
            self.add_step(instruction, Step::Threads(ThreadStep::Turn(number)));
        }
    }

    /// What goes before an instruction's own code.
    pub(super) fn begin_threaded(&mut self, instruction: Value) {
        let threads = &self.analysis.threads;
        if threads.is_device || !self.is_live() || !self.is_parallel() && !threads.has_orphans {
            return;
        }
        self.track_loops(instruction);
        if self.context.is_reverse() && threads.is_serial(self.id) && binds_to_team(instruction) {
            self.refuse_callers_team();
        }
        let takes_turn = threads.takes_turn(self.analysis, instruction);
        if takes_turn {
            openmp::lock(&self.b);
            self.holds_lock = true;
        }
        if takes_turn || handover(self.analysis, instruction).releases {
            self.take_turn(instruction);
        }
    }

    /// What goes after it.
    pub(super) fn end_threaded(&mut self, instruction: Value) {
        if !self.is_live() || !self.is_parallel() && !self.analysis.threads.has_orphans {
            return;
        }
        if self.analysis.threads.is_device {
            return self.mirror_meeting(instruction);
        }
        let (entry, part) = (entry_of(instruction), atomics::part(instruction));
        let is_single = part.is_none() && instruction.is_atomic();
        let unlocks = self.holds_lock && (part == Some(Part::End) || is_single && !self.is_in_atomic);
        match part {
            Some(Part::Begin { .. } | Part::End) => self.is_in_atomic = part != Some(Part::End),
            _ => self.track_access(instruction),
        }
        if instruction.is_call() && !instruction.ty().is_void() && instruction.operands().any(Value::is_thread_local) {
            // Another thread of the system may run this one's reverse sweep.
            self.define(self.copy_of(instruction), Source::Opaque);
        }
        if unlocks || handover(self.analysis, instruction).acquires {
            self.take_turn(instruction);
        }
        if unlocks {
            openmp::unlock(&self.b);
            self.holds_lock = false;
        }
        if entry == Some(Entry::Barrier) && self.is_reversed_by_team() {
            self.mirror_barrier(instruction);
        }
    }

    /// The calls of a gradient know nothing of each other, so they cannot share a loop.
    fn refuse_callers_team(&self) {
        let (b, name) = (&self.b, self.analysis.program.top().original.source_name());
        let message = format!(
            "`{name}` shares out work, or has a barrier, in a team that was started outside it; \
             request the gradient of the function that has the parallel region"
        );
        b.when(b.not(is_set(b, self.member())), || {
            b.when(b.icmp(IntPredicate::LLVMIntSGT, openmp::team_size(b), b.i32(1)), || runtime::fail(b, &message));
        });
    }

    fn mirror_barrier(&mut self, barrier: Value) {
        if self.context.has_footprints() {
            self.b.when(is_set(&self.b, self.member()), || {
                footprints::begin_phase(&self.b, &self.context.tape, self.tape())
            });
        }
        self.add_step(barrier, Step::Threads(ThreadStep::Barrier));
    }

    /// Emits the instruction, unless it is an ordinary one.
    pub(super) fn visit_threaded(&mut self, instruction: Value) -> bool {
        match atomics::part(instruction) {
            Some(Part::Begin { .. } | Part::End | Part::Loaded) => {}
            Some(Part::Store | Part::Term) if !self.is_live() => {}
            Some(Part::Term) => self.visit_term(instruction),
            None if self.is_live() && entry_of(instruction) == Some(Entry::Broadcast) => {
                self.visit_broadcast(instruction)
            }
            _ => return false,
        }
        true
    }

    /// `*pointer += term`, which leaves the adjoint of the memory as it is.
    fn visit_term(&mut self, ghost: Value) {
        let (term, pointer) = (ghost.operand(0), ghost.operand(1));
        let is_active = self.analysis.is_active(term) && self.analysis.leads_to_active(pointer);
        let Some(access) = self.access(pointer).filter(|_| is_active) else { return };
        if self.context.is_reverse() {
            return self.add_step(ghost, Step::Term(access));
        }
        for lane in 0..self.context.width {
            self.add_atomically(ghost, access.target(&self.b, lane, term.ty()), term, self.shadow(term, lane), &self.b);
        }
    }

    fn visit_broadcast(&mut self, call: Value) {
        self.place(call);
        if self.analysis.has_shadow(call) {
            let is_source = self.copy_of(call.operand(1));
            let shadows = self.lanes(|lane| openmp::broadcast(&self.b, self.shadow(call.operand(0), lane), is_source));
            self.set_shadows(call, shadows);
        }
    }
}

/// These stand in the reverse sweep, but for `add_atomically` in forward mode.
impl Sweep<'_, '_> {
    /// Adds each float of `term`, which is a derivative of `value`, to the memory that `access` has used.
    fn add_atomically(&self, access: Value, address: Value, value: Value, term: Value, b: &Builder) {
        for (offset, precision) in self.analysis.cells.of_value(value).floats() {
            let part = bits::part(b, term, offset, b.module.float(precision));
            runtime::add_atomically(b, b.offset(address, b.i64(offset as i64)), part, access.alignment());
        }
    }

    /// Adds to the shadow of what a load has read. `add_plainly` does so at an address that no other thread uses.
    pub(super) fn add_adjoint(
        &self,
        b: &Builder,
        load: Value,
        (access, lane): (&Access, usize),
        adjoint: Value,
        add_plainly: impl Fn(Value),
    ) {
        let address = access.target(b, lane, load.ty());
        match self.analysis.threads.update(load) {
            Update::Atomic => self
                .windows
                .add(b, (load, lane), address, add_plainly, || self.add_atomically(load, address, load, adjoint, b)),
            _ => self.exclusively(b, load, || add_plainly(address)),
        }
    }

    /// Runs the reverse step of an instruction that reads memory, under the lock if it needs that.
    pub(super) fn exclusively<T>(&self, b: &Builder, read: Value, step: impl FnOnce() -> T) -> T {
        let is_locked = self.analysis.threads.update(read) == Update::Locked;
        is_locked.then(|| openmp::lock(b));
        let result = step();
        is_locked.then(|| openmp::unlock(b));
        result
    }

    /// `tape` is the reverse sweep's.
    pub(super) fn reverse_threaded(&mut self, b: &Builder, tape: Value, step: ThreadStep) {
        let member = || self.context.tape.member(b, tape);
        match step {
            ThreadStep::Barrier => b.when(is_set(b, member()), || {
                if self.context.has_footprints() {
                    footprints::leave_phase(b, member());
                    footprints::show(b, member());
                }
                openmp::barrier(b);
            }),
            ThreadStep::Meeting(barrier, arguments) => _ = b.call(barrier, &arguments),
            ThreadStep::Turn(number) => turns::wait_for(b, member(), number),
            ThreadStep::Open(opening) => self.windows.open(b, member(), opening),
            ThreadStep::Close(id) => self.windows.close(b, id),
        }
    }
}
