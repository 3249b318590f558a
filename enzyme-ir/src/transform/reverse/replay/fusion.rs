//! Fusion. If the reverse sweep needs neither a loop's sums nor anything computed from them, it can
//! add them up itself. The few instructions that lead from the sums to the function's results, the
//! tail, then run at the very end.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Candidate, slot_with, zeroed_slot};
use crate::analysis::cfg::{BlockId, Cfg, LoopId};
use crate::analysis::externals::External;
use crate::analysis::overwrites::may_alias;
use crate::analysis::program::Operation;
use crate::llvm::{Builder, Op, Value};
use crate::plan::replay::Repeatable;
use crate::plan::{Definitions, Needs, Site, computing_cost};
use crate::transform::reverse::draft::Draft;

const LONGEST_TAIL: usize = 64;

/// Where the reverse sweep adds up a sum, should its loop be fused.
pub(in crate::transform::reverse) struct Accumulator {
    of: LoopId,
    phi: Value,
    slot: Option<Value>,
    additions: Vec<(Value, usize)>,
    /// The reverse sweep's copies of the additions.
    pub copies: Vec<(Value, Site)>,
}

impl Accumulator {
    pub fn list(candidates: &[Candidate]) -> Vec<Accumulator> {
        let loops = candidates.iter().filter_map(|(_, found)| found.as_ref().ok()).filter(|found| found.only_sums);
        let sums = loops.flat_map(|found| found.sums.iter().map(|sum| (found.id, sum)));
        sums.map(|(of, sum)| Accumulator {
            of,
            phi: sum.phi,
            slot: None,
            additions: sum.additions.clone(),
            copies: Vec::new(),
        })
        .collect()
    }

    pub fn adds_within(&self, cfg: &Cfg, id: LoopId) -> bool {
        self.additions.iter().any(|&(addition, _)| !cfg.is_invariant(addition, id))
    }
}

impl Draft<'_, '_> {
    /// Repeats the instruction on an accumulator, if it is an addition to a sum.
    pub(in crate::transform::reverse) fn accumulate(&mut self, instruction: Value, site: Site) {
        for accumulator in &mut self.accumulators {
            let Some(&(_, place)) = accumulator.additions.iter().find(|(it, _)| *it == instruction) else { continue };
            let slot = *accumulator.slot.get_or_insert_with(|| slot_with(&self.b, instruction.ty().real(-0.0)));
            let copy = self.sweep.duplicate(instruction);
            copy.set_operand(place, self.b.load(copy.ty(), slot));
            self.b.store(self.b.insert(copy), slot);
            accumulator.copies.push((copy, site));
        }
    }
}

/// Its values are the forward sweep's.
#[derive(Default)]
pub(super) struct Tail {
    /// For each phi that takes a sum out of its loop: the sum's phi in the prepared function, and the preheader.
    roots: FxHashMap<Value, (Value, BlockId)>,
    loops: Vec<LoopId>,
    values: FxHashSet<Value>,
    stores: Vec<Value>,
}

/// The reverse sweep's last instructions, which return the results.
fn finishing<'d>(draft: &'d Draft<'_, '_>) -> impl Iterator<Item = Value> + 'd {
    draft.instructions.iter().filter(|(_, place)| place.site.position == 0).map(|&(instruction, _)| instruction)
}

/// Whether nothing after the store can tell when it happened.
fn can_wait(draft: &Draft<'_, '_>, store: Value) -> bool {
    let (analysis, cfg, pointer) = (draft.sweep.analysis, &draft.sweep.body.cfg, store.operand(1));
    let block = cfg.block_of(store);
    let rest = cfg.blocks[block + 1..].iter().flat_map(|block| block.instructions());
    let is_blind = |it: Value| {
        let is_known = match analysis.program.operation(it) {
            None | Some(Operation::External(External::Free | External::Fill | External::Copy { .. })) => true,
            Some(_) => computing_cost(it).is_some(),
        };
        let accesses = it.is_call() || it.is(Op::Load) || it.is(Op::Store);
        is_known && !(accesses && it.operands().any(|operand| may_alias(analysis, pointer, operand)))
    };
    let is_foreign = analysis.origins.of(pointer).iter().all(|&object| !analysis.origins.objects[object].is_own());
    is_foreign
        && store.is_plain_access()
        && cfg.loop_of(block).is_none()
        && std::iter::successors(store.next(), |it| it.next()).chain(rest).all(is_blind)
}

impl Tail {
    /// Takes the loop's tail in, if all of it can wait.
    pub fn admit(&mut self, draft: &Draft<'_, '_>, found: &Repeatable, definitions: &Definitions) -> bool {
        let (sweep, cfg) = (&draft.sweep, &draft.sweep.body.cfg);
        let root = |phi: Value| {
            let sum = found.sums.iter().find(|sum| sum.last == phi.operand(0))?;
            Some((sweep.copy_of(phi), (sum.phi, found.preheader)))
        };
        let roots: Vec<_> = cfg.blocks[cfg[found.id].exits[0].1].phis().filter_map(root).collect();
        let mut values: Vec<Value> = roots.iter().map(|&(root, _)| root).collect();
        let (mut stores, mut next) = (Vec::new(), 0);
        while let Some(&value) = values.get(next) {
            next += 1;
            for user in value.users() {
                if self.roots.values().any(|&(phi, _)| sweep.copy_of(phi) == user) {
                    // It starts a sum of a later loop that is fused too.
                } else if let Some(definition) = definitions.get(user) {
                    let is_arithmetic = user.ty().has_float() && (user.is(Op::Phi) || computing_cost(user).is_some());
                    if !is_arithmetic || cfg.loop_of(definition.site.block).is_some() || values.len() > LONGEST_TAIL {
                        return false;
                    }
                    values.extend((!values.contains(&user)).then_some(user));
                } else if let Some(store) = cfg.instructions().find(|&it| it.is(Op::Store) && sweep.copy_of(it) == user)
                {
                    if !can_wait(draft, store) {
                        return false;
                    }
                    stores.push(user);
                } else if !draft.unused.contains(&user) && !finishing(draft).any(|it| it == user) {
                    return false;
                }
            }
        }
        self.loops.push(found.id);
        self.roots.extend(roots);
        self.values.extend(values);
        stores.into_iter().for_each(|store| self.stores.extend((!self.stores.contains(&store)).then_some(store)));
        true
    }

    /// Moves the tail to the end, and drops the accumulators of all other loops. Returns what must go.
    pub fn emit(self, draft: &mut Draft<'_, '_>, definitions: &Definitions, needs: &mut Needs) -> Vec<Value> {
        for accumulator in &draft.accumulators {
            for &(copy, site) in &accumulator.copies {
                for (index, operand) in copy.operands().enumerate().filter(|&(_, it)| definitions.contains(it)) {
                    match self.loops.contains(&accumulator.of) {
                        true => needs.certain.push((operand, site)),
                        false => copy.set_operand(index, operand.ty().zero()),
                    }
                }
            }
        }
        let Some(anchor) = finishing(draft).next().filter(|_| !self.loops.is_empty()) else { return Vec::new() };
        let (forward, b) = (&draft.sweep.b, draft.b.before(anchor));
        let mut mover = Mover { draft, tail: &self, forward, b, moved: FxHashMap::default() };
        for &store in &self.stores {
            // On a way that misses the store, it goes to a place that nobody reads.
            let address = slot_with(b, store.operand(1).ty().zero());
            forward.before(store).store(store.operand(1), address);
            let (address, ty) = (b.load(store.operand(1).ty(), address), store.operand(0).ty());
            let target =
                b.select(b.equal(address, address.ty().zero()), b.slot(ty).aligned(store.alignment()), address);
            b.store(mover.late(store.operand(0)), target).aligned(store.alignment());
        }
        for instruction in finishing(draft) {
            for (index, operand) in instruction.operands().enumerate().filter(|(_, it)| self.values.contains(it)) {
                instruction.set_operand(index, mover.late(operand));
            }
        }
        self.stores
    }
}

struct Mover<'m, 'a, 'r> {
    draft: &'m Draft<'a, 'r>,
    tail: &'m Tail,
    forward: &'m Builder,
    /// It stands at the end of the reverse sweep.
    b: &'m Builder,
    moved: FxHashMap<Value, Value>,
}

impl Mover<'_, '_, '_> {
    /// A value from where `forward` stands, or zero if the sweep did not come by there.
    fn carried(&self, value: Value) -> Value {
        if !value.is_instruction() {
            return value;
        }
        let slot = zeroed_slot(self.b, value.ty());
        self.forward.store(value, slot);
        self.b.load(value.ty(), slot)
    }

    fn late(&mut self, value: Value) -> Value {
        if let Some(&known) = self.moved.get(&value) {
            return known;
        }
        let (b, sweep) = (self.b, &self.draft.sweep);
        let new = if let Some(&(phi, preheader)) = self.tail.roots.get(&value) {
            let from_preheader = |&(_, from): &(Value, _)| from == sweep.body.cfg.blocks[preheader];
            let (start, _) = phi.incoming().into_iter().find(from_preheader).expect("a loop is entered");
            let entering = sweep.tails[preheader].terminator().expect("a preheader is closed");
            let start = self.operand(sweep.copy_of(start), entering);
            let slot = self.draft.accumulators.iter().find(|it| it.phi == phi).and_then(|it| it.slot);
            slot.map_or(start, |slot| b.binary(Op::FAdd, start, b.load(phi.ty(), slot)))
        } else if value.is(Op::Phi) {
            let (way, mut merged) = (zeroed_slot(b, b.module.int(32)), value.ty().zero());
            for ((incoming, from), number) in value.incoming().into_iter().zip(0..) {
                let operand = self.operand(incoming, from.terminator().expect("a predecessor is closed"));
                self.forward.at_exit(from).store(b.i32(number), way);
                merged = b.select(b.equal(b.load(b.module.int(32), way), b.i32(number)), operand, merged);
            }
            merged
        } else {
            let copy = value.duplicate();
            value.operands().enumerate().for_each(|(index, it)| copy.set_operand(index, self.operand(it, value)));
            b.insert(copy)
        };
        *self.moved.entry(value).or_insert(new)
    }

    fn operand(&mut self, value: Value, user: Value) -> Value {
        if self.tail.values.contains(&value) {
            return self.late(value);
        }
        self.forward.before(user);
        self.carried(value)
    }
}
