//! The unification graph.
//!
//! A node is a family of memory regions with one layout: cells at byte offsets, which repeat with
//! the node's period if it has one. A cell records how its bytes are used and where a pointer in it
//! leads. Nodes and cells only merge, periods only shrink to divisors, and a constraint creates
//! cells only within its own bounded range, so solving terminates.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::BitOr;

use rustc_hash::FxHashMap;

use crate::analysis::graph::Classes;
use crate::analysis::induction::gcd;
use crate::llvm::Precision;

pub(crate) type NodeId = usize;
pub(crate) type CellId = usize;

/// The longest range that is followed cell by cell. Longer ones merge or fold whole nodes.
pub(super) const WINDOW_LIMIT: u64 = 4096;

/// The set of ways in which a cell is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Uses(u32);

const PRECISIONS: [Precision; 6] =
    [Precision::Half, Precision::Brain, Precision::Single, Precision::Double, Precision::Extended, Precision::Quad];

impl Uses {
    pub const POINTER: Uses = Uses(1 << 6);
    /// A `double` or a pointer whose halves are moved apart, and the second half of each.
    pub const SPLIT: Uses = Uses(1 << 12);
    pub const HIGH_DOUBLE: Uses = Uses(1 << 13);
    pub const HIGH_POINTER: Uses = Uses(1 << 14);
    /// Something that is moved in pieces other than halves, and the start of each later piece.
    pub const CUT: Uses = Uses(1 << 15);
    pub const IN_FLOAT: Uses = Uses(1 << 16);
    pub const IN_POINTER: Uses = Uses(1 << 17);
    /// An integer that is cast to or from a pointer.
    pub const CAST: Uses = Uses(1 << 18);
    /// Its type is that of an array which is only assumed to reach it.
    pub const GUESSED: Uses = Uses(1 << 19);
    const TYPES: u32 = (1 << 12) - 1;

    pub const fn real(precision: Precision) -> Uses {
        Uses(1 << precision as u32)
    }

    /// An integer; its size is rounded down to 1, 2, 4, 8 or 16 bytes.
    pub fn integer(bytes: u64) -> Uses {
        Uses(1 << (7 + bytes.clamp(1, 16).ilog2()))
    }

    pub fn precisions(self) -> impl Iterator<Item = Precision> {
        PRECISIONS.into_iter().filter(move |&precision| self.meets(Uses::real(precision)))
    }

    pub fn meets(self, other: Uses) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_within(self, other: Uses) -> bool {
        self.0 & !other.0 == 0
    }

    /// Whether it may be a pointer, or a float of eight bytes or more.
    pub fn is_wide(self) -> bool {
        self.meets(Uses::POINTER) || self.precisions().any(|precision| precision.bytes() >= 8)
    }

    pub fn is_mixed(self) -> bool {
        (self.0 & Uses::TYPES).count_ones() > 1
    }

    pub fn types(self) -> Uses {
        Uses(self.0 & Uses::TYPES)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn integer_bytes(self) -> u64 {
        ((self.0 & Uses::TYPES) >> 7).checked_ilog2().map_or(0, |log| 1 << log)
    }
}

impl BitOr for Uses {
    type Output = Uses;
    fn bitor(self, other: Uses) -> Uses {
        Uses(self.0 | other.0)
    }
}

/// A byte within a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Spot {
    pub node: NodeId,
    pub offset: i64,
}

impl Spot {
    pub fn plus(self, bytes: i64) -> Spot {
        Spot { node: self.node, offset: self.offset.wrapping_add(bytes) }
    }
}

/// An indexed access: the cell at `first`, and its like at multiples of `stride` from there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Sweep {
    pub first: Spot,
    pub stride: u64,
    /// How many strides it may go down and up from `first`, each if that is known.
    pub reach: (Option<u64>, Option<u64>),
    pub uses: Uses,
    /// Whether the source language rules out that it meets a field of another type.
    pub is_strictly_typed: bool,
}

/// Two ranges that hold the same things.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub starts: [Spot; 2],
    pub bytes: u64,
    /// How many bytes come before the first word, if a node no longer tells where its words begin.
    pub lead: u64,
}

#[derive(Clone, Copy)]
enum Constraint {
    Window(Window),
    Sweep(Sweep),
}

#[derive(Default)]
struct Node {
    /// Where offset 0 lies in the node that this one was merged into.
    merged: Option<Spot>,
    period: u64,
    cells: BTreeMap<i64, CellId>,
    /// Where a wide value is known to begin. A narrow move joins cells too, but cannot bring a whole one.
    wholes: BTreeSet<i64>,
    /// Where the longest copy may end that is too long for a window. An array without a known end goes that far.
    copied_to: Option<i64>,
    watchers: Vec<usize>,
    is_changed: bool,
    /// How many allocations of the function itself it stands for, and how many other known objects.
    own_objects: usize,
    other_objects: usize,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    uses: Uses,
    target: Option<Spot>,
}

pub(super) struct Graph {
    nodes: Vec<Node>,
    cells: Vec<Cell>,
    classes: Classes,
    constraints: Vec<Constraint>,
    equalities: Vec<(Spot, Spot)>,
    changed: Vec<NodeId>,
    /// A record and the [views](super::flows) of its arrays are the same memory. One node stands for all.
    heads: FxHashMap<NodeId, NodeId>,
    kin: FxHashMap<NodeId, Vec<NodeId>>,
}

impl Graph {
    pub fn new() -> Graph {
        Graph {
            nodes: Vec::new(),
            cells: Vec::new(),
            classes: Classes::new(0),
            constraints: Vec::new(),
            equalities: Vec::new(),
            changed: Vec::new(),
            heads: FxHashMap::default(),
            kin: FxHashMap::default(),
        }
    }

    pub fn fresh(&mut self) -> Spot {
        self.nodes.push(Node::default());
        Spot { node: self.nodes.len() - 1, offset: 0 }
    }

    pub fn object(&mut self, is_own: bool) -> Spot {
        let spot = self.fresh();
        (self.nodes[spot.node].own_objects, self.nodes[spot.node].other_objects) = (is_own.into(), (!is_own).into());
        spot
    }

    pub fn counts(&self) -> (usize, usize) {
        (self.nodes.len(), self.cells.len())
    }

    /// The same byte, in the node that now stands for it and within that node's period.
    /// Merging is by size, so the chain is short.
    pub fn resolve(&self, mut spot: Spot) -> Spot {
        while let Some(into) = self.nodes[spot.node].merged {
            spot = into.plus(spot.offset);
        }
        let period = self.nodes[spot.node].period as i64;
        Spot { offset: if period == 0 { spot.offset } else { spot.offset.rem_euclid(period) }, ..spot }
    }

    pub fn period(&self, spot: Spot) -> u64 {
        self.nodes[self.resolve(spot).node].period
    }

    /// Whether the node stands for a global or for what a parameter points to.
    pub fn is_object(&self, spot: Spot) -> bool {
        self.nodes[self.resolve(spot).node].other_objects > 0
    }

    fn touch(&mut self, node: NodeId) {
        if !std::mem::replace(&mut self.nodes[node].is_changed, true) {
            self.changed.push(node);
        }
    }

    pub fn cell(&mut self, spot: Spot) -> CellId {
        let spot = self.resolve(spot);
        if let Some(&cell) = self.nodes[spot.node].cells.get(&spot.offset) {
            return self.classes.find(cell);
        }
        self.cells.push(Cell::default());
        let cell = self.classes.add();
        self.nodes[spot.node].cells.insert(spot.offset, cell);
        self.touch(spot.node);
        cell
    }

    pub fn add_uses(&mut self, spot: Spot, uses: Uses) {
        let cell = self.cell(spot);
        self.cells[cell].uses = self.cells[cell].uses | uses;
    }

    /// Notes an access that begins at the spot.
    pub fn mark(&mut self, spot: Spot, uses: Uses) {
        self.add_uses(spot, uses);
        if uses.is_wide() {
            self.mark_whole(spot);
        }
    }

    fn mark_whole(&mut self, spot: Spot) {
        let Spot { node, offset } = self.resolve(spot);
        if self.nodes[node].wholes.insert(offset) {
            self.touch(node);
        }
    }

    pub fn is_whole(&self, spot: Spot) -> bool {
        let Spot { node, offset } = self.resolve(spot);
        self.nodes[node].wholes.contains(&offset)
    }

    /// Says that the cell at `spot` holds a pointer to `target`.
    pub fn point(&mut self, spot: Spot, target: Spot) {
        let cell = self.cell(spot);
        let known = *self.cells[cell].target.get_or_insert(target);
        self.unify(known, target);
    }

    /// Says that two spots have one cell.
    pub fn share(&mut self, first: Spot, second: Spot) {
        let (first, second) = (self.cell(first), self.cell(second));
        self.join_cells(first, second);
        self.settle();
    }

    fn join_cells(&mut self, first: CellId, second: CellId) {
        let (first, second) = (self.classes.find(first), self.classes.find(second));
        if first != second {
            self.classes.join(first, second);
            let (kept, other) = (self.cells[first], self.cells[second]);
            self.cells[first] = Cell { uses: kept.uses | other.uses, target: kept.target.or(other.target) };
            self.equalities.extend(kept.target.zip(other.target));
        }
    }

    fn place(&mut self, spot: Spot, cell: CellId) {
        let spot = self.resolve(spot);
        let known = *self.nodes[spot.node].cells.entry(spot.offset).or_insert(cell);
        self.join_cells(known, cell);
    }

    /// Says that a pointer to `spot` may be any number of strides away from it.
    pub fn fold(&mut self, spot: Spot, stride: u64) {
        self.unify(spot, spot.plus(stride as i64));
    }

    pub fn unify(&mut self, first: Spot, second: Spot) {
        self.equalities.push((first, second));
        self.settle();
    }

    fn settle(&mut self) {
        while let Some((first, second)) = self.equalities.pop() {
            let (mut kept, mut other) = (self.resolve(first), self.resolve(second));
            if kept.node == other.node {
                self.shrink_period(kept.node, kept.offset.abs_diff(other.offset));
                continue;
            }
            let weight = |node: &Node| node.cells.len() + node.watchers.len() + node.own_objects + node.other_objects;
            if weight(&self.nodes[kept.node]) < weight(&self.nodes[other.node]) {
                std::mem::swap(&mut kept, &mut other);
            }
            let base = kept.plus(other.offset.wrapping_neg());
            let gone = std::mem::replace(&mut self.nodes[other.node], Node { merged: Some(base), ..Node::default() });
            let node = &mut self.nodes[kept.node];
            node.watchers.extend(gone.watchers);
            node.copied_to = node.copied_to.max(gone.copied_to.map(|end| end.saturating_add(base.offset)));
            node.own_objects += gone.own_objects;
            node.other_objects += gone.other_objects;
            self.shrink_period(kept.node, gone.period);
            gone.cells.into_iter().for_each(|(offset, cell)| self.place(base.plus(offset), cell));
            gone.wholes.into_iter().for_each(|offset| self.mark_whole(base.plus(offset)));
            self.touch(kept.node);
        }
    }

    fn shrink_period(&mut self, node: NodeId, stride: u64) {
        let period = gcd(self.nodes[node].period, if stride > i64::MAX as u64 { 1 } else { stride });
        if std::mem::replace(&mut self.nodes[node].period, period) != period {
            let cells = std::mem::take(&mut self.nodes[node].cells);
            cells.into_iter().for_each(|(offset, cell)| self.place(Spot { node, offset }, cell));
            let wholes = std::mem::take(&mut self.nodes[node].wholes);
            wholes.into_iter().for_each(|offset| self.mark_whole(Spot { node, offset }));
            self.touch(node);
        }
    }

    /// The cells from `low` up to `high` bytes past `spot`, by their distance from it.
    pub fn cells_between(&self, spot: Spot, low: i64, high: i64) -> Vec<(i64, CellId)> {
        let Spot { node, offset } = self.resolve(spot);
        let (node, mut found) = (&self.nodes[node], Vec::new());
        let (period, low, high) = (node.period as i64, offset.saturating_add(low), offset.saturating_add(high));
        let turns = if period == 0 { 0..=0 } else { low.div_euclid(period)..=(high - 1).div_euclid(period) };
        for base in turns.map(|turn| turn * period).filter(|_| low < high) {
            let within = node.cells.range(low.saturating_sub(base)..high.saturating_sub(base));
            found.extend(within.map(|(&at, &cell)| ((base + at).wrapping_sub(offset), cell)));
        }
        found
    }

    fn constrain(&mut self, constraint: Constraint, spots: &[Spot]) {
        self.constraints.push(constraint);
        for &spot in spots {
            let node = self.resolve(spot).node;
            self.nodes[node].watchers.push(self.constraints.len() - 1);
            self.touch(node);
        }
    }

    pub fn window(&mut self, first: Spot, second: Spot, bytes: u64) {
        self.copy(Window { starts: [first, second], bytes, lead: 0 });
    }

    pub fn copy(&mut self, window: Window) {
        if window.bytes > WINDOW_LIMIT {
            self.unify(window.starts[0], window.starts[1]);
            let Spot { node, offset } = self.resolve(window.starts[0]);
            let end = offset.saturating_add(window.bytes.min(1 << 60) as i64);
            self.nodes[node].copied_to = self.nodes[node].copied_to.max(Some(end));
            return self.touch(node);
        }
        self.constrain(Constraint::Window(window), &window.starts);
    }

    /// How many bytes past a spot a copy may move. Short copies count as the longest window.
    pub fn copied_past(&self, spot: Spot) -> i64 {
        let Spot { node, offset } = self.resolve(spot);
        self.nodes[node].copied_to.map_or(0, |end| end.saturating_sub(offset)).max(WINDOW_LIMIT as i64)
    }

    pub fn windows(&self) -> impl Iterator<Item = Window> {
        self.constraints.iter().filter_map(|constraint| match *constraint {
            Constraint::Window(window) => Some(window),
            Constraint::Sweep(_) => None,
        })
    }

    /// Whether the node's period is shorter than a word.
    pub fn is_collapsed(&self, spot: Spot) -> bool {
        (1..8).contains(&self.period(spot))
    }

    /// Where wide values begin, in the nodes that still tell.
    pub fn words(&self) -> impl Iterator<Item = Spot> {
        let wholes = |(node, Node { wholes, .. }): (NodeId, &Node)| {
            wholes.iter().map(move |&offset| Spot { node, offset }).collect::<Vec<_>>()
        };
        self.nodes.iter().enumerate().flat_map(wholes).filter(|&word| !self.is_collapsed(word))
    }

    pub fn sweep(&mut self, sweep: Sweep) {
        self.constrain(Constraint::Sweep(sweep), &[sweep.first]);
    }

    pub fn solve(&mut self) {
        let mut is_queued = vec![false; self.constraints.len()];
        while !self.changed.is_empty() {
            let mut queue: Vec<usize> = Vec::new();
            for node in std::mem::take(&mut self.changed) {
                self.nodes[node].is_changed = false;
                queue.extend(
                    self.nodes[node].watchers.iter().filter(|&&id| !std::mem::replace(&mut is_queued[id], true)),
                );
            }
            for id in queue {
                is_queued[id] = false;
                match self.constraints[id] {
                    Constraint::Window(window) => self.apply_window(window),
                    Constraint::Sweep(sweep) => self.apply_sweep(sweep),
                }
                self.settle();
            }
        }
    }

    fn apply_window(&mut self, Window { starts: [first, second], bytes, lead }: Window) {
        for (from, to) in [(first, second), (second, first)] {
            // A node whose period is shorter than its numbers no longer tells where they begin.
            let period = self.period(from);
            for (distance, cell) in self.cells_between(from, 0, bytes as i64) {
                let (uses, place) = (self.uses(cell), (distance as u64).checked_sub(lead));
                let size = uses.precisions().map(Precision::bytes).chain(uses.meets(Uses::POINTER).then_some(8)).min();
                let may_begin =
                    |size: u64| period == 0 || period >= size || place.is_some_and(|it| it.is_multiple_of(size));
                // The first bytes are the rest of a word in any case.
                if size.is_none_or(may_begin) || distance == 0 {
                    let other = self.cell(to.plus(distance));
                    self.join_cells(cell, other);
                    let is_aligned = !self.is_collapsed(from) || may_begin(8);
                    if is_aligned && distance as u64 + 8 <= bytes && self.is_whole(from.plus(distance)) {
                        self.mark_whole(to.plus(distance));
                    }
                }
            }
        }
    }

    /// Folds the node where that mixes no types. Otherwise the access is an array within a record,
    /// and covers its known range, or else reaches to the next field of another type.
    fn apply_sweep(&mut self, sweep: Sweep) {
        let Spot { node, offset } = self.resolve(sweep.first);
        let (stride, period) = (sweep.stride as i64, self.nodes[node].period as i64);
        if period != 0 && stride % period == 0 {
            return;
        }
        let (low, high) = if period == 0 { (i64::MIN / 2, i64::MAX / 2) } else { (-offset, period - offset) };
        let cells = self.cells_between(sweep.first, low, high);
        let foreign = cells.iter().filter(|&&(distance, cell)| {
            let (uses, within) = (self.uses(cell), distance.rem_euclid(stride));
            let is_second_half = within == 4 && sweep.is_strictly_typed && sweep.uses.is_wide();
            (within == 0 || is_second_half) && !uses.is_empty() && !uses.meets(sweep.uses)
        });
        let foreign: Vec<i64> = foreign.map(|&(distance, _)| distance.div_euclid(stride)).collect();

        // With several objects in the node, the other field may be another object's.
        let Node { own_objects, other_objects, .. } = self.nodes[node];
        let may_trim = own_objects + other_objects <= 1 && (own_objects == 0 || sweep.is_strictly_typed);
        let slack = if period == 0 { self.copied_past(sweep.first) / stride } else { 0 };
        let (lowest, highest) = match period {
            0 => cells.iter().fold((0, slack), |(low, high), &(distance, _)| {
                (low.min(distance / stride), high.max(distance / stride))
            }),
            _ => (low / stride, (high - 1) / stride),
        };
        let below = may_trim.then(|| foreign.iter().rfind(|&&step| step < 0).map_or(lowest, |step| step + 1));
        let above = may_trim.then(|| foreign.iter().find(|&&step| step > 0).map_or(highest, |step| step - 1));
        let known = |reach: Option<u64>| reach.and_then(|steps| i64::try_from(steps).ok());
        let below = known(sweep.reach.0).map(|steps| -steps).into_iter().chain(below).max();
        let above = known(sweep.reach.1).into_iter().chain(above).min();
        match below.zip(above).filter(|(below, above)| !foreign.is_empty() && above.abs_diff(*below) <= WINDOW_LIMIT) {
            Some((below, above)) => {
                let first = self.cell(sweep.first);
                for step in below..=above {
                    let other = self.cell(sweep.first.plus(step * stride));
                    self.join_cells(first, other);
                    if sweep.uses.is_wide() {
                        self.mark_whole(sweep.first.plus(step * stride));
                    }
                }
            }
            None => self.fold(sweep.first, sweep.stride),
        }
    }

    pub fn class(&self, cell: CellId) -> CellId {
        self.classes.peek(cell)
    }

    pub fn uses(&self, cell: CellId) -> Uses {
        self.cells[self.class(cell)].uses
    }

    pub fn target(&self, cell: CellId) -> Option<Spot> {
        self.cells[self.class(cell)].target.map(|target| self.resolve(target))
    }

    pub fn cells_of(&self, node: NodeId) -> impl Iterator<Item = CellId> {
        self.nodes[node].cells.values().map(|&cell| self.class(cell))
    }

    pub fn uses_at(&self, spot: Spot) -> Uses {
        let Spot { node, offset } = self.resolve(spot);
        self.nodes[node].cells.get(&offset).map_or(Uses::default(), |&cell| self.uses(cell))
    }

    pub fn head(&self, spot: Spot) -> NodeId {
        let node = self.resolve(spot).node;
        self.heads.get(&node).copied().unwrap_or(node)
    }

    pub fn cells_of_kin(&self, head: NodeId) -> impl Iterator<Item = CellId> {
        let others = self.kin.get(&head).into_iter().flatten().copied();
        std::iter::once(head).chain(others).flat_map(|node| self.cells_of(node))
    }

    /// Makes later queries quick. No node may be merged afterwards.
    pub fn finish(&mut self, kin: &[[Spot; 2]]) {
        let mut families = Classes::new(if kin.is_empty() { 0 } else { self.nodes.len() });
        let pairs: Vec<[NodeId; 2]> = kin.iter().map(|pair| pair.map(|spot| self.resolve(spot).node)).collect();
        pairs.iter().for_each(|&[record, view]| families.join(record, view));
        for node in pairs.into_iter().flatten() {
            let head = families.find(node);
            if head != node && self.heads.insert(node, head).is_none() {
                self.kin.entry(head).or_default().push(node);
            }
        }
        (0..self.cells.len()).for_each(|cell| self.classes.flatten(cell));
    }
}
