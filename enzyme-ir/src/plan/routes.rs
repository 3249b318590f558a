//! Where the reverse sweep goes when it has finished a block.
//!
//! It retraces the forward sweep, but jumps over stretches and whole loops that have no work for it,
//! so that their branches need not be known.

use crate::analysis::cfg::{BlockId, Cfg, LoopId};

/// A way into a block, backwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    pub predecessor: BlockId,
    /// The predecessor, or the block before it if it is in a loop or a chain of tests without work.
    pub target: BlockId,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// The sweep is over.
    Finish,
    /// Nothing with work can have run since this block.
    Skip(BlockId),
    /// There is one way, or all ways lead to the same place.
    Only(Edge),
    /// Back to the latch, or after the last reversed iteration to the preheader.
    Repeat(LoopId),
    /// The branch that ends `decider` tells: each edge belongs to one of its successors.
    Decided { decider: BlockId, edges: Vec<(BlockId, Edge)> },
    /// The forward sweep must note the number of the edge that it took.
    Noted(Vec<Edge>),
}

pub(crate) struct Routes<'c> {
    cfg: &'c Cfg,
    /// How many blocks before each have work.
    work_before: Vec<usize>,
    /// For a test without work, the block before its chain of such tests; for any other block, itself.
    before_tests: Vec<BlockId>,
}

impl<'c> Routes<'c> {
    /// A block that passes an active value to a phi has work.
    pub fn new(cfg: &'c Cfg, has_work: impl Fn(BlockId) -> bool) -> Routes<'c> {
        let sums = (0..cfg.blocks.len()).scan(0, |sum, block| {
            *sum += usize::from(has_work(block));
            Some(*sum)
        });
        let work_before = std::iter::once(0).chain(sums).collect();
        let mut routes = Routes { cfg, work_before, before_tests: Vec::new() };
        for block in 0..cfg.blocks.len() {
            let is_test = routes.is_idle(block..block + 1) && cfg.successors[block].len() > 1;
            routes.before_tests.push(match cfg.predecessors[block][..] {
                [from] if is_test && cfg.loop_of(from) == cfg.loop_of(block) => routes.before_tests[from],
                _ => block,
            });
        }
        routes
    }

    fn is_idle(&self, blocks: std::ops::Range<BlockId>) -> bool {
        self.work_before[blocks.start] == self.work_before[blocks.end]
    }

    fn before_idle_loops(&self, from: BlockId, to: BlockId) -> BlockId {
        let cfg = self.cfg;
        let idle = cfg.loops_left(from, to).into_iter().rfind(|&id| self.is_idle(cfg[id].header..cfg[id].end));
        idle.and_then(|id| cfg.preheader_and_latch(id)).map_or(from, |(preheader, _)| preheader)
    }

    pub fn of(&self, block: BlockId, has_active_phi: bool) -> Route {
        let cfg = self.cfg;
        if let Some(id) = cfg.loop_headed_by(block) {
            return Route::Repeat(id);
        }
        let edge = |&predecessor: &BlockId| {
            let target = self.before_idle_loops(predecessor, block);
            // LLVM takes quadratic time to fold a long `else if` away.
            let is_near = cfg.loop_of(target) == cfg.loop_of(block);
            Edge { predecessor, target: if is_near { self.before_tests[target] } else { target } }
        };
        let edges: Vec<Edge> = cfg.predecessors[block].iter().map(edge).collect();
        let Some(&first) = edges.first() else { return Route::Finish };
        if edges.len() == 1 || !has_active_phi && edges.iter().all(|edge| edge.target == first.target) {
            return Route::Only(first);
        }
        let decider = cfg.dominators.parent(block);
        let above = self.before_idle_loops(decider, block);
        if cfg.loop_of(above) == cfg.loop_of(block) && self.is_idle(above + 1..block) && !has_active_phi {
            return Route::Skip(above);
        }
        let successor_of = |edge: &Edge| {
            let is_sole_way = |&next: &BlockId| {
                cfg.predecessors[next] == [decider] && cfg.dominators.is_above(next, edge.predecessor)
            };
            let next = if edge.predecessor == decider {
                Some(block)
            } else {
                cfg.successors[decider].iter().copied().find(is_sole_way)
            };
            Some((next?, *edge))
        };
        let is_branch = cfg.loop_of(decider) == cfg.loop_of(block) && cfg.terminator(decider).condition().is_some();
        let is_small = edges.len() <= cfg.successors[decider].len() && edges.len() <= 64;
        let decided: Option<Vec<_>> =
            (is_branch && is_small).then(|| edges.iter().map(successor_of).collect()).flatten();
        let is_unambiguous = |found: &Vec<(BlockId, Edge)>| {
            (1..found.len()).all(|at| found[..at].iter().all(|(next, _)| *next != found[at].0))
        };
        decided.filter(is_unambiguous).map_or(Route::Noted(edges), |edges| Route::Decided { decider, edges })
    }
}
