//! The stack of snapshots of a loop with checkpoints. Each holds the number of an iteration, the
//! values that are carried into it, and the contents of the loop's arrays at that point.

use super::plain::Version;
use super::zeroed_slot;
use crate::analysis::externals::External;
use crate::llvm::{Builder, IntPredicate, Op, Value};
use crate::plan::replay::Repeatable;
use crate::runtime::checkpoints;
use crate::transform::sweep::Sweep;

pub(super) struct Snapshots {
    /// The slots of the iteration's number and of the carried values.
    slots: Vec<Value>,
    /// The start and the size of each array.
    arrays: Vec<(Value, Value)>,
    store: Value,
    record_bytes: Value,
    capacity: Value,
    /// Snapshots are taken only at the starts of segments, which have 2 to the power of this many iterations.
    segment_bits: Value,
    /// Slots: how many snapshots there are, and at which iteration the next is taken.
    depth: Value,
    due: Value,
}

/// Where an allocation starts and how long it is, as seen from `b`. It is empty if it was not made.
fn extent(sweep: &Sweep<'_, '_>, b: &Builder, allocation: Value) -> (Value, Value) {
    let (copy, int, there) = (sweep.copy_of(allocation), b.module.int(64), Builder::new(b.module));
    let [start, size] = [copy.ty(), int].map(|ty| zeroed_slot(b, ty));
    there.at_exit(sweep.tails[sweep.body.cfg.block_of(allocation)]);
    let (factors, unit) = match sweep.analysis.program.external(allocation) {
        Some(External::Allocate { size, .. }) => (size, 1),
        _ => (&[0][..], b.module.size_of(copy.allocated_type())),
    };
    let factors = factors.iter().map(|&place| there.resize(copy.operand(place), int, false));
    let bytes = factors.fold(b.i64(unit as i64), |product, factor| there.mul(product, factor));
    there.store(copy, start);
    there.store(there.select(there.equal(copy, copy.ty().zero()), int.zero(), bytes), size);
    (b.load(copy.ty(), start), b.load(int, size))
}

fn padded(b: &Builder, bytes: Value) -> Value {
    b.binary(Op::And, b.add(bytes, b.i64(15)), b.i64(-16))
}

impl Snapshots {
    /// Reserves the stack. `b` stands before the loop, whose last iteration is `last`.
    pub fn new(
        sweep: &Sweep<'_, '_>,
        b: &Builder,
        found: &Repeatable,
        carried: &[(Version, Value)],
        last: Value,
    ) -> Self {
        let int = b.module.int(64);
        let [position, depth, due] = [(); 3].map(|()| zeroed_slot(b, int));
        let slots: Vec<Value> = std::iter::once(position).chain(carried.iter().map(|&(_, slot)| slot)).collect();
        let arrays: Vec<_> = found.state.iter().map(|&allocation| extent(sweep, b, allocation)).collect();
        let sizes = slots.iter().map(|slot| b.i64(b.module.size_of(slot.allocated_type()) as i64));
        let record_bytes =
            sizes.chain(arrays.iter().map(|array| array.1)).fold(b.i64(0), |sum, bytes| b.add(sum, padded(b, bytes)));
        let budget = sweep.analysis.request.memory_budget.unwrap_or(0);
        let segment_bits = checkpoints::segment_bits(b, record_bytes, budget);
        let segments = b.add(b.binary(Op::LShr, last, segment_bits), b.i64(1));
        let capacity = checkpoints::capacity(b, segments, record_bytes, budget);
        let store = sweep.context.tape.reserve(b, sweep.tape(), b.mul(capacity, record_bytes));
        Snapshots { slots, arrays, store, record_bytes, capacity, segment_bits, depth, due }
    }

    fn number(&self, b: &Builder, slot: Value) -> Value {
        b.load(b.module.int(64), slot)
    }

    /// The iteration that is next to run.
    pub fn position(&self, b: &Builder) -> Value {
        self.number(b, self.slots[0])
    }

    /// The first iteration of the segment that has this one.
    pub fn segment_of(&self, b: &Builder, iteration: Value) -> Value {
        b.binary(Op::And, iteration, b.binary(Op::Shl, b.i64(-1), self.segment_bits))
    }

    pub fn count_iteration(&self, b: &Builder) {
        b.store(b.add(self.position(b), b.i64(1)), self.slots[0]);
    }

    fn newest(&self, b: &Builder) -> Value {
        b.offset(self.store, b.mul(b.sub(self.number(b, self.depth), b.i64(1)), self.record_bytes))
    }

    /// Copies the state to or from the newest snapshot, and sets the place of the next on the way to `target`.
    fn exchange(&self, b: &Builder, is_saving: bool, target: Value) {
        let mut field = self.newest(b);
        for &slot in &self.slots {
            let ((from, to), ty) = (if is_saving { (slot, field) } else { (field, slot) }, slot.allocated_type());
            let alignment = b.module.align_of(ty).min(16);
            b.store(b.load(ty, from).aligned(alignment), to).aligned(alignment);
            field = b.offset(field, padded(b, b.i64(b.module.size_of(ty) as i64)));
        }
        for &(array, bytes) in &self.arrays {
            let (from, to) = if is_saving { (array, field) } else { (field, array) };
            b.copy_bytes(to, from, bytes);
            field = b.offset(field, padded(b, bytes));
        }
        let (position, one) = (self.position(b), b.i64(1));
        let usable = b.add(b.sub(self.capacity, self.number(b, self.depth)), one);
        let segments = b.add(b.binary(Op::LShr, b.sub(target, position), self.segment_bits), one);
        let distance = b.binary(Op::Shl, checkpoints::distance(b, segments, usable), self.segment_bits);
        b.store(b.add(position, distance), self.due);
    }

    pub fn save_if_due(&self, b: &Builder, target: Value) {
        let depth = self.number(b, self.depth);
        let is_due = b.equal(self.position(b), self.number(b, self.due));
        b.when(b.binary(Op::And, is_due, b.unequal(depth, self.capacity)), || {
            b.store(b.add(depth, b.i64(1)), self.depth);
            self.exchange(b, true, target);
        });
    }

    /// Goes back to the last snapshot that is not past `target`. Targets fall by one segment, so at most one is.
    pub fn restore(&self, b: &Builder, target: Value) {
        let is_past = b.icmp(IntPredicate::LLVMIntUGT, self.number(b, self.newest(b)), target);
        b.store(b.sub(self.number(b, self.depth), b.cast(Op::ZExt, is_past, target.ty())), self.depth);
        self.exchange(b, false, target);
    }
}
