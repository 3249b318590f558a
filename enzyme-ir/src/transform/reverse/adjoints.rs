//! The adjoints of values. Within a block they are summed as SSA values, and one that is known to
//! be zero is simply absent. Between blocks they live in stack slots, which LLVM promotes later.

use rustc_hash::FxHashMap;

use crate::analysis::cells::{Field, Mix};
use crate::analysis::{Analysis, pieces};
use crate::llvm::{Builder, Op, Precision, TypeKind, Value};
use crate::transform::{bits, mixes};

/// A value of the prepared function, and a lane.
type Key = (Value, usize);

/// Added to a lane, it gives the key under which the adjoints of a word's pieces meet, until they are whole.
const PIECES: usize = 1 << 30;

fn sum(b: &Builder, analysis: &Analysis<'_>, (value, lane): Key, first: Value, second: Value) -> Value {
    let layout = analysis.cells.of_value(value);
    let of_fields = || bits::add(b, first, second, &layout);
    match (lane >= PIECES, value.ty().int_bits()) {
        (true, None) => mixes::complete(b, first, second, of_fields()),
        (true, _) if layout.has_mix(&[Mix::Split]) => mixes::join(b, first, second),
        (true, _) => mixes::add(b, first, second, Mix::BothHalves),
        (false, Some(_)) if analysis.cells.has_cuts => mixes::exactly(b, first, second, of_fields()),
        (false, _) => of_fields(),
    }
}

/// Whether it is a word that is taken apart, or a float whose bits are. The rest of that may go through memory.
fn comes_in_pieces(analysis: &Analysis<'_>, value: Value) -> bool {
    const SEARCHED_USERS: usize = 8;
    let mut users = value.users().take(SEARCHED_USERS).filter(|_| analysis.cells.has_cuts);
    if matches!(value.ty().kind(), TypeKind::Float(Precision::Single | Precision::Double)) {
        return users.any(|cast| cast.is(Op::BitCast) && comes_in_pieces(analysis, cast));
    }
    let is_cut = |field: Field| match value.ty().int_bits() {
        Some(64) => field.bytes == 8 && field.mix != Mix::None,
        _ => field.mix == Mix::Split,
    };
    matches!(value.ty().int_bits(), Some(32 | 64))
        && users.any(|user| takes_piece(user, value))
        && analysis.cells.of_value(value).runs.iter().any(|run| is_cut(run.field))
}

fn takes_piece(user: Value, value: Value) -> bool {
    match value.ty().int_bits() {
        Some(_) => matches!(user.op(), Some(Op::Trunc | Op::LShr)) || pieces::makes_room(user),
        None => matches!(user.op(), Some(Op::BitCast | Op::Store)),
    }
}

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
            for lane in (0..width).map(|lane| lane + (key.1 & PIECES)) {
                let slot = b.slot(key.0.ty()).named(&format!("{}.adjoint", key.0.name()));
                self.slots.insert((key.0, lane), *self.all_slots.push_mut(slot));
            }
        }
        self.slots[&key]
    }

    pub fn add(&mut self, b: &Builder, analysis: &Analysis<'_>, key: Key, term: Value) {
        if analysis.is_active(key.0) && !term.is_zero() {
            let sum = self.sums.get(&key).map_or(term, |&known| sum(b, analysis, key, known, term));
            self.order.extend(self.sums.insert(key, sum).is_none().then_some(key));
        }
    }

    /// As [`add`](Self::add), for what one of the value's users passes back.
    pub fn add_from(&mut self, b: &Builder, analysis: &Analysis<'_>, user: Value, (value, lane): Key, term: Value) {
        let is_piece = takes_piece(user, value) && comes_in_pieces(analysis, value);
        self.add(b, analysis, (value, if is_piece { lane + PIECES } else { lane }), term);
    }

    /// The whole adjoint, at the value's definition. It starts from zero again for the iteration before.
    pub fn take(&mut self, b: &Builder, analysis: &Analysis<'_>, key: Key) -> Option<Value> {
        let keys = [Some(key), comes_in_pieces(analysis, key.0).then_some((key.0, key.1 + PIECES))];
        let parts = keys.into_iter().flatten().filter_map(|key| self.take_sum(b, analysis, key));
        parts.reduce(|whole, pieces| sum(b, analysis, key, whole, pieces))
    }

    fn take_sum(&mut self, b: &Builder, analysis: &Analysis<'_>, key: Key) -> Option<Value> {
        let (value, local) = (key.0, self.sums.remove(&key));
        let is_used_elsewhere =
            || !value.is_instruction() || value.users().any(|user| user.is(Op::Phi) || user.block() != value.block());
        if !analysis.is_active(value) || !is_used_elsewhere() {
            return local;
        }
        let slot = self.slot(b, key, analysis.request.width);
        let stored = b.load(value.ty(), slot);
        b.store(value.ty().zero(), slot);
        Some(local.map_or(stored, |local| sum(b, analysis, key, stored, local)))
    }

    /// Moves the sums to their slots, before the sweep leaves a block.
    pub fn flush(&mut self, b: &Builder, analysis: &Analysis<'_>) {
        for key in std::mem::take(&mut self.order) {
            if let Some(local) = self.sums.remove(&key) {
                let slot = self.slot(b, key, analysis.request.width);
                b.store(sum(b, analysis, key, b.load(local.ty(), slot), local), slot);
            }
        }
    }
}
