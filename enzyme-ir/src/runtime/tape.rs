//! The tape: memory that lasts until a gradient is done, a stack of records, and frees that are put off.
//!
//! The kept tape serves these from chunks that outlive the call, so a warm gradient makes no
//! allocation and takes no page fault. The heap tape takes a block for each and gives each place in
//! the code a list of its own, so that every block has one type and can be differentiated again.
//! Every operation but `open` and `close` is straight-line code.

pub(super) mod threads;

use std::cell::{Cell, RefCell};

use self::threads::Task;
use super::chunks::{self, KEPT_CHAINS, STATE_BYTES};
use super::handles::Table;
use super::heirs::Log;
use super::settings::Setting;
use super::snapshot::Snapshot;
use super::{allocate, fail, free, free_symbol, helper, report_tape_store, zero_shadow};
use crate::llvm::{Builder, Module, Op, Place, Type, Value};

/// The function with which users give the kept chunks back to the system.
const RELEASE: &str = "enzyme_rules_release_tape";
const ARENA: usize = 0;
const STACK: usize = 1;
/// A list's record begins with its link, and keeps what follows aligned.
const LINK_BYTES: i64 = 16;

/// Where records of one type are pushed and popped.
#[derive(Clone, Copy)]
pub(crate) struct Stack(Option<usize>);

enum List {
    Records,
    /// No list, but a word of the state that has another use.
    Word,
    /// Addresses and sizes.
    Shadows,
    /// The arguments of calls to make when the gradient is done.
    Calls {
        callee: Value,
        ty: Type,
    },
}

impl List {
    /// Makes the call that a record stands for, if any.
    fn call(&self, b: &Builder, record: Value) {
        if let List::Calls { callee, ty } = *self {
            let layout = b.module.structure(&ty.parameters());
            let field = |index| {
                b.load(
                    layout.member(index),
                    b.offset(record, b.i64(LINK_BYTES + b.module.offset_of(layout, index) as i64)),
                )
            };
            b.call_as(ty, callee, &(0..layout.count()).map(field).collect::<Vec<_>>());
        }
    }
}

pub(crate) struct Tape {
    is_kept: bool,
    /// Whether the state outlives the call that opens it.
    is_suspended: Cell<bool>,
    used_regions: Cell<[bool; 2]>,
    lists: RefCell<Vec<List>>,
    teams: Option<threads::Teams>,
    /// The first of the words of a table of handles.
    handles: Cell<Option<usize>>,
    /// The same for the log of blocks that are replaced.
    heirs: Cell<Option<usize>>,
}

impl Tape {
    pub fn new(is_kept: bool) -> Tape {
        Tape {
            is_kept,
            is_suspended: Cell::default(),
            used_regions: Cell::default(),
            lists: RefCell::default(),
            teams: None,
            handles: Cell::default(),
            heirs: Cell::default(),
        }
    }

    pub fn is_used(&self) -> bool {
        self.used_regions.get().contains(&true) || !self.lists.borrow().is_empty()
    }

    fn region(&self, b: &Builder, state: Value, region: usize) -> Value {
        let mut used = self.used_regions.get();
        used[region] = true;
        self.used_regions.set(used);
        b.offset(state, b.i64(region as i64 * STATE_BYTES))
    }

    fn head_offset(&self, list: usize) -> i64 {
        (if self.is_kept { 2 * STATE_BYTES } else { 0 }) + 8 * list as i64
    }

    fn add_list(&self, list: List) -> usize {
        self.lists.borrow_mut().push(list);
        self.lists.borrow().len() - 1
    }

    /// Some words of the state. `first` remembers which.
    fn words(&self, b: &Builder, state: Value, first: &Cell<Option<usize>>, count: usize) -> Value {
        if first.get().is_none() {
            first.set(Some(self.add_list(List::Word)));
            (1..count).for_each(|_| _ = self.add_list(List::Word));
        }
        b.offset(state, b.i64(self.head_offset(first.get().unwrap_or_default())))
    }

    pub fn handles(&self, b: &Builder, state: Value, width: usize) -> Table {
        Table { state: self.words(b, state, &self.handles, Table::WORDS), width }
    }

    pub fn heirs(&self, b: &Builder, state: Value) -> Log {
        Log(self.words(b, state, &self.heirs, Log::WORDS))
    }

    /// Puts a new record in front of a list, and gives the place for its contents.
    fn link(&self, b: &Builder, state: Value, list: usize, bytes: u64) -> Value {
        let (head, size) = (b.offset(state, b.i64(self.head_offset(list))), b.i64(LINK_BYTES + bytes as i64));
        let record = if self.is_kept { self.reserve(b, state, size) } else { allocate(b, size) };
        report_tape_store(b, b.store(b.load(b.module.pointer(), head), record));
        b.store(record, head);
        b.offset(record, b.i64(LINK_BYTES))
    }

    /// Uninitialised memory, aligned to 16 bytes.
    pub fn reserve(&self, b: &Builder, state: Value, bytes: Value) -> Value {
        if self.is_kept {
            let padded = b.call_intrinsic("llvm.uadd.sat", &[bytes.ty()], &[bytes, b.i64(15)]);
            return chunks::take(b, self.region(b, state, ARENA), b.binary(Op::And, padded, b.i64(-16)));
        }
        let (block, ty) = (allocate(b, bytes), b.module.void().function(&[b.module.pointer()]));
        self.defer(b, state, b.module.declare(&free_symbol(b), ty).value(), ty, &[block]);
        block
    }

    /// Zeroed memory that LLVM knows to be distinct from all else.
    pub fn reserve_shadow(&self, builder: &Builder, state: Value, bytes: Value) -> Value {
        if !self.is_kept || Setting::Zero.of(builder).is_some() {
            return zero_shadow(builder, self.reserve(builder, state, bytes), bytes);
        }
        self.used_regions.set([true, self.used_regions.get()[STACK]]);
        let ty = builder.module.pointer().function(&[state.ty(), bytes.ty()]);
        let function = helper(builder.module, "enzyme.tape.shadow", ty, |b, parameters| {
            // Inlining would lose `noalias`. Long arrays start on a cache line.
            b.function().value().mark(Place::Function, &["noinline", "willreturn"]).mark(Place::Result, &["noalias"]);
            let (bytes, is_long) =
                (parameters[1], b.icmp(crate::llvm::IntPredicate::LLVMIntUGE, parameters[1], b.i64(256)));
            let slack = b.select(is_long, b.i64(48), b.i64(0));
            let block =
                self.reserve(b, parameters[0], b.call_intrinsic("llvm.uadd.sat", &[bytes.ty()], &[bytes, slack]));
            let start =
                b.offset(block, b.binary(Op::And, b.sub(b.i64(0), b.cast(Op::PtrToInt, block, bytes.ty())), slack));
            b.clear(start, bytes);
            b.ret(Some(start));
        });
        builder.call(function, &[state, bytes])
    }

    pub fn stack(&self) -> Stack {
        Stack((!self.is_kept).then(|| self.add_list(List::Records)))
    }

    /// The place for a record, aligned to 4 bytes. `bytes` is a positive multiple of 4.
    pub fn push(&self, b: &Builder, state: Value, stack: Stack, bytes: u64) -> Value {
        match stack.0 {
            Some(list) => self.link(b, state, list, bytes),
            None => chunks::take(b, self.region(b, state, STACK), b.i64(bytes as i64)),
        }
    }

    /// Lets `read` see the last record, which must be of this stack, and drops it.
    pub fn pop(&self, b: &Builder, state: Value, stack: Stack, bytes: u64, read: impl FnOnce(Value)) {
        let Some(list) = stack.0 else {
            return read(chunks::give_back(b, self.region(b, state, STACK), b.i64(bytes as i64)));
        };
        let head = b.offset(state, b.i64(self.head_offset(list)));
        let record = b.load(b.module.pointer(), head);
        b.store(b.load(b.module.pointer(), record), head);
        read(b.offset(record, b.i64(LINK_BYTES)));
        free(b, record);
    }

    /// Puts a call off until the gradient is done.
    pub fn defer(&self, b: &Builder, state: Value, callee: Value, ty: Type, arguments: &[Value]) {
        let is_same =
            |list: &List| matches!(*list, List::Calls { callee: known, ty: same } if known == callee && same == ty);
        let shared = self.lists.borrow().iter().take_while(|_| self.is_kept).position(is_same);
        let (list, record) =
            (shared.unwrap_or_else(|| self.add_list(List::Calls { callee, ty })), b.module.structure(&ty.parameters()));
        let contents = self.link(b, state, list, b.module.size_of(record));
        for (&argument, index) in arguments.iter().zip(0..) {
            let address = b.offset(contents, b.i64(b.module.offset_of(record, index) as i64));
            report_tape_store(b, b.store(argument, address));
        }
    }

    /// A copy of the state, to rewind to. All that puts calls off must have been emitted.
    pub fn mark(&self, b: &Builder, state: Value) -> Value {
        let bytes = self.state_bytes();
        let mark = b.slot(b.module.pointer().array(bytes as u64 / 8)).named("mark");
        b.copy_bytes(mark, state, b.i64(bytes));
        self.for_teams(b, Task::Mark, state, &[]);
        mark
    }

    /// Makes the calls that were put off since the mark, and gives back what was reserved.
    pub fn rewind(&self, b: &Builder, state: Value, mark: Value) {
        self.for_teams(b, Task::Rewind, state, &[]);
        for (index, list) in self.lists.borrow().iter().enumerate().filter(|(_, list)| !matches!(list, List::Word)) {
            let [head, marked] = [state, mark].map(|base| b.offset(base, b.i64(self.head_offset(index))));
            let [first, end] = [head, marked].map(|address| b.load(b.module.pointer(), address));
            chunks::walk_until(b, first, end, |record| list.call(b, record));
            b.store(end, head);
        }
        chunks::rewind(b, self.region(b, state, ARENA), self.region(b, mark, ARENA));
    }

    /// Makes the state. All other code must have been emitted, since its size depends on that.
    pub fn open(&self, b: &Builder) -> Value {
        let state = self.state_slot(b);
        self.open_at(b, state);
        state
    }

    /// Room for the state, on the same condition.
    pub fn state_slot(&self, b: &Builder) -> Value {
        b.slot(b.module.pointer().array(self.state_bytes() as u64 / 8)).named("tape")
    }

    fn open_at(&self, b: &Builder, state: Value) {
        b.clear(state, b.i64(self.state_bytes()));
        for region in [ARENA, STACK].into_iter().filter(|&region| self.used_regions.get()[region]) {
            if !b.module.is_device() {
                chunks::claim(b, self.region(b, state, region), chunks::kept_chain(b.module, KEPT_CHAINS[region]));
            } else if !self.is_suspended.get() {
                chunks::begin_on_stack(b, self.region(b, state, region));
            }
        }
    }

    /// Makes the calls that were put off, and gives all memory back. Records are left only if `is_unwinding`.
    pub fn close(&self, b: &Builder, state: Value, is_unwinding: bool) {
        self.close_into(b, state, is_unwinding, |region| chunks::kept_chain(b.module, KEPT_CHAINS[region]));
    }

    /// `kept` gives the place where the chunks of a region wait for the next call.
    fn close_into(&self, b: &Builder, state: Value, is_unwinding: bool, kept: impl Fn(usize) -> Value) {
        self.for_teams(b, Task::Close, state, &[]);
        self.heirs.get().into_iter().for_each(|_| self.heirs(b, state).release(b));
        for (index, list) in self
            .lists
            .borrow()
            .iter()
            .enumerate()
            .filter(|(_, list)| is_unwinding && !matches!(list, List::Word) || matches!(list, List::Calls { .. }))
        {
            chunks::walk(b, b.load(b.module.pointer(), b.offset(state, b.i64(self.head_offset(index)))), |record| {
                list.call(b, record);
                if !self.is_kept {
                    free(b, record);
                }
            });
        }
        for region in [ARENA, STACK].into_iter().filter(|&region| self.used_regions.get()[region]) {
            match b.module.is_device() {
                true => chunks::free_all(b, self.region(b, state, region), !self.is_suspended.get()),
                false => chunks::release(b, self.region(b, state, region), kept(region)),
            }
        }
    }
}

/// A split gradient hands its state over between the sweeps, after a word that says whose it is.
impl Tape {
    pub fn is_kept(&self) -> bool {
        self.is_kept
    }

    fn state_bytes(&self) -> i64 {
        self.head_offset(self.lists.borrow().len())
    }

    /// As `open`, for a state that will be suspended.
    pub fn open_for_suspending(&self, b: &Builder) -> Value {
        self.used_regions.set([self.is_kept, self.used_regions.get()[STACK]]);
        self.is_suspended.set(true);
        self.open(b)
    }

    /// Moves the state off the stack, and gives the pointer that callers know as the tape.
    pub fn suspend(&self, b: &Builder, state: Value, owner: Value) -> Value {
        let size = b.i64(LINK_BYTES + self.state_bytes());
        let tape = if self.is_kept { self.reserve(b, state, size) } else { allocate(b, size) };
        b.store(owner, tape);
        for offset in (0..self.state_bytes()).step_by(8) {
            let word = b.load(b.module.pointer(), b.offset(state, b.i64(offset)));
            report_tape_store(b, b.store(word, b.offset(tape, b.i64(LINK_BYTES + offset))));
        }
        tape
    }

    /// A copy of the state on the stack. If `is_last`, the copy must be closed, and the tape is spent.
    pub fn resume(&self, b: &Builder, tape: Value, owner: Value, is_last: bool, complaint: &str) -> Value {
        let pointer = b.module.pointer();
        b.when(b.equal(tape, pointer.zero()), || fail(b, complaint));
        b.when(b.unequal(b.load(pointer, tape), owner), || fail(b, complaint));
        let state = self.state_slot(b);
        for offset in (0..self.state_bytes()).step_by(8) {
            b.store(b.load(pointer, b.offset(tape, b.i64(LINK_BYTES + offset))), b.offset(state, b.i64(offset)));
        }
        if is_last {
            b.store(pointer.zero(), tape);
            (!self.is_kept).then(|| free(b, tape));
        }
        state
    }

    /// Notes a shadow on the heap that only the derivative knows of, so that `preserving` covers it.
    pub fn note_shadow(&self, b: &Builder, state: Value, shadow: Value, bytes: Value) {
        if self.is_kept {
            let contents = self.link(b, state, self.add_list(List::Shadows), 16);
            b.store(shadow, contents);
            b.store(bytes, b.offset(contents, b.i64(8)));
        }
    }

    /// Runs a reverse sweep on a kept tape, and puts back what it changes there.
    pub fn preserving<T>(&self, b: &Builder, state: Value, sweep: impl FnOnce() -> T) -> T {
        let snapshot = Snapshot::new(b);
        self.save(b, state, &snapshot);
        let result = sweep();
        snapshot.restore();
        result
    }

    fn save(&self, b: &Builder, state: Value, snapshot: &Snapshot<'_>) {
        self.for_teams(b, Task::Save, state, &[snapshot.head]);
        for region in [ARENA, STACK].into_iter().filter(|&region| self.used_regions.get()[region]) {
            snapshot.save_region(self.region(b, state, region));
        }
        for (list, _) in self.lists.borrow().iter().enumerate().filter(|(_, list)| matches!(list, List::Shadows)) {
            chunks::walk(b, chunks::get(b, state, self.head_offset(list)), |record| {
                let bytes = b.load(b.module.int(64), b.offset(record, b.i64(LINK_BYTES + 8)));
                snapshot.save(chunks::get(b, record, LINK_BYTES), bytes);
            });
        }
    }
}

/// Split forward mode reads its records in the order in which they were pushed.
impl Tape {
    /// Opens a state that will be suspended.
    pub fn open_queue(&self, b: &Builder, state: Value) {
        self.used_regions.set([self.is_kept; 2]);
        self.open_at(b, state);
    }

    /// Goes back to the first record of a resumed state. Chunks are walked again, and lists are turned round.
    pub fn start_dequeuing(&self, b: &Builder, state: Value) {
        if self.is_kept {
            return chunks::restart(b, self.region(b, state, STACK));
        }
        for (list, _) in self.lists.borrow().iter().enumerate().filter(|(_, list)| matches!(list, List::Records)) {
            let (head, last) = (self.head_offset(list), chunks::get(b, state, self.head_offset(list)));
            chunks::set(b, state, head, b.module.pointer().zero());
            chunks::walk(b, last, |record| {
                b.store(chunks::get(b, state, head), record);
                chunks::set(b, state, head, record);
            });
        }
    }

    /// Lets `read` see the next record, which must be of this stack.
    pub fn dequeue(&self, b: &Builder, state: Value, stack: Stack, bytes: u64, read: impl FnOnce(Value)) {
        if self.is_kept { read(self.push(b, state, stack, bytes)) } else { self.pop(b, state, stack, bytes, read) }
    }
}

/// What the second half of the function's derivative says of a tape that is not its own.
pub(crate) fn complaint(name: &str) -> String {
    format!("the tape for `{name}` has been used up, or comes from another request or module")
}

/// Defines `void enzyme_rules_release_tape(void)` if the module keeps a tape or declares the function.
pub(crate) fn define_release(module: Module) {
    let ty = module.void().function(&[]);
    let is_kept = KEPT_CHAINS.iter().any(|name| module.global(name).is_some());
    let function = if is_kept { Some(module.declare(RELEASE, ty)) } else { module.function(RELEASE) };
    if let Some(function) = function.filter(|it| !it.has_body() && it.ty().result().is_void() && !module.is_device()) {
        function.value().make_shared();
        function.clear_metadata();
        let b = Builder::new(module);
        b.at_end(function.add_block("entry"));
        KEPT_CHAINS.iter().for_each(|name| {
            chunks::free_chain(&b, b.exchange(chunks::kept_chain(module, name), module.pointer().zero()))
        });
        threads::free_kept_chains(&b);
        b.ret(None);
    }
}
