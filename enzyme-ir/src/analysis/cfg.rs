//! Control flow: dominators and loops.
//!
//! Blocks are numbered so that a block comes after its dominators and each loop is one range of
//! numbers. In a reducible function every edge but a loop's back edge then leads to a higher number.

use rustc_hash::FxHashMap;

use super::graph::{self, Classes, Tree};
use crate::llvm::{Block, Function, Op, Value};

pub(crate) type BlockId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct LoopId(pub usize);

/// A natural loop: the blocks `header..end`. Outer loops have lower ids than those inside them.
pub(crate) struct Loop {
    pub header: BlockId,
    pub end: BlockId,
    pub parent: Option<LoopId>,
    pub depth: u32,
    /// The edges that leave it for a block from which the function can still return.
    pub exits: Vec<(BlockId, BlockId)>,
}

impl Loop {
    pub fn contains(&self, block: BlockId) -> bool {
        (self.header..self.end).contains(&block)
    }
}

pub(crate) struct Cfg {
    /// The reachable blocks.
    pub blocks: Vec<Block>,
    ids: FxHashMap<Block, BlockId>,
    /// Without repeats.
    pub successors: Vec<Vec<BlockId>>,
    pub predecessors: Vec<Vec<BlockId>>,
    pub dominators: Tree,
    pub loops: Vec<Loop>,
    innermost: Vec<Option<LoopId>>,
    /// Whether the function can return from the block. Other blocks need no adjoint.
    pub returns: Vec<bool>,
}

impl Cfg {
    pub fn new(function: Function) -> Cfg {
        let all: Vec<Block> = function.blocks().collect();
        let given = edges(&all);
        let reached: Vec<usize> = graph::postorder(&given, 0).into_iter().rev().collect();
        let (_, header_of) = structure(&graph::reversed(&renumbered(&given, &reached)));
        let order: Vec<usize> = nested_order(&header_of).into_iter().map(|at| reached[at]).collect();

        let blocks: Vec<Block> = order.iter().map(|&at| all[at]).collect();
        let (ids, successors) = (blocks.iter().copied().zip(0..).collect(), renumbered(&given, &order));
        let predecessors = graph::reversed(&successors);
        let (dominators, nesting) = structure(&predecessors);
        let is_return = |&at: &usize| blocks[at].terminator().is_some_and(|last| last.is(Op::Ret));
        let returns =
            graph::reach(&predecessors, (0..blocks.len()).filter(is_return)).iter().map(Option::is_some).collect();
        let mut cfg = Cfg {
            blocks,
            ids,
            successors,
            predecessors,
            dominators,
            loops: Vec::new(),
            innermost: Vec::new(),
            returns,
        };
        cfg.list_loops(&nesting);
        cfg
    }

    fn list_loops(&mut self, nesting: &[Nesting]) {
        for (block, nest) in nesting.iter().enumerate() {
            let mut inner = nest.inside.and_then(|header| self.innermost[header]);
            if nest.is_header {
                let depth = inner.map_or(0, |parent| self[parent].depth) + 1;
                self.loops.push(Loop { header: block, end: block, parent: inner, depth, exits: Vec::new() });
                inner = Some(LoopId(self.loops.len() - 1));
            }
            self.innermost.push(inner);
            inner.into_iter().for_each(|id| self.loops[id.0].end = block + 1);
        }
        for id in (0..self.loops.len()).rev() {
            if let Some(parent) = self.loops[id].parent {
                self.loops[parent.0].end = self.loops[parent.0].end.max(self.loops[id].end);
            }
        }
        for from in 0..self.blocks.len() {
            for to in self.successors[from].clone().into_iter().filter(|&to| self.returns[to]) {
                self.loops_left(from, to).into_iter().for_each(|id| self.loops[id.0].exits.push((from, to)));
            }
        }
    }

    /// None for a block that nothing reaches.
    pub fn find(&self, block: Block) -> Option<BlockId> {
        self.ids.get(&block).copied()
    }

    pub fn block_of(&self, instruction: Value) -> BlockId {
        self.ids[&instruction.block()]
    }

    pub fn terminator(&self, block: BlockId) -> Value {
        self.blocks[block].terminator().expect("a block of a valid function")
    }

    pub fn instructions(&self) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|block| block.instructions())
    }

    pub fn loop_of(&self, block: BlockId) -> Option<LoopId> {
        self.innermost[block]
    }

    pub fn loop_headed_by(&self, block: BlockId) -> Option<LoopId> {
        self.loop_of(block).filter(|&id| self[id].header == block)
    }

    /// The loops around a block, innermost first.
    pub fn loops_around(&self, block: BlockId) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.loop_of(block), |&id| self[id].parent)
    }

    /// The loops that contain `from` but not `to`, innermost first.
    pub fn loops_left(&self, from: BlockId, to: BlockId) -> Vec<LoopId> {
        self.loops_around(from).take_while(|&id| !self[id].contains(to)).collect()
    }

    /// The one block that enters the loop, and the one that repeats it, if it has that form.
    pub fn preheader_and_latch(&self, id: LoopId) -> Option<(BlockId, BlockId)> {
        let header = self[id].header;
        match self.predecessors[header][..] {
            [before, latch] if before < header && self.successors[before].len() == 1 => Some((before, latch)),
            _ => None,
        }
    }

    pub fn is_invariant(&self, value: Value, id: LoopId) -> bool {
        !value.is_instruction() || !self[id].contains(self.block_of(value))
    }

    pub fn is_reducible(&self) -> bool {
        let mut edges =
            self.successors.iter().enumerate().flat_map(|(from, targets)| targets.iter().map(move |&to| (from, to)));
        edges.all(|(from, to)| to > from || self.dominators.is_above(to, from))
    }

    /// The tree in which a block is above another if it runs after it in the same iteration of
    /// their loop, on every path that returns. The root is one past the last block.
    pub fn post_dominators(&self) -> Tree {
        let root = self.blocks.len();
        let mut parent = vec![root; root + 1];
        for block in (0..root).rev() {
            let onward = self.successors[block].iter().filter(|&&next| self.returns[next]).flat_map(|&next| match self
                .loop_headed_by(next)
            {
                _ if next <= block => vec![root],
                Some(inner) => self[inner].exits.iter().map(|&(_, to)| if to > block { to } else { root }).collect(),
                None => vec![next],
            });
            let meet = |mut first: usize, mut second: usize| {
                while first != second {
                    if first < second { first = parent[first] } else { second = parent[second] }
                }
                first
            };
            parent[block] = onward.reduce(meet).unwrap_or(root);
        }
        Tree::new(parent, root)
    }
}

impl std::ops::Index<LoopId> for Cfg {
    type Output = Loop;
    fn index(&self, id: LoopId) -> &Loop {
        &self.loops[id.0]
    }
}

fn edges(blocks: &[Block]) -> Vec<Vec<BlockId>> {
    let ids: FxHashMap<Block, BlockId> = blocks.iter().copied().zip(0..).collect();
    blocks.iter().map(|block| descending(block.successors().iter().map(|next| ids[next]))).collect()
}

/// The edges among the blocks in `order`, by their places there.
fn renumbered(edges: &[Vec<BlockId>], order: &[BlockId]) -> Vec<Vec<BlockId>> {
    let mut places = vec![0; edges.len()];
    order.iter().enumerate().for_each(|(place, &block)| places[block] = place);
    order.iter().map(|&block| descending(edges[block].iter().map(|&next| places[next]))).collect()
}

fn descending(targets: impl Iterator<Item = BlockId>) -> Vec<BlockId> {
    let mut targets: Vec<BlockId> = targets.collect();
    targets.sort_unstable_by(|first, second| second.cmp(first));
    targets.dedup();
    targets
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Nesting {
    is_header: bool,
    /// The header of the innermost loop around the block, other than the one that it heads.
    inside: Option<BlockId>,
}

/// Dominators by Cooper, Harvey and Kennedy's iteration, then natural loops from the inside out.
/// Each block but the first must have a predecessor with a lower number.
fn structure(predecessors: &[Vec<usize>]) -> (Tree, Vec<Nesting>) {
    let count = predecessors.len();
    let mut parent = vec![usize::MAX; count];
    parent[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in 1..count {
            // From the last predecessor to the first, a chain of early exits is walked only once.
            let known = predecessors[block].iter().rev().copied().filter(|&from| parent[from] != usize::MAX);
            let meet = known.reduce(|mut first, mut second| {
                while first != second {
                    if first > second { first = parent[first] } else { second = parent[second] }
                }
                first
            });
            changed |= meet.is_some_and(|meet| std::mem::replace(&mut parent[block], meet) != meet);
        }
    }
    let dominators = Tree::new(parent, 0);

    let (mut nesting, mut collapsed) = (vec![Nesting::default(); count], Classes::new(count));
    for header in (0..count).rev() {
        let mut stack: Vec<usize> =
            predecessors[header].iter().copied().filter(|&from| dominators.is_above(header, from)).collect();
        nesting[header].is_header = !stack.is_empty();
        while let Some(block) = stack.pop() {
            let block = collapsed.find(block);
            if block != header {
                nesting[block].inside = Some(header);
                collapsed.join(header, block);
                stack.extend(&predecessors[block]);
            }
        }
    }
    (dominators, nesting)
}

/// The blocks in their old order, but with each loop's blocks right behind its header.
fn nested_order(nesting: &[Nesting]) -> Vec<usize> {
    let mut members = vec![Vec::new(); nesting.len() + 1];
    for (block, nest) in nesting.iter().enumerate().rev() {
        members[nest.inside.unwrap_or(nesting.len())].push(block);
    }
    graph::postorder(&members, nesting.len()).into_iter().rev().skip(1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dominators_and_loops_match_their_definitions_on_random_graphs() {
        for seed in 0..500u64 {
            let mut below = graph::tests::seeded(seed);
            let count = 2 + below(12);
            let mut successors = vec![Vec::new(); count];
            (1..count).for_each(|block| successors[below(block)].push(block));
            (0..below(2 * count)).for_each(|_| successors[below(count)].push(1 + below(count - 1)));
            let order: Vec<usize> = graph::postorder(&successors, 0).into_iter().rev().collect();
            let renumber = |old: &usize| order.iter().position(|block| block == old).unwrap();
            let successors: Vec<Vec<usize>> =
                order.iter().map(|&old| successors[old].iter().map(renumber).collect()).collect();
            let (dominators, nesting) = structure(&graph::reversed(&successors));

            for cut in 0..count {
                let mut without = successors.clone();
                without[cut].clear();
                let reached = graph::reach(&without, [0]);
                let latches: Vec<usize> = (0..count)
                    .filter(|&from| successors[from].contains(&cut) && (from == cut || reached[from].is_none()))
                    .collect();
                let leads_to_latch =
                    graph::reach(&graph::reversed(&without), latches.iter().copied().filter(|&latch| latch != cut));
                assert_eq!(nesting[cut].is_header, !latches.is_empty(), "seed {seed}");
                for block in (0..count).filter(|&block| block != cut) {
                    assert_eq!(dominators.is_above(cut, block), reached[block].is_none(), "seed {seed}");
                    let mut headers = std::iter::successors(nesting[block].inside, |&header| nesting[header].inside);
                    assert_eq!(headers.any(|header| header == cut), leads_to_latch[block].is_some(), "seed {seed}");
                }
            }
        }
    }
}
