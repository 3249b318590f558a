//! Where taped values go.
//!
//! A counted loop reserves one array for each of its values on entry and indexes them by iteration,
//! so that both sweeps vectorise; one that cannot may reserve an array of records instead. Elsewhere a
//! value is pushed at the end of the blocks whose reverse needs it, so a path that needs nothing pushes nothing.

use rustc_hash::FxHashMap;

use super::draft::Draft;
use crate::analysis::cfg::{BlockId, LoopId};
use crate::analysis::graph::Tree;
use crate::analysis::program::FunctionId;
use crate::llvm::{Builder, IntPredicate, Op, Type, Value};
use crate::plan::sums::Sum;
use crate::plan::{Choice, Definitions, Plan, Source};
use crate::runtime::checkpoints::LONGEST_SEGMENT;
use crate::transform::scopes::ArrayScope;

/// A loop that is longer than this cannot be taped anyway, and its size must not wrap around.
const MOST_ITERATIONS: i64 = 1 << 40;
const FEWEST_FIELDS: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Array {
    pub of: LoopId,
    /// The forward value that points to its start.
    pub start: Value,
    /// The bytes from one iteration's value to the next, if the loop's values lie side by side.
    record: Option<u64>,
    scope: Option<ArrayScope>,
}

struct Pushed {
    value: Value,
    slot: Value,
    blocks: Vec<BlockId>,
}

#[derive(Default)]
pub(super) struct Storage {
    pub arrays: FxHashMap<Value, Array>,
    kept: FxHashMap<Value, Value>,
    pushed: Vec<Pushed>,
    pushed_ids: FxHashMap<Value, usize>,
}

/// The vectoriser will not store single bits.
fn stored_type(b: &Builder, ty: Type) -> Type {
    if ty.scalar().int_bits() == Some(1) { ty.with_scalar(b.module.int(8)) } else { ty }
}

fn write(b: &Builder, value: Value, address: Value, most_aligned: u32) -> Value {
    let ty = stored_type(b, value.ty());
    b.store(b.cast(Op::ZExt, value, ty), address).aligned(b.module.align_of(ty).min(most_aligned))
}

/// The load, and the value in its own type.
fn read(b: &Builder, ty: Type, address: Value, most_aligned: u32) -> (Value, Value) {
    let stored = stored_type(b, ty);
    let load = b.load(stored, address).aligned(b.module.align_of(stored).min(most_aligned));
    (load, b.cast(Op::Trunc, load, ty))
}

/// Sorts values so that each is aligned if they lie side by side, and gives their offsets and the total.
fn lay_out(b: &Builder, values: &mut [Value]) -> (Vec<u64>, u64) {
    values.sort_by_key(|value| std::cmp::Reverse(b.module.align_of(stored_type(b, value.ty()))));
    let mut total = 0;
    let next = |value: &Value| {
        let size = b.module.size_of(stored_type(b, value.ty()));
        total += size;
        total - size
    };
    (values.iter().map(next).collect(), total)
}

/// Stands the builder right after an instruction of the forward sweep.
fn after<'d>(draft: &'d Draft<'_, '_>, value: Value) -> &'d Builder {
    let next = match value.op() {
        Some(Op::Phi) => value.block().first_ordinary(),
        Some(Op::Invoke) => value.successors()[0].first_ordinary(),
        _ => value.next(),
    };
    draft.sweep.b.before(next.expect("a block ends in a terminator"))
}

/// The index of an iteration in its loop's arrays.
fn place_of(draft: &Draft<'_, '_>, b: &Builder, id: LoopId, iteration: Value) -> Value {
    if draft.segmented.contains(&id) { b.binary(Op::And, iteration, b.i64(LONGEST_SEGMENT - 1)) } else { iteration }
}

/// A loop with a recurrence is not vectorised along its iterations. If it tapes many values, as one that runs several
/// side by side does, a record for each iteration lets vectors take them, and makes one stream of many.
fn takes_records(draft: &Draft<'_, '_>, id: LoopId, values: usize) -> bool {
    let (body, analysis) = (draft.sweep.body, draft.sweep.analysis);
    let mut carried = body.cfg.blocks[body.cfg[id].header].phis().filter(|&phi| analysis.is_active(phi));
    values >= FEWEST_FIELDS
        && draft.sweep.context.tape.is_kept()
        && carried.any(|phi| Sum::find(body, id, phi).is_none())
}

impl Array {
    fn address(self, b: &Builder, ty: Type, start: Value, place: Value) -> Value {
        b.index(self.record.map_or(stored_type(b, ty), |bytes| b.module.int(8).array(bytes)), start, place)
    }
}

impl Storage {
    /// Makes the arrays. Their addresses are forward values in turn, which join the plan.
    pub fn new(
        draft: &mut Draft<'_, '_>,
        definitions: &mut Definitions,
        plan: &mut Plan,
        taped: Vec<Value>,
    ) -> Storage {
        let (cfg, context, mut storage) = (&draft.sweep.body.cfg, draft.sweep.context, Storage::default());
        let mut by_loop = vec![Vec::new(); cfg.loops.len()];
        for value in taped {
            cfg.loop_of(definitions[value].site.block).into_iter().for_each(|id| by_loop[id.0].push(value));
        }
        for id in (0..cfg.loops.len()).rev().map(LoopId) {
            let mut values = std::mem::take(&mut by_loop[id.0]);
            let counted = draft.loops[id.0].and_then(|reversed| Some((reversed.counter, reversed.last?)));
            let (Some((counter, last)), Some((preheader, _)), false) =
                (counted, cfg.preheader_and_latch(id), values.is_empty())
            else {
                continue;
            };
            let last = if draft.segmented.contains(&id) { draft.b.i64(LONGEST_SEGMENT - 1) } else { last };
            let has_records = takes_records(draft, id, values.len());
            if has_records {
                values.sort_by_key(|&value| definitions[value].site.position);
            }
            let (offsets, bytes) = lay_out(&draft.b, &mut values);
            let record = has_records.then(|| bytes.next_multiple_of(8));
            let bytes = record.unwrap_or(bytes);
            draft.sweep.b.take_created();
            let (base, starts) = draft.append_forward(preheader, |sweep| {
                let (b, most) = (&sweep.b, sweep.b.i64(MOST_ITERATIONS));
                let count = b.add(b.select(b.icmp(IntPredicate::LLVMIntULT, last, most), last, most), b.i64(1));
                let base = context.tape.reserve(b, sweep.tape(), b.mul(count, b.i64(bytes as i64))).named("tape");
                let start = |&offset: &u64| match offset == 0 || has_records {
                    true => b.offset(base, b.i64(offset as i64)),
                    false => b.offset(base, b.mul(b.add(last, b.i64(1)), b.i64(offset as i64))),
                };
                let starts: Vec<Value> = offsets.iter().map(start).collect();
                sweep.define(base, Source::Opaque);
                (base, starts)
            });
            definitions.absorb(std::mem::take(&mut draft.sweep.definitions));
            let is_kept = draft.sweep.id == FunctionId::TOP
                && cfg[id].parent.is_none_or(|parent| plan.replayed.contains(&parent));
            plan.choices.insert(base, if is_kept { Choice::Keep } else { Choice::Tape });
            cfg[id].parent.into_iter().filter(|_| !is_kept).for_each(|parent| by_loop[parent.0].push(base));

            let scopes = context.scopes.arrays(values.len());
            for ((value, start), scope) in values.into_iter().zip(starts).zip(scopes) {
                let (b, array) = (after(draft, value), Array { of: id, start, record, scope });
                let address = array.address(b, value.ty(), start, place_of(draft, b, id, counter));
                context.scopes.mark_tape(write(b, value, address, 8), scope);
                storage.arrays.insert(value, array);
            }
        }
        storage
    }

    /// `start` is the reverse sweep's copy of the array's.
    pub fn read_array(&self, draft: &Draft<'_, '_>, value: Value, start: Value) -> Value {
        let (b, array) = (&draft.b, self.arrays[&value]);
        let address = array.address(b, value.ty(), start, place_of(draft, b, array.of, draft.iteration(array.of)));
        let (load, read) = read(b, value.ty(), address, 8);
        draft.sweep.context.scopes.mark_tape(load, array.scope);
        read
    }

    /// A value need not dominate the reverse sweep, so it gets there through a slot.
    pub fn read_kept(&mut self, draft: &Draft<'_, '_>, value: Value) -> Value {
        if !value.is_instruction() || value.block() == draft.sweep.heads[0] && !value.is(Op::Invoke) {
            return value;
        }
        let spill = || after(draft, value).store(value, draft.sweep.b.slot(value.ty())).operand(1);
        draft.b.load(value.ty(), *self.kept.entry(value).or_insert_with(spill))
    }

    /// The value will have been popped by the start of the reverse of whichever of `blocks` ran last.
    pub fn read_pushed(&mut self, draft: &Draft<'_, '_>, value: Value, blocks: Vec<BlockId>) -> Value {
        let id = *self.pushed_ids.entry(value).or_insert_with(|| {
            self.pushed.push(Pushed { value, slot: draft.b.slot(value.ty()), blocks: Vec::new() });
            self.pushed.len() - 1
        });
        self.pushed[id].blocks.extend(blocks);
        draft.b.load(value.ty(), self.pushed[id].slot)
    }

    /// Emits the pushes and pops, now that all reads are known.
    pub fn finish(mut self, draft: &Draft<'_, '_>, post_dominators: &Tree) {
        let mut records = vec![Vec::new(); draft.heads.len()];
        for pushed in &mut self.pushed {
            pushed.blocks.sort_unstable_by(|first, second| second.cmp(first));
            let mut chosen: Vec<BlockId> = Vec::new();
            for &block in &pushed.blocks {
                if !chosen.iter().rev().take(8).any(|&later| post_dominators.is_above(later, block)) {
                    chosen.push(block);
                    records[block].push(pushed.value);
                }
            }
        }
        let (context, b) = (draft.sweep.context, &draft.b);
        for (block, mut values) in records.into_iter().enumerate().filter(|(_, values)| !values.is_empty()) {
            let (offsets, bytes) = lay_out(b, &mut values);
            let (stack, bytes) = (context.tape.stack(), bytes.max(1).next_multiple_of(4));
            let fields = || values.iter().zip(&offsets).map(|(&value, &offset)| (value, b.i64(offset as i64)));
            let forward = draft.sweep.b.at_exit(draft.sweep.tails[block]);
            let record = context.tape.push(forward, draft.sweep.tape(), stack, bytes);
            fields().for_each(|(value, offset)| {
                context.scopes.mark_tape(write(forward, value, forward.offset(record, offset), 4), None)
            });

            b.before(draft.heads[block].and_then(|head| head.first()).expect("a block that needs a value is reversed"));
            context.tape.pop(b, draft.tape(), stack, bytes, |record| {
                for (value, offset) in fields() {
                    let (load, popped) = read(b, value.ty(), b.offset(record, offset), 4);
                    context.scopes.mark_tape(load, None);
                    b.store(popped, self.pushed[self.pushed_ids[&value]].slot);
                }
            });
        }
    }
}
