//! The adjoints of values. Within a block they are summed as SSA values, and one that is known to
//! be zero is simply absent. Between blocks they live in stack slots, which LLVM promotes later.

use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::llvm::{Builder, Op, Value};
use crate::transform::bits;

/// A value of the prepared function, and a lane.
type Key = (Value, usize);

#[derive(Default)]
pub(super) struct Adjoints {
    sums: FxHashMap<Key, Value>,
    order: Vec<Key>,
    slots: FxHashMap<Key, Value>,
    /// The slots that must be zero when the sweep begins.
    pub all_slots: Vec<Value>,
}

impl Adjoints {
    fn slot(&mut self, b: &Builder, key: Key, width: usize) -> Value {
        // The lanes of a value are made together, so that their phis stand side by side.
        if !self.slots.contains_key(&key) {
            for lane in 0..width {
                let slot = b.slot(key.0.ty()).named(&format!("{}.adjoint", key.0.name()));
                self.slots.insert((key.0, lane), *self.all_slots.push_mut(slot));
            }
        }
        self.slots[&key]
    }

    pub fn add(&mut self, b: &Builder, analysis: &Analysis<'_>, key: Key, term: Value) {
        if analysis.is_active(key.0) && !term.is_zero() {
            let sum = self.sums.get(&key).map_or(term, |&sum| bits::add(b, sum, term, &analysis.cells.of_value(key.0)));
            self.order.extend(self.sums.insert(key, sum).is_none().then_some(key));
        }
    }

    /// The whole adjoint, at the value's definition. It starts from zero again for the iteration before.
    pub fn take(&mut self, b: &Builder, analysis: &Analysis<'_>, key: Key) -> Option<Value> {
        let (value, local) = (key.0, self.sums.remove(&key));
        let is_used_elsewhere =
            || !value.is_instruction() || value.users().any(|user| user.is(Op::Phi) || user.block() != value.block());
        if !analysis.is_active(value) || !is_used_elsewhere() {
            return local;
        }
        let slot = self.slot(b, key, analysis.request.width);
        let stored = b.load(value.ty(), slot);
        b.store(value.ty().zero(), slot);
        Some(local.map_or(stored, |local| bits::add(b, stored, local, &analysis.cells.of_value(value))))
    }

    /// Moves the sums to their slots, before the sweep leaves a block.
    pub fn flush(&mut self, b: &Builder, analysis: &Analysis<'_>) {
        for key in std::mem::take(&mut self.order) {
            if let Some(sum) = self.sums.remove(&key) {
                let slot = self.slot(b, key, analysis.request.width);
                b.store(bits::add(b, b.load(sum.ty(), slot), sum, &analysis.cells.of_value(key.0)), slot);
            }
        }
    }
}
