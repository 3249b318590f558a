//! A region of the kept tape: a chain of heap chunks that is filled from the front.
//!
//! Between calls the chain hangs in a global. A call claims it by an atomic exchange, and one that
//! finds nothing there starts a chain of its own, so the code is reentrant and thread-safe.
//! A GPU has too many threads for that. There a chain begins on the stack, and nothing is kept.

use super::{allocate, free, helper};
use crate::llvm::{Builder, Function, IntPredicate, Module, Op, Place, Value};

/// The words of a region's state, which is on the stack.
pub(super) const TOP: i64 = 0;
const END: i64 = 8;
const BEGIN: i64 = 16;
pub(super) const CHUNK: i64 = 24;
const FIRST: i64 = 32;
pub(super) const STATE_BYTES: i64 = 40;

/// The words of a chunk's header. Modules share chains, so a change here needs new global names.
const NEXT: i64 = 0;
pub(super) const PREVIOUS: i64 = 8;
const CAPACITY: i64 = 16;
pub(super) const TOP_BEFORE: i64 = 24;
pub(super) const HEADER_BYTES: i64 = 32;
pub(super) const KEPT_CHAINS: [&str; 2] = ["enzyme.kept_arena.v1", "enzyme.kept_stack.v1"];

const SMALLEST_CHUNK: i64 = 64 << 10;
/// Each of some hundred thousand threads may have one.
const DEVICE_CHUNK: i64 = 1 << 10;
const LARGEST_SPARE_CHUNK: i64 = 64 << 20;
/// What one region keeps for the next call, at most.
const KEPT_BYTES: i64 = 512 << 20;

pub(super) fn get(b: &Builder, record: Value, field: i64) -> Value {
    b.load(b.module.pointer(), b.offset(record, b.i64(field)))
}

pub(super) fn set(b: &Builder, record: Value, field: i64, value: Value) {
    b.store(value, b.offset(record, b.i64(field)));
}

fn capacity(b: &Builder, chunk: Value) -> Value {
    b.load(b.module.int(64), b.offset(chunk, b.i64(CAPACITY)))
}

pub(super) fn is_set(b: &Builder, pointer: Value) -> Value {
    b.unequal(pointer, pointer.ty().zero())
}

fn exceeds(b: &Builder, first: Value, second: Value) -> Value {
    b.icmp(IntPredicate::LLVMIntUGT, first, second)
}

/// Runs `body` on each record of a list that is linked through its first word. It may free the record.
pub(super) fn walk(b: &Builder, first: Value, body: impl FnOnce(Value)) {
    walk_until(b, first, first.ty().zero(), body);
}

/// As `walk`, but stops before the record `end`.
pub(super) fn walk_until(b: &Builder, first: Value, end: Value, body: impl FnOnce(Value)) {
    let (before, [test, turn, done]) =
        (b.block(), ["walk", "record", "walked"].map(|name| b.function().add_block(name)));
    b.close(test);
    let record = b.phi(first.ty());
    b.branch(b.unequal(record, end), turn, done);
    let next = get(b.at_end(turn), record, NEXT);
    body(record);
    record.add_incoming(first, before);
    record.add_incoming(next, b.block());
    b.jump(test);
    b.at_end(done);
}

pub(super) fn free_chain(builder: &Builder, first: Value) {
    let ty = builder.module.void().function(&[first.ty()]);
    let function = helper(builder.module, "enzyme.tape.free", ty, |b, parameters| {
        b.function().value().mark(Place::Function, &["cold", "noinline"]);
        walk(b, parameters[0], |chunk| free(b, chunk));
        b.ret(None);
    });
    builder.when(is_set(builder, first), || _ = builder.call(function, &[first]));
}

fn enter(b: &Builder, region: Value, chunk: Value) -> Value {
    let begin = b.offset(chunk, b.i64(HEADER_BYTES));
    set(b, region, CHUNK, chunk);
    set(b, region, BEGIN, begin);
    set(b, region, END, b.offset(begin, capacity(b, chunk)));
    begin
}

/// Moves on to a chunk with room for `bytes`, and gives its start.
fn advance(module: Module) -> Function {
    helper(
        module,
        "enzyme.tape.advance",
        module.pointer().function(&[module.pointer(), module.int(64)]),
        |b, parameters| {
            b.function().value().mark(Place::Function, &["cold", "noinline"]);
            let (region, bytes, null) = (parameters[0], parameters[1], module.pointer().zero());
            let current = get(b, region, CHUNK);
            let link = b.select(is_set(b, current), current, b.offset(region, b.i64(FIRST)));
            let next = get(b, link, NEXT);
            b.when(is_set(b, next), || {
                b.when(exceeds(b, bytes, capacity(b, next)), || {
                    free_chain(b, next);
                    set(b, link, NEXT, null);
                });
            });
            b.when(b.equal(get(b, link, NEXT), null), || {
                let [begin, end] = [BEGIN, END].map(|field| b.cast(Op::PtrToInt, get(b, region, field), bytes.ty()));
                let bound = |name, first, second| b.call_intrinsic(name, &[bytes.ty()], &[first, second]);
                let doubled = bound("llvm.umin", b.mul(b.sub(end, begin), b.i64(2)), b.i64(LARGEST_SPARE_CHUNK));
                let smallest = if module.is_device() { DEVICE_CHUNK } else { SMALLEST_CHUNK };
                let size = bound("llvm.umax", bytes, bound("llvm.umax", doubled, b.i64(smallest)));
                let chunk = allocate(b, bound("llvm.uadd.sat", size, b.i64(HEADER_BYTES)));
                [(NEXT, null), (PREVIOUS, current), (CAPACITY, size)]
                    .into_iter()
                    .for_each(|(field, value)| set(b, chunk, field, value));
                set(b, link, NEXT, chunk);
            });
            let chunk = get(b, link, NEXT);
            set(b, chunk, TOP_BEFORE, get(b, region, TOP));
            b.ret(Some(enter(b, region, chunk)));
        },
    )
}

/// Takes `bytes` from the top.
pub(super) fn take(builder: &Builder, region: Value, bytes: Value) -> Value {
    let module = builder.module;
    let function =
        helper(module, "enzyme.tape.take", module.pointer().function(&[region.ty(), bytes.ty()]), |b, parameters| {
            b.function().value().mark(Place::Function, &["alwaysinline"]);
            let (region, bytes, start) = (parameters[0], parameters[1], b.slot(module.pointer()));
            let top = get(b, region, TOP);
            b.store(top, start);
            let [used, end] = [top, get(b, region, END)].map(|address| b.cast(Op::PtrToInt, address, bytes.ty()));
            b.when(exceeds(b, bytes, b.sub(end, used)), || _ = b.store(b.call(advance(module), parameters), start));
            let start = b.load(module.pointer(), start);
            set(b, region, TOP, b.offset(start, bytes));
            b.ret(Some(start));
        });
    builder.call(function, &[region, bytes])
}

/// Undoes the last `take`, which was of `bytes`, and gives the same address.
pub(super) fn give_back(builder: &Builder, region: Value, bytes: Value) -> Value {
    let module = builder.module;
    let retreat = helper(module, "enzyme.tape.retreat", module.void().function(&[region.ty()]), |b, parameters| {
        b.function().value().mark(Place::Function, &["cold", "noinline"]);
        let (region, emptied) = (parameters[0], get(b, parameters[0], CHUNK));
        enter(b, region, get(b, emptied, PREVIOUS));
        set(b, region, TOP, get(b, emptied, TOP_BEFORE));
        b.ret(None);
    });
    let function = helper(
        module,
        "enzyme.tape.give_back",
        module.pointer().function(&[region.ty(), bytes.ty()]),
        |b, parameters| {
            b.function().value().mark(Place::Function, &["alwaysinline"]);
            let region = parameters[0];
            b.when(b.equal(get(b, region, TOP), get(b, region, BEGIN)), || _ = b.call(retreat, &[region]));
            let start = b.offset(get(b, region, TOP), b.sub(b.i64(0), parameters[1]));
            set(b, region, TOP, start);
            b.ret(Some(start));
        },
    );
    builder.call(function, &[region, bytes])
}

/// Gives back all that was taken since the state was copied to `earlier`.
pub(super) fn rewind(b: &Builder, region: Value, earlier: Value) {
    [END, BEGIN, CHUNK].into_iter().for_each(|field| set(b, region, field, get(b, earlier, field)));
    // LLVM is told that the blocks are distinct, so no access may move past the point where they are reused.
    if b.module.is_device() {
        // A GPU has no atomic instructions for its stack.
        b.call_intrinsic("llvm.nvvm.membar.cta", &[], &[]);
        set(b, region, TOP, get(b, earlier, TOP));
    } else {
        b.exchange(b.offset(region, b.i64(TOP)), get(b, earlier, TOP));
    }
}

/// In place of `claim`.
pub(super) fn begin_on_stack(b: &Builder, region: Value) {
    let (chunk, null) =
        (b.slot(b.module.int(8).array((HEADER_BYTES + DEVICE_CHUNK) as u64)).aligned(16), b.module.pointer().zero());
    for (field, value) in [(NEXT, null), (PREVIOUS, null), (CAPACITY, b.i64(DEVICE_CHUNK)), (TOP_BEFORE, null)] {
        set(b, chunk, field, value);
    }
    set(b, region, FIRST, chunk);
    set(b, region, TOP, enter(b, region, chunk));
}

/// In place of `release`, where nothing is kept.
pub(super) fn free_all(b: &Builder, region: Value, begins_on_stack: bool) {
    let first = get(b, region, FIRST);
    free_chain(b, if begins_on_stack { get(b, first, NEXT) } else { first });
}

/// Makes the region as it was when it was claimed, so that the same `take`s give the same addresses.
pub(super) fn restart(b: &Builder, region: Value) {
    [TOP, END, BEGIN, CHUNK].into_iter().for_each(|field| set(b, region, field, b.module.pointer().zero()));
}

pub(super) fn kept_chain(module: Module, name: &str) -> Value {
    module.global(name).unwrap_or_else(|| {
        let global = module.add_global(name, module.pointer().zero()).aligned(8);
        global.make_shared();
        global
    })
}

/// The region's state must be all zeros.
pub(super) fn claim(b: &Builder, region: Value, kept: Value) {
    set(b, region, FIRST, b.exchange(kept, b.module.pointer().zero()));
}

pub(super) fn release(builder: &Builder, region: Value, kept: Value) {
    let module = builder.module;
    let function =
        helper(module, "enzyme.tape.release", module.void().function(&[region.ty(), kept.ty()]), |b, parameters| {
            let (first, total, link) =
                (b.offset(parameters[0], b.i64(FIRST)), b.slot(module.int(64)), b.slot(module.pointer()));
            b.store(b.i64(0), total);
            b.store(first, link);
            walk(b, get(b, first, NEXT), |chunk| {
                let sum = b.add(b.load(module.int(64), total), capacity(b, chunk));
                b.store(sum, total);
                b.store(b.select(exceeds(b, sum, b.i64(KEPT_BYTES)), b.load(module.pointer(), link), chunk), link);
            });
            let last_kept = b.load(module.pointer(), link);
            free_chain(b, get(b, last_kept, NEXT));
            set(b, last_kept, NEXT, module.pointer().zero());
            free_chain(b, b.exchange(parameters[1], get(b, first, NEXT)));
            b.ret(None);
        });
    builder.call(function, &[region, kept]);
}
