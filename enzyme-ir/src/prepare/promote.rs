//! Turns stack slots that are only loaded and stored into SSA values.
//!
//! LLVM's own pass walks the dominator tree once for each slot, which is quadratic in a long
//! function. Here the dominance frontiers are computed once, and a phi is made only when a load asks for it.
//! SSA form itself can be quadratic: a value from each of n branches needs n phis of n entries where they
//! meet. Past a budget such slots stay in memory, and are made volatile so that no later pass promotes them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::cfg::{BlockId, Cfg};
use crate::llvm::{Builder, Function, Op, Value};

/// Below this many blocks LLVM's pass is as quick.
const FEWEST_BLOCKS: usize = 200;
/// The entries of phis that each access of a slot pays for, and those that each block adds to a common reserve.
const ENTRIES_PER_ACCESS: usize = 16;
const ENTRIES_PER_BLOCK: usize = 32;

#[derive(Default)]
struct Accesses {
    /// The last store of each block that has one.
    stores: Vec<(BlockId, Value)>,
    /// The loads that come before their block's first store.
    entering: Vec<(BlockId, Value)>,
}

pub(super) fn has_many_blocks(function: Function) -> bool {
    function.blocks().nth(FEWEST_BLOCKS).is_some()
}

pub(crate) fn promote_slots(function: Function) {
    if !has_many_blocks(function) {
        return;
    }
    let slots: Vec<Value> = function.entry().instructions().filter(|&slot| is_promotable(slot)).collect();
    if slots.is_empty() {
        return;
    }
    let cfg = Cfg::new(function);
    let mut accesses: FxHashMap<Value, Accesses> = slots.iter().map(|&slot| (slot, Accesses::default())).collect();
    for (id, block) in cfg.blocks.iter().enumerate() {
        for access in block.instructions().filter(|access| access.is(Op::Load) || access.is(Op::Store)) {
            let Some(known) = accesses.get_mut(&access.operand(access.operand_count() - 1)) else { continue };
            match (known.stores.last_mut().filter(|(block, _)| *block == id), access.is(Op::Store)) {
                (Some((_, last)), true) => *last = access,
                (Some((_, last)), false) => access.replace_uses(last.operand(0)),
                (None, true) => known.stores.push((id, access)),
                (None, false) => known.entering.push((id, access)),
            }
        }
    }
    let (frontiers, builder) = (frontiers(&cfg), Builder::new(function.module()));
    let mut reserve = ENTRIES_PER_BLOCK * cfg.blocks.len();
    for slot in slots {
        let accesses = &accesses[&slot];
        let own = ENTRIES_PER_ACCESS * (accesses.stores.len() + accesses.entering.len());
        let mut budget = own + reserve;
        let planned = Slot::plan(&cfg, &frontiers, slot, accesses, &mut budget);
        reserve = reserve.min(budget);
        let Some(planned) = planned else {
            accesses.entering.iter().for_each(|&(_, load)| _ = load.volatile());
            continue;
        };
        planned.rewrite(&builder, accesses);
        slot.users().collect::<Vec<_>>().into_iter().for_each(Value::erase);
        slot.erase();
    }
}

pub(super) fn is_promotable(slot: Value) -> bool {
    let is_whole_access = |user: Value| match user.op() {
        Some(Op::Load) => user.ty() == slot.allocated_type() && user.is_plain_access(),
        Some(Op::Store) => {
            user.operand(0) != slot && user.operand(0).ty() == slot.allocated_type() && user.is_plain_access()
        }
        _ => false,
    };
    slot.is(Op::Alloca) && slot.operand(0).as_int() == Some(1) && slot.users().all(is_whole_access)
}

fn frontiers(cfg: &Cfg) -> Vec<Vec<BlockId>> {
    let mut frontiers: Vec<Vec<BlockId>> = vec![Vec::new(); cfg.blocks.len()];
    for (join, predecessors) in cfg.predecessors.iter().enumerate() {
        for mut block in predecessors.iter().copied() {
            while block != cfg.dominators.parent(join) && frontiers[block].last() != Some(&join) {
                frontiers[block].push(join);
                block = cfg.dominators.parent(block);
            }
        }
    }
    frontiers
}

/// Where the value in a slot comes from.
#[derive(Clone, Copy)]
enum Source {
    Nothing,
    Store(Value),
    Phi(BlockId),
}

struct Slot<'c> {
    cfg: &'c Cfg,
    slot: Value,
    stores: FxHashMap<BlockId, Value>,
    /// The blocks at which different values may meet.
    joins: FxHashSet<BlockId>,
    /// From each number of the dominator tree on, the nearest dominator that stores or joins.
    nearest: Vec<(usize, Option<BlockId>)>,
    /// The joins that a load needs.
    phis: Vec<BlockId>,
}

/// None if the budget is too small, which uses it up.
fn spend(budget: &mut usize, cost: usize) -> Option<()> {
    let left = budget.checked_sub(cost);
    *budget = left.unwrap_or(0);
    left.map(|_| ())
}

impl<'c> Slot<'c> {
    fn plan(
        cfg: &'c Cfg,
        frontiers: &[Vec<BlockId>],
        slot: Value,
        accesses: &Accesses,
        budget: &mut usize,
    ) -> Option<Self> {
        let mut marked: Vec<BlockId> = accesses.stores.iter().map(|&(block, _)| block).collect();
        let is_below = |&(block, _): &(BlockId, Value)| matches!(marked[..], [only] if only != block && cfg.dominators.is_above(only, block));
        let needs_joins = !accesses.entering.iter().all(is_below);
        let (mut joins, mut next) = (FxHashSet::default(), 0);
        while let Some(&block) = marked.get(next).filter(|_| needs_joins) {
            let known = marked.len();
            marked.extend(frontiers[block].iter().filter(|&&join| joins.insert(join)));
            spend(budget, marked.len() - known)?;
            next += 1;
        }
        let stores = accesses.stores.iter().copied().collect();
        let mut slot = Slot { cfg, slot, stores, joins, nearest: nearest(cfg, marked), phis: Vec::new() };

        let mut pending: Vec<Source> = accesses.entering.iter().map(|&(block, _)| slot.at_start(block)).collect();
        let mut seen = FxHashSet::default();
        while let Some(source) = pending.pop() {
            if let Source::Phi(block) = source
                && seen.insert(block)
            {
                spend(budget, cfg.predecessors[block].len())?;
                slot.phis.push(block);
                pending.extend(cfg.predecessors[block].iter().map(|&from| slot.at_end(from)));
            }
        }
        Some(slot)
    }

    fn at_start(&self, block: BlockId) -> Source {
        match block {
            0 => Source::Nothing,
            _ if self.joins.contains(&block) => Source::Phi(block),
            _ => self.at_end(self.cfg.dominators.parent(block)),
        }
    }

    fn at_end(&self, block: BlockId) -> Source {
        let number = self.cfg.dominators.span(block).end - 1;
        match self.nearest[self.nearest.partition_point(|&(start, _)| start <= number) - 1].1 {
            Some(above) => self.stores.get(&above).map_or(Source::Phi(above), |&store| Source::Store(store)),
            None => Source::Nothing,
        }
    }

    fn rewrite(self, b: &Builder, accesses: &Accesses) {
        let (ty, name) = (self.slot.allocated_type(), self.slot.name());
        let start = |block: BlockId| self.cfg.blocks[block].first().expect("a block is never empty");
        let phis: FxHashMap<BlockId, Value> =
            self.phis.iter().map(|&block| (block, b.before(start(block)).phi(ty).named(&name))).collect();
        let value = |source: Source| match source {
            Source::Nothing => ty.undef(),
            Source::Store(store) => store.operand(0),
            Source::Phi(block) => phis[&block],
        };
        accesses.entering.iter().for_each(|&(block, load)| load.replace_uses(value(self.at_start(block))));
        for block in &self.phis {
            // One entry for each edge, those from unreachable blocks too.
            for from in self.cfg.blocks[*block].value().users().filter(|user| user.is_instruction()).map(Value::block) {
                let source = self.cfg.find(from).map_or(Source::Nothing, |from| self.at_end(from));
                phis[block].add_incoming(value(source), from);
            }
        }
    }
}

/// See [`Slot::nearest`].
fn nearest(cfg: &Cfg, mut marked: Vec<BlockId>) -> Vec<(usize, Option<BlockId>)> {
    let span = |block: BlockId| cfg.dominators.span(block);
    marked.sort_unstable_by_key(|&block| (span(block).start, std::cmp::Reverse(span(block).end)));
    let (mut nearest, mut open) = (vec![(0, None)], Vec::new());
    for block in marked.into_iter().map(Some).chain([None]) {
        while let Some(closed) = open.pop_if(|outer| block.is_none_or(|block| span(*outer).end <= span(block).start)) {
            nearest.push((span(closed).end, open.last().copied()));
        }
        nearest.extend(block.map(|block| (span(block).start, Some(block))));
        open.extend(block);
    }
    nearest
}
