//! Notes what the loops of a parallel function read, so that most of their adjoints need not be atomic.
//! [`footprints`] has the method.
//!
//! A *stretch* is an outermost loop in which no thread waits for another. Its loads and its stores form *groups*, by
//! the pointer that they start from. Each group has a span that grows as the loop runs, and each group of loads a window.

use rustc_hash::FxHashMap;

use super::ThreadStep;
use crate::analysis::Analysis;
use crate::analysis::addresses::underlying;
use crate::analysis::cfg::{BlockId, LoopId};
use crate::analysis::externals::External;
use crate::analysis::overwrites::may_alias;
use crate::analysis::program::{Body, FunctionId, Operation};
use crate::analysis::threads::Update;
use crate::llvm::{Builder, IntPredicate, Op, Type, Value};
use crate::runtime::footprints::{self, Span, Window};
use crate::transform::Context;
use crate::transform::sweep::{Step, Sweep};

/// A group and a lane.
pub(in crate::transform) type WindowId = (usize, usize);

/// Its values are the forward sweep's.
pub(in crate::transform) struct Opening {
    id: WindowId,
    span: Span,
    bytes_read: Value,
    may_wait: Value,
}

struct Group {
    stretch: LoopId,
    /// The first access's.
    pointer: Value,
    is_written: bool,
    /// The type of all its floats, if a buffer can take their adjoints.
    buffered: Option<Type>,
    /// For each lane, the slots of the forward sweep: the span's ends, and the bytes accessed.
    totals: Vec<[Value; 3]>,
}

/// An access that is made in each iteration of a loop, and moves evenly. It is enough to look at its last address.
struct Walk {
    of: LoopId,
    group: usize,
    stride: i64,
    bytes: i64,
    /// Slots: for the number of iterations, and for each lane the last address.
    count: Value,
    lasts: Vec<Value>,
}

#[derive(Default)]
pub(in crate::transform) struct Windows {
    groups: Vec<Group>,
    walks: Vec<Walk>,
    /// For each access in a stretch: its group, and its walk if it has one.
    places: FxHashMap<Value, (usize, Option<usize>)>,
    /// The slots of the reverse sweep: the ends of a window's span, and its target.
    open: FxHashMap<WindowId, [Value; 3]>,
}

/// The address and the type of a load or store that another thread must know of.
fn tracked(analysis: &Analysis<'_>, access: Value) -> Option<(Value, Type)> {
    match access.op()? {
        Op::Load if analysis.threads.update(access) == Update::Atomic => Some((access.operand(0), access.ty())),
        // An optimiser may add a load whose value is not used, and which races with such a store.
        Op::Store => Some((access.operand(1), access.operand(0).ty()))
            .filter(|&(pointer, _)| analysis.leads_to_active(pointer) && analysis.threads.shares(analysis, pointer)),
        _ => None,
    }
}

fn instructions_of(body: &Body, id: LoopId) -> impl Iterator<Item = Value> {
    body.cfg.blocks[body.cfg[id].header..body.cfg[id].end].iter().flat_map(|block| block.instructions())
}

/// Whether code can stand on each way into and out of the loop.
fn is_enclosed(body: &Body, id: LoopId) -> bool {
    let (cfg, span) = (&body.cfg, &body.cfg[id]);
    let is_own = |&(_, exit): &(BlockId, BlockId)| cfg.predecessors[exit].iter().all(|&from| span.contains(from));
    cfg.returns[span.header] && cfg.preheader_and_latch(id).is_some() && span.exits.iter().all(is_own)
}

/// Whether the reverse of the instruction may look at shared adjoints in a way that no group shows.
fn hides_writes(analysis: &Analysis<'_>, instruction: Value) -> bool {
    match analysis.program.operation(instruction) {
        Some(Operation::Call(callee)) => analysis.needs_derivative(*callee),
        Some(_) => analysis
            .program
            .written_pointers(instruction)
            .into_iter()
            .any(|pointer| analysis.leads_to_active(pointer) && analysis.threads.shares(analysis, pointer)),
        None => false,
    }
}

impl Context<'_, '_> {
    /// A team within a team would have to know the footprints of its cousins.
    pub(in crate::transform) fn has_footprints(&self) -> bool {
        let threads = &self.analysis.threads;
        self.tape.is_kept() && self.tape.has_teams() && threads.has_atomic_updates() && !threads.is_nested
    }
}

impl Windows {
    /// The builder stands in the forward sweep of the function.
    pub fn new(context: &Context<'_, '_>, function: FunctionId, b: &Builder) -> Windows {
        let (analysis, body, mut windows) = (context.analysis, &context.analysis.program[function], Windows::default());
        if !context.has_footprints() || !analysis.threads.is_parallel(function) {
            return windows;
        }
        let mut end = 0;
        for id in (0..body.cfg.loops.len()).map(LoopId) {
            let is_quiet = || !instructions_of(body, id).any(|it| analysis.threads.synchronises(analysis, it));
            if body.cfg[id].header >= end && is_enclosed(body, id) && is_quiet() {
                end = body.cfg[id].end;
                windows.add_stretch(context, body, id, b);
            }
        }
        windows
    }

    fn add_stretch(&mut self, context: &Context<'_, '_>, body: &Body, stretch: LoopId, b: &Builder) {
        let (analysis, cfg, module) = (context.analysis, &body.cfg, b.module);
        let may_buffer = !instructions_of(body, stretch).any(|it| hides_writes(analysis, it));
        let (slot, mut groups) = (|| b.slot(module.int(64)), FxHashMap::default());
        for access in instructions_of(body, stretch) {
            let Some((pointer, ty)) = tracked(analysis, access) else { continue };
            let (is_written, bytes) = (access.is(Op::Store), module.store_size(ty));
            let real = Some(ty.scalar()).filter(|_| may_buffer && ty.precision().is_some());
            let group = *groups.entry((underlying(pointer), is_written)).or_insert_with(|| {
                let totals = (0..context.width).map(|_| [slot(), slot(), slot()]).collect();
                self.groups.push(Group { stretch, pointer, is_written, buffered: real, totals });
                self.groups.len() - 1
            });
            self.groups[group].buffered.take_if(|known| Some(*known) != real);

            let block = cfg.block_of(access);
            let runs_always = |&id: &LoopId| {
                let is_left_last = |latch| matches!(cfg[id].exits[..], [(from, _)] if from == latch);
                let latch = cfg.preheader_and_latch(id).map(|(_, latch)| latch);
                is_enclosed(body, id) && latch.is_some_and(|it| is_left_last(it) && cfg.dominators.is_above(block, it))
            };
            let walk = cfg.loop_of(block).filter(runs_always).and_then(|of| {
                let stride = body.evolution.stride(cfg, pointer, of)?;
                let lasts = (0..context.width).map(|_| slot()).collect();
                self.walks.push(Walk { of, group, stride, bytes: bytes as i64, count: slot(), lasts });
                Some(self.walks.len() - 1)
            });
            self.places.insert(access, (group, walk));
        }
    }

    fn grow(&self, b: &Builder, (group, lane): WindowId, span: Span, bytes: Value) {
        let slots = self.groups[group].totals[lane];
        let [low, high, total] = slots.map(|slot| b.load(bytes.ty(), slot));
        let hull = span.hull(b, Span { low, high });
        [hull.low, hull.high, b.add(total, bytes)].into_iter().zip(slots).for_each(|(it, slot)| _ = b.store(it, slot));
    }

    fn end_walk(&self, b: &Builder, walk: &Walk) {
        let count = b.load(b.module.int(64), walk.count);
        for (lane, &slot) in walk.lasts.iter().enumerate() {
            let last = b.load(count.ty(), slot);
            let first = b.sub(last, b.mul(b.sub(count, b.i64(1)), b.i64(walk.stride)));
            let (low, top) = if walk.stride < 0 { (last, first) } else { (first, last) };
            let span = Span { low, high: b.add(top, b.i64(walk.bytes)) };
            self.grow(b, (walk.group, lane), span, b.mul(count, b.i64(walk.bytes)));
        }
    }

    pub(super) fn open(&mut self, b: &Builder, member: Value, opening: Opening) {
        let Window { span, target } = footprints::open(b, member, opening.span, opening.bytes_read, opening.may_wait);
        let slots = *self.open.entry(opening.id).or_insert_with(|| [(); 3].map(|()| b.slot(target.ty())));
        [span.low, span.high, target].into_iter().zip(slots).for_each(|(value, slot)| _ = b.store(value, slot));
    }

    fn window(&self, b: &Builder, id: WindowId) -> Option<Window> {
        let [low, high, target] = self.open.get(&id)?.map(|slot| b.load(b.module.int(64), slot));
        Some(Window { span: Span { low, high }, target })
    }

    pub(super) fn close(&self, b: &Builder, id: WindowId) {
        if let Some((real, window)) = self.groups[id.0].buffered.and_then(|real| Some((real, self.window(b, id)?))) {
            footprints::close(b, window, real);
        }
    }

    /// Adds to the adjoint of a load: with `inside` if the address is in its window, and else with `outside`.
    pub(super) fn add(
        &self,
        b: &Builder,
        (load, lane): (Value, usize),
        address: Value,
        inside: impl Fn(Value),
        outside: impl Fn(),
    ) {
        let Some(Window { span, target }) = self.places.get(&load).and_then(|it| self.window(b, (it.0, lane))) else {
            return outside();
        };
        let (int, spare) = (target.ty(), b.module.store_size(load.ty()) as i64 - 1);
        let room = footprints::higher(b, b.sub(b.sub(span.high, span.low), b.i64(spare)), b.i64(0));
        let distance = b.sub(b.cast(Op::PtrToInt, address, int), span.low);
        let [own, shared, done] = ["own", "shared", "added"].map(|name| b.function().add_block(name));
        b.branch(b.icmp(IntPredicate::LLVMIntULT, distance, room), own, shared);
        inside(b.at_end(own).offset(b.cast(Op::IntToPtr, target, address.ty()), distance));
        b.jump(done);
        b.at_end(shared);
        outside();
        b.close(done);
    }
}

impl Sweep<'_, '_> {
    /// Ends the walks and the stretches of the loops that have just been left, and begins those of the next.
    pub(super) fn track_loops(&mut self, instruction: Value) {
        let (cfg, block) = (&self.body.cfg, self.site.block);
        if self.windows.groups.is_empty() {
            return;
        }
        if cfg.blocks[block].first_ordinary() == Some(instruction) {
            let has_ended = |id: LoopId| cfg[id].exits.iter().any(|&(_, exit)| exit == block);
            self.windows.walks.iter().filter(|it| has_ended(it.of)).for_each(|it| self.windows.end_walk(&self.b, it));
            let ended = (0..self.windows.groups.len()).filter(|&group| has_ended(self.windows.groups[group].stretch));
            self.end_stretch(instruction, &ended.collect::<Vec<_>>());
        }
        if instruction.is_terminator() {
            let begins = |id: LoopId| cfg.preheader_and_latch(id).is_some_and(|(preheader, _)| preheader == block);
            self.windows
                .walks
                .iter()
                .filter(|it| begins(it.of))
                .for_each(|it| _ = self.b.store(self.b.i64(0), it.count));
            for group in 0..self.windows.groups.len() {
                let &Group { stretch, is_written, .. } = &self.windows.groups[group];
                for lane in (0..self.context.width).filter(|_| begins(stretch)) {
                    let empty = [i64::MAX, 0, 0].into_iter().zip(self.windows.groups[group].totals[lane]);
                    empty.for_each(|(first, slot)| _ = self.b.store(self.b.i64(first), slot));
                    if !is_written {
                        self.add_step(instruction, Step::Threads(ThreadStep::Close((group, lane))));
                    }
                }
            }
        }
    }

    fn end_stretch(&mut self, instruction: Value, groups: &[usize]) {
        let (b, all) = (&self.b, &self.windows.groups);
        let total = |id: WindowId| {
            let [low, high, bytes] = all[id.0].totals[id.1].map(|slot| b.load(b.module.int(64), slot));
            (id, Span { low, high }, bytes)
        };
        let totals: Vec<_> = groups
            .iter()
            .flat_map(|&group| (0..self.context.width).map(move |lane| (group, lane)))
            .map(total)
            .collect();
        totals.iter().for_each(|&(_, span, _)| footprints::note(b, self.member(), span));
        let opening = |&(id, span, bytes_read): &(WindowId, Span, Value)| {
            let read = &all[id.0];
            let may_meet = |it: &Group| it.is_written && may_alias(self.analysis, read.pointer, it.pointer);
            let may_wait = totals
                .iter()
                .filter(|it| may_meet(&all[it.0.0]))
                .fold(b.bool(read.buffered.is_some()), |so_far, &(_, written, _)| {
                    b.binary(Op::And, so_far, b.not(span.meets(b, written)))
                });
            Opening { id, span, bytes_read, may_wait }
        };
        for opening in totals.iter().filter(|it| !all[it.0.0].is_written).map(opening).collect::<Vec<_>>() {
            self.add_step(instruction, Step::Threads(ThreadStep::Open(opening)));
        }
    }

    /// Adds what an instruction has read or written to the thread's footprint.
    pub(super) fn track_access(&self, instruction: Value) {
        let (analysis, b, int) = (self.analysis, &self.b, self.b.module.int(64));
        if !self.context.has_footprints() || !self.is_parallel() {
            return;
        }
        let (pointer, bytes) = match (tracked(analysis, instruction), analysis.program.external(instruction)) {
            (Some((pointer, ty)), _) => (pointer, b.i64(b.module.store_size(ty) as i64)),
            (_, Some(External::Copy { .. })) if analysis.threads.update(instruction) == Update::Atomic => {
                (instruction.operand(1), b.resize(self.copy_of(instruction.operand(2)), int, false))
            }
            _ => return,
        };
        let place = self.windows.places.get(&instruction).copied();
        let walk = place.and_then(|(_, walk)| Some(&self.windows.walks[walk?]));
        walk.iter().for_each(|walk| _ = b.store(b.add(b.load(int, walk.count), b.i64(1)), walk.count));
        for lane in 0..self.context.width {
            let low = b.cast(Op::PtrToInt, self.shadow(pointer, lane), int);
            let span = Span { low, high: b.add(low, bytes) };
            match (walk, place) {
                (Some(walk), _) => _ = b.store(low, walk.lasts[lane]),
                (_, Some((group, _))) => self.windows.grow(b, (group, lane), span, bytes),
                _ => footprints::note(b, self.member(), span),
            }
        }
    }
}
