//! Turns stack slots that are only loaded and stored into SSA values.
//!
//! LLVM's own pass walks the dominator tree once for each slot, which is quadratic in a long
//! function. Here the dominance frontiers are computed once, and a phi is made only when a load asks for it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::cfg::{BlockId, Cfg};
use crate::llvm::{Builder, Function, Op, Value};

/// Below this many blocks LLVM's pass is as quick.
const FEWEST_BLOCKS: usize = 200;

#[derive(Default)]
struct Accesses {
    /// The last store of each block that has one.
    stores: Vec<(BlockId, Value)>,
    /// The loads that come before their block's first store.
    entering: Vec<(BlockId, Value)>,
}

pub(crate) fn promote_slots(function: Function) {
    if function.blocks().nth(FEWEST_BLOCKS).is_none() {
        return;
    }
    let cfg = Cfg::new(function);
    let slots: Vec<Value> = function.entry().instructions().filter(|&slot| is_promotable(slot)).collect();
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
    slots
        .iter()
        .for_each(|slot| Slot::new(&cfg, &frontiers, *slot, &accesses[slot]).rewrite(&builder, &accesses[slot]));
    for slot in slots {
        slot.users().collect::<Vec<_>>().into_iter().for_each(Value::erase);
        slot.erase();
    }
}

fn is_promotable(slot: Value) -> bool {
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

struct Slot<'c> {
    cfg: &'c Cfg,
    slot: Value,
    stores: FxHashMap<BlockId, Value>,
    /// The blocks at which different values may meet.
    joins: FxHashSet<BlockId>,
    /// From each number of the dominator tree on, the nearest dominator that stores or joins.
    nearest: Vec<(usize, Option<BlockId>)>,
    phis: FxHashMap<BlockId, Value>,
    unfilled: Vec<BlockId>,
}

impl<'c> Slot<'c> {
    fn new(cfg: &'c Cfg, frontiers: &[Vec<BlockId>], slot: Value, accesses: &Accesses) -> Self {
        let mut marked: Vec<BlockId> =
            accesses.stores.iter().map(|&(block, _)| block).filter(|_| !accesses.entering.is_empty()).collect();
        let (mut joins, mut next) = (FxHashSet::default(), 0);
        while let Some(&block) = marked.get(next) {
            marked.extend(frontiers[block].iter().filter(|&&join| joins.insert(join)));
            next += 1;
        }
        let span = |block: BlockId| cfg.dominators.span(block);
        marked.sort_unstable_by_key(|&block| (span(block).start, std::cmp::Reverse(span(block).end)));
        let (mut nearest, mut open) = (vec![(0, None)], Vec::new());
        for block in marked.into_iter().map(Some).chain([None]) {
            while let Some(closed) =
                open.pop_if(|outer| block.is_none_or(|block| span(*outer).end <= span(block).start))
            {
                nearest.push((span(closed).end, open.last().copied()));
            }
            nearest.extend(block.map(|block| (span(block).start, Some(block))));
            open.extend(block);
        }
        Slot {
            cfg,
            slot,
            stores: accesses.stores.iter().copied().collect(),
            joins,
            nearest,
            phis: FxHashMap::default(),
            unfilled: Vec::new(),
        }
    }

    fn at_end(&mut self, b: &Builder, block: BlockId) -> Value {
        let number = self.cfg.dominators.span(block).end - 1;
        match self.nearest[self.nearest.partition_point(|&(start, _)| start <= number) - 1].1 {
            Some(above) => self.stores.get(&above).map(|store| store.operand(0)).unwrap_or_else(|| self.phi(b, above)),
            None => self.slot.allocated_type().undef(),
        }
    }

    fn phi(&mut self, b: &Builder, block: BlockId) -> Value {
        *self.phis.entry(block).or_insert_with(|| {
            self.unfilled.push(block);
            b.before(self.cfg.blocks[block].first().expect("a block is never empty"))
                .phi(self.slot.allocated_type())
                .named(&self.slot.name())
        })
    }

    fn rewrite(mut self, b: &Builder, accesses: &Accesses) {
        for &(block, load) in &accesses.entering {
            let value = match block {
                0 => load.ty().undef(),
                _ if self.joins.contains(&block) => self.phi(b, block),
                _ => self.at_end(b, self.cfg.dominators.parent(block)),
            };
            load.replace_uses(value);
        }
        while let Some(block) = self.unfilled.pop() {
            // One entry for each edge, those from unreachable blocks too.
            for from in self.cfg.blocks[block].value().users().filter(|user| user.is_instruction()).map(Value::block) {
                let value = self.cfg.find(from).map_or(self.slot.allocated_type().undef(), |from| self.at_end(b, from));
                self.phis[&block].add_incoming(value, from);
            }
        }
    }
}
