//! The tapes of the threads in a team.
//!
//! A tape has a table of *members*, one for each thread of the teams that its owner starts. A member holds a tape in
//! turn, and lasts until the gradient is done. So thread k of all regions fills one tape, and empties it backwards.

use super::{ARENA, List, STACK, Tape};
use crate::llvm::{Builder, Function, IntPredicate, Module, Op, Value};
use crate::runtime::chunks::{self, get, is_set, set};
use crate::runtime::snapshot::Snapshot;
use crate::runtime::{allocate, free, openmp};

/// The words of a member: the counter that orders the team's turns, and the table of the team.
pub(in crate::runtime) const CLOCK: i64 = 0;
pub(in crate::runtime) const TEAM: i64 = 8;
pub(in crate::runtime) const TEAM_SIZE: i64 = 16;
/// Four words for the [footprints](crate::runtime::footprints).
pub(in crate::runtime) const FOOTPRINTS: i64 = 24;
/// Other threads read what comes before, so the tape's state keeps a cache line away from that, and from the next block.
const STATE: i64 = 128;
const PADDING: i64 = 64;

/// The words of a table: its length, and then the members or nulls.
const MEMBERS: i64 = 8;

/// Threads with higher numbers share the places where chunks are kept from call to call.
const KEPT_THREADS: i64 = 256;
const KEPT: &str = "enzyme.kept_threads.v1";

pub(super) struct Teams {
    /// The lists whose heads hold the table, and the member that the tape is part of.
    table: usize,
    member: usize,
    /// One for each task. They are defined last, when the size of a state is known.
    functions: [Function; 4],
}

/// What is done to all members of a table.
#[derive(Clone, Copy)]
pub(super) enum Task {
    Close,
    /// It takes the head of a snapshot too.
    Save,
    /// A member keeps its mark behind its state. One that is made later has the mark of an empty tape.
    Mark,
    Rewind,
}

impl Task {
    const ALL: [Task; 4] = [Task::Close, Task::Save, Task::Mark, Task::Rewind];
}

fn kept_chains(module: Module) -> Value {
    module.global(KEPT).unwrap_or_else(|| {
        let global = module.add_global(KEPT, module.pointer().array(2 * KEPT_THREADS as u64).zero()).aligned(8);
        global.make_shared();
        global
    })
}

fn kept_chain(b: &Builder, thread: Value, region: usize) -> Value {
    let place = b.add(b.mul(b.binary(Op::URem, thread, b.i64(KEPT_THREADS)), b.i64(2)), b.i64(region as i64));
    b.index(b.module.pointer(), kept_chains(b.module), place)
}

pub(super) fn free_kept_chains(b: &Builder) {
    b.repeat(b.i64(2 * KEPT_THREADS), |place| {
        let chain = b.index(b.module.pointer(), kept_chains(b.module), place);
        chunks::free_chain(b, b.exchange(chain, b.module.pointer().zero()));
    });
}

fn length(b: &Builder, table: Value) -> Value {
    let slot = b.store(b.i64(0), b.slot(b.module.int(64))).operand(1);
    b.when(is_set(b, table), || _ = b.store(b.load(b.module.int(64), table), slot));
    b.load(b.module.int(64), slot)
}

/// Where a table holds the member of a thread.
pub(in crate::runtime) fn place_of(b: &Builder, table: Value, thread: Value) -> Value {
    b.index(b.module.pointer(), b.offset(table, b.i64(MEMBERS)), thread)
}

fn for_each_member(b: &Builder, table: Value, body: impl FnOnce(Value, Value)) {
    b.repeat(length(b, table), |thread| {
        let member = b.load(b.module.pointer(), place_of(b, table, thread));
        b.when(is_set(b, member), || body(thread, member));
    });
}

impl Tape {
    /// `declare` makes a function of this role that takes so many pointers. It gets its body from
    /// [`define_teams`](Self::define_teams).
    pub fn with_teams(self, declare: impl Fn(&str, usize) -> Function) -> Tape {
        let roles = [("close_team", 1), ("save_team", 2), ("mark_team", 1), ("rewind_team", 1)];
        let functions = roles.map(|(role, pointers)| declare(role, pointers));
        self.used_regions.set([self.is_kept; 2]);
        let [table, member] = [(); 2].map(|()| self.add_list(List::Word));
        Tape { teams: Some(Teams { table, member, functions }), ..self }
    }

    pub fn has_teams(&self) -> bool {
        self.teams.is_some()
    }

    fn teams(&self) -> &Teams {
        self.teams.as_ref().expect("a derivative with parallel regions")
    }

    fn table_place(&self, b: &Builder, state: Value) -> Value {
        b.offset(state, b.i64(self.head_offset(self.teams().table)))
    }

    pub fn table(&self, b: &Builder, state: Value) -> Value {
        b.load(b.module.pointer(), self.table_place(b, state))
    }

    /// Null outside all regions.
    pub fn member(&self, b: &Builder, state: Value) -> Value {
        self.teams.as_ref().map_or(b.module.pointer().zero(), |teams| get(b, state, self.head_offset(teams.member)))
    }

    /// How many threads the table has room for.
    pub fn room_for_threads(&self, b: &Builder, state: Value) -> Value {
        length(b, self.table(b, state))
    }

    /// For all threads of a new team, of which the library tells the size only now. `room` is what it was before.
    pub fn make_room(&self, b: &Builder, parent: Value, room: Value, thread: Value, size: Value) {
        b.when(b.icmp(IntPredicate::LLVMIntUGT, size, room), || {
            b.when(b.equal(thread, b.i64(0)), || {
                let (old, pointer) = (self.table(b, parent), b.module.pointer());
                let new = allocate(b, b.add(b.mul(size, b.i64(8)), b.i64(MEMBERS)));
                b.store(size, new);
                b.repeat(size, |at| _ = b.store(pointer.zero(), place_of(b, new, at)));
                b.repeat(room, |at| _ = b.store(b.load(pointer, place_of(b, old, at)), place_of(b, new, at)));
                b.when(is_set(b, old), || free(b, old));
                b.store(new, self.table_place(b, parent));
            });
            openmp::barrier(b);
        });
    }

    /// Gives a thread the state of its tape, which is made when it first asks.
    pub fn join(&self, b: &Builder, parent: Value, thread: Value, size: Value, clock: Value) -> Value {
        let (table, pointer) = (self.table(b, parent), b.module.pointer());
        let place = place_of(b, table, thread);
        b.when(b.equal(b.load(pointer, place), pointer.zero()), || {
            let bytes = b.i64(STATE + 2 * self.state_bytes() + PADDING);
            let member = b.clear(allocate(b, bytes), bytes).operand(0);
            let state = b.offset(member, b.i64(STATE));
            for region in [ARENA, STACK].into_iter().filter(|_| self.is_kept) {
                chunks::claim(b, self.region(b, state, region), kept_chain(b, thread, region));
            }
            set(b, state, self.head_offset(self.teams().member), member);
            b.store(member, place);
        });
        let member = b.load(pointer, place);
        [(CLOCK, clock), (TEAM, table), (TEAM_SIZE, size)].into_iter().for_each(|(word, it)| set(b, member, word, it));
        b.offset(member, b.i64(STATE))
    }

    /// Does to the tapes of the threads what is being done to this one. `more` follows the table as arguments.
    pub(super) fn for_teams(&self, b: &Builder, task: Task, state: Value, more: &[Value]) {
        if let Some(teams) = &self.teams {
            b.call(teams.functions[task as usize], &[&[self.table(b, state)], more].concat());
        }
    }

    /// All that puts calls off must have been emitted.
    pub fn define_teams(&self) -> [Function; 4] {
        for (task, function) in Task::ALL.into_iter().zip(self.teams().functions) {
            let (b, table) = (&Builder::new(function.module()), function.first_parameter());
            b.at_end(function.add_block("entry"));
            for_each_member(b, table, |thread, member| {
                let (state, bytes) = (b.offset(member, b.i64(STATE)), self.state_bytes());
                let mark = b.offset(state, b.i64(bytes));
                match task {
                    Task::Close => {
                        self.close_into(b, state, true, |region| kept_chain(b, thread, region));
                        free(b, member);
                    }
                    _ if !self.is_kept => {}
                    Task::Save => {
                        let snapshot = Snapshot::continued(b, function.parameters()[1]);
                        snapshot.save(member, b.i64(STATE + bytes));
                        self.save(b, state, &snapshot);
                    }
                    Task::Mark => {
                        b.copy_bytes(mark, state, b.i64(bytes));
                        self.for_teams(b, task, state, &[]);
                    }
                    Task::Rewind => self.rewind(b, state, mark),
                }
            });
            if let Task::Close = task {
                b.when(is_set(b, table), || free(b, table));
            }
            b.ret(None);
        }
        self.teams().functions
    }
}
