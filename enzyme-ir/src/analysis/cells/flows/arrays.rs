//! Finds the array that a view moves through. It begins where the lowest flow does, and ends at the next field of another type.
//!
//! Other flows may come from dead code and lead anywhere. So what they say ends no array: where two arrays seem to overlap,
//! the bytes get both types, and a copy of them is in doubt.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::{self, clashes, element, fits, is_uniform, size};
use super::{Flow, Flows, Step};
use crate::analysis::cells::graph::{Graph, NodeId, Spot, Uses};
use crate::analysis::induction::gcd;

/// The most bytes of an array that are typed cell by cell.
const LONGEST: i64 = 1 << 18;
/// How many elements into an array the dead code of a sort or a vectorised loop may lead, however short the array is.
const OVERRUN: i64 = 32;

/// The flows from one node into one view, by their offsets.
struct Bundle {
    flows: Vec<Flow>,
    period: i64,
    source_period: u64,
    /// The most bytes that the view moves at once, or of which its copies move a multiple.
    widest: i64,
    is_copied: bool,
    /// Whether all that shows of the array is a pointer that moves down from somewhere.
    is_only_end: bool,
    /// Whether the source has floats under other types, so that a field of another type need not end an array.
    is_in_union: bool,
    /// The places in the source where dead code may have left a type.
    overruns: Vec<Range<i64>>,
}

/// The bytes from `start` to `end` in a record hold what a view does, in step with `flow`.
#[derive(Clone, Copy)]
struct Array {
    flow: Flow,
    start: i64,
    end: i64,
}

impl Flows {
    /// Decides on the flows out of nodes that have no sources themselves. A merge leaves the rest to the next round.
    pub(super) fn leave_roots(&mut self, graph: &mut Graph) {
        let (views, callers) = (self.views(), self.callers_nodes(graph));
        let is_own = |flow: &Flow| !views.contains(&flow.from.node) && !callers.contains(&flow.from.node);
        if self.merge_where(graph, |_, flow| is_own(flow)) {
            return;
        }
        let (inner, roots): (Vec<_>, Vec<_>) =
            self.grouped(|flow| flow.from.node).into_iter().partition(|(node, _)| views.contains(node));
        let inner: FxHashMap<NodeId, Vec<Flow>> = inner.into_iter().collect();
        let mut bundles = self.bundles(graph, roots.iter().flat_map(|(_, flows)| flows));
        let are_siblings = |one: &Bundle, other: &Bundle| one.first().from.node == other.first().from.node;

        let mut merges: Vec<[Spot; 2]> =
            bundles.chunk_by(are_siblings).flat_map(|bundles| alike(graph, bundles)).collect();
        merges.extend(bundles.iter().filter_map(|bundle| shorter_period(graph, bundle.first().view)));
        if merges.is_empty() {
            bundles.chunk_by_mut(are_siblings).for_each(|bundles| mark_starts(graph, bundles));
            graph.solve();
            merges.extend(roots.iter().flat_map(|(_, flows)| whole(graph, flows)));
        }
        if merges.is_empty() {
            merges.extend(bundles.iter().flat_map(|bundle| rows(graph, bundle.first(), &inner)));
        }
        if !merges.is_empty() {
            return merges.into_iter().for_each(|[one, other]| graph.unify(one, other));
        }

        self.pending.retain(|flow| views.contains(&flow.from.node));
        let (typed, untyped): (Vec<Bundle>, Vec<Bundle>) = bundles.into_iter().partition(|it| it.is_typed(graph));
        self.confine(graph, &typed);
        untyped.iter().for_each(|bundle| bundle.take_types(graph));
        graph.solve();
        self.confine(graph, &untyped);
    }

    fn bundles<'f>(&self, graph: &Graph, flows: impl Iterator<Item = &'f Flow>) -> Vec<Bundle> {
        let node = |spot: Spot| graph.resolve(spot).node;
        let copies: FxHashSet<NodeId> = self.copies.iter().map(|&(view, _)| node(view)).collect();
        let falling: FxHashSet<NodeId> = self.falling.iter().map(|&view| node(view)).collect();
        let mut widest: FxHashMap<NodeId, u64> = FxHashMap::default();
        let windows = graph.windows().flat_map(|window| window.starts.map(|start| (start, window.bytes)));
        for (view, bytes) in windows.chain(self.copies.iter().copied()) {
            widest.entry(node(view)).and_modify(|known| *known = bytes.max(*known)).or_insert(bytes);
        }
        let mut flows: Vec<Flow> = flows.copied().collect();
        flows.sort_by_key(|flow| (flow.from.node, flow.view.node));
        let is_union = |cell| graph.uses(cell).is_mixed() && graph.uses(cell).precisions().next().is_some();
        let mut has_unions: FxHashMap<NodeId, bool> = FxHashMap::default();
        let bundle = |flows: &[Flow]| {
            let Flow { from, view, .. } = flows[0];
            let is_same = |flow: &Flow| flow.from == from && !matches!(flow.step, Step::Indexed { .. });
            Bundle {
                flows: flows.to_vec(),
                period: graph.period(view) as i64,
                source_period: graph.period(from),
                widest: widest.get(&view.node).map_or(0, |&bytes| bytes as i64),
                is_copied: copies.contains(&view.node),
                is_only_end: falling.contains(&view.node) && flows.iter().all(is_same),
                is_in_union: *has_unions.entry(from.node).or_insert_with(|| graph.cells_of(from.node).any(is_union)),
                overruns: Vec::new(),
            }
        };
        let ends = |flow: &Flow| (flow.from.node, flow.view.node);
        flows.chunk_by(|one, other| ends(one) == ends(other)).map(bundle).collect()
    }

    /// Types the arrays, and merges the flows for which there is none.
    fn confine(&mut self, graph: &mut Graph, bundles: &[Bundle]) {
        let mut found: Vec<Option<Vec<Array>>> = bundles.iter().map(|bundle| bundle.arrays(graph)).collect();
        // Dead code that goes past the end of an array needs none of its own.
        let kinds = |bundle: &Bundle| (bundle.first().from.node, bundle.period, element(graph, bundle.first().view));
        let mut lowest: FxHashMap<_, i64> = FxHashMap::default();
        for (bundle, _) in bundles.iter().zip(&found).filter(|(_, arrays)| arrays.is_some()) {
            let start = bundle.first().from.offset;
            lowest.entry(kinds(bundle)).and_modify(|known| *known = start.min(*known)).or_insert(start);
        }
        for (bundle, arrays) in bundles.iter().zip(&mut found).filter(|(_, arrays)| arrays.is_none()) {
            let Flow { from, .. } = bundle.first();
            let is_later = lowest.get(&kinds(bundle)).is_some_and(|&start| start < from.offset);
            *arrays = (is_later && bundle.has_only_numbers(graph) && graph.copied_past(from) <= LONGEST).then(Vec::new);
        }
        found.iter().flatten().flatten().for_each(|array| array.fill(graph));
        graph.solve();
        for (bundle, arrays) in bundles.iter().zip(found) {
            match arrays {
                Some(arrays) => {
                    arrays.iter().for_each(|array| array.below(graph).fill(graph));
                    self.kin.extend(bundle.flows.iter().map(|&flow| (flow, bundle.source_period)));
                }
                None => bundle.flows.iter().for_each(|flow| graph.unify(flow.from, flow.view)),
            }
        }
        graph.solve();
    }
}

impl Bundle {
    fn first(&self) -> Flow {
        self.flows[0]
    }

    fn is_typed(&self, graph: &Graph) -> bool {
        !element(graph, self.first().view).is_empty()
    }

    /// Whether it has neither pointers nor bytes that are known to be more than its elements.
    fn has_only_numbers(&self, graph: &Graph) -> bool {
        let is_bounded = |flow: &Flow| matches!(flow.step, Step::Indexed { reach: Some(_), .. });
        !self.has_pointer(graph) && !self.is_copied && self.widest <= self.period && !self.flows.iter().any(is_bounded)
    }

    fn has_pointer(&self, graph: &Graph) -> bool {
        element(graph, self.first().view).iter().any(|(_, uses)| uses.meets(Uses::POINTER))
    }

    /// The lowest flow that surely begins in the array.
    fn sure_start(&self) -> Option<Flow> {
        let is_sure = |flow: &Flow| !matches!(flow.step, Step::Indexed { is_anchored: false, .. });
        self.flows.iter().copied().find(is_sure).filter(|_| !self.is_only_end)
    }

    /// That one, or else a place that is likely to.
    fn start(&self) -> Option<Flow> {
        self.sure_start().or((!self.is_only_end).then(|| self.first().plus(self.period)))
    }

    /// Whether its bytes are moved as elements, though nothing shows their type. Else they may be whole records.
    fn has_elements(&self) -> bool {
        let is_bounded = |flow: &Flow| matches!(flow.step, Step::Indexed { reach: Some(_), .. });
        self.source_period == 0 || self.is_copied || self.flows.iter().all(is_bounded)
    }

    /// Gives an untyped view the types at its start, if those are an array's: they repeat, or a copy shifts them.
    fn take_types(&self, graph: &mut Graph) {
        let Some(start) = self.start().filter(|_| self.has_elements()) else { return };
        let at = |flow: Flow| fields::between(graph, flow.from, 0, self.period);
        let is_near = |flow: &Flow| (1..=4 * self.period).contains(&(flow.from.offset - start.from.offset));
        if at(start) == at(start.plus(self.period)) || self.is_copied && self.flows.iter().any(is_near) {
            graph.window(start.view, start.from, self.period as u64);
        }
    }

    /// None if the view may go through more than arrays of its elements.
    fn arrays(&self, graph: &Graph) -> Option<Vec<Array>> {
        let fields = element(graph, self.first().view);
        let is_plain = !self.is_in_union && is_uniform(graph, self.first().view, self.period as u64, &[]);
        (is_plain && (!fields.is_empty() || self.is_text(graph))).then_some(())?;

        let mut arrays: Vec<Array> = Vec::new();
        for flow in &self.flows {
            let sides: Vec<i64> = match flow.step {
                Step::Indexed { is_anchored: false, .. } => [0, 1, -1].into_iter().chain(2..=OVERRUN).collect(),
                Step::Down => vec![0, 1, -1],
                // It may be the end of an array, but only of one that has begun.
                _ if self.is_only_end || flow.from != self.first().from => vec![0, -1],
                _ => vec![0],
            };
            let around: Vec<Flow> = sides.into_iter().map(|side| flow.plus(side * self.period)).collect();
            let known = around.iter().take(3).find_map(|near| arrays.iter().find(|array| array.has(near, self.period)));
            let array = known.copied().or_else(|| {
                let array = around.into_iter().find_map(|near| Array::above(graph, near, &self.overruns))?;
                let array = if self.is_only_end { Array { start: array.below(graph).start, ..array } } else { array };
                arrays.push(array);
                Some(array)
            });
            match (array, flow.step) {
                (_, Step::Indexed { reach: Some(bytes), .. }) => {
                    (flow.from.offset + bytes < array?.end).then_some(())?
                }
                // A later flow may be dead. Numbers need no more than their type, but pointers have to be followed.
                (None, _) if self.has_pointer(graph) || arrays.is_empty() => return None,
                _ => {}
            }
        }
        // What is too short is rather the first member of each record in an array.
        let is_long = |array: &Array| array.end - array.below(graph).start >= self.widest.max(2 * self.period);
        arrays.iter().any(is_long).then_some(arrays)
    }

    /// Whether it only shifts bytes among which nothing has a type.
    fn is_text(&self, graph: &Graph) -> bool {
        let span = self.flows[self.flows.len() - 1].from.offset - self.first().from.offset;
        self.is_copied
            && self.period == 1
            && (1..=4).contains(&span)
            && fields::between(graph, self.first().from, -7, 8).iter().all(|&(at, uses)| at + size(uses) <= 0)
    }
}

impl Array {
    /// The one that begins where the flow does, if there is room for an element.
    fn above(graph: &Graph, flow: Flow, overruns: &[Range<i64>]) -> Option<Array> {
        let period = graph.period(flow.view) as i64;
        let most = if graph.period(flow.from) == 0 { i64::MAX / 2 } else { graph.period(flow.from) as i64 };
        let known = fields::between(graph, flow.from, -15, most);
        let is_sure = |at: i64| at < period || !overruns.iter().any(|place| place.contains(&(flow.from.offset + at)));
        let mut sure = known.iter().filter(|&&(at, uses)| at + size(uses) > 0 && is_sure(at));
        let foreign = sure.find(|&&(at, uses)| clashes(graph, flow.view.plus(at), uses));
        let open = || known.last().map_or(0, |(at, _)| at + period).max(graph.copied_past(flow.from)).min(most);
        let length = foreign.map_or_else(open, |&(at, _)| at);
        let needed = element(graph, flow.view).last().map_or(period, |&(at, uses)| at + size(uses));
        let start = flow.from.offset;
        (needed..=LONGEST).contains(&length).then_some(Array { flow, start, end: start + length })
    }

    /// What may belong to it before its start.
    fn below(&self, graph: &Graph) -> Array {
        let Flow { from, view, .. } = self.flow.plus(self.start - self.flow.from.offset);
        let most = if graph.period(from) == 0 { LONGEST } else { graph.period(from) as i64 };
        let known = fields::between(graph, from, -most, 0);
        let foreign = known.iter().rfind(|&&(at, uses)| clashes(graph, view.plus(at), uses));
        let lowest = foreign.map_or(known.first().map_or(0, |&(at, _)| at), |&(at, uses)| at + size(uses));
        let period = graph.period(view) as i64;
        Array { flow: self.flow, start: self.start + lowest.min(0) / period * period, end: self.start }
    }

    fn has(&self, flow: &Flow, period: i64) -> bool {
        (self.flow.base().offset - flow.base().offset) % period == 0
            && (self.start..self.end).contains(&flow.from.offset)
    }

    /// Only pointers share their cells with the view, so that other mixed types stay in the record.
    fn fill(&self, graph: &mut Graph) {
        let Flow { from, view, .. } = self.flow.plus(self.start - self.flow.from.offset);
        let length = self.end - self.start;
        for (at, uses) in
            fields::between(graph, view, 0, length).into_iter().filter(|&(at, it)| at + size(it) <= length)
        {
            graph.mark(from.plus(at), uses);
            if uses.meets(Uses::POINTER) {
                graph.share(from.plus(at), view.plus(at));
            }
        }
    }
}

/// Views with one period that begin in one element are of one array.
fn alike(graph: &Graph, bundles: &[Bundle]) -> Vec<[Spot; 2]> {
    let elements = bundles.iter().filter(|bundle| bundle.is_typed(graph) || bundle.has_elements());
    let mut starts: Vec<Flow> = elements.filter_map(Bundle::start).collect();
    starts.sort_by_key(|flow| (graph.period(flow.view), flow.from.offset));
    let pair = |pair: &[Flow]| {
        let (period, distance) = (graph.period(pair[0].view), pair[1].from.offset - pair[0].from.offset);
        let ends = [pair[0].view.plus(distance), pair[1].view];
        (period == graph.period(ends[1]) && distance < period as i64).then_some(ends)
    };
    starts.windows(2).filter_map(pair).collect()
}

/// An unrolled loop takes several numbers at a step.
fn shorter_period(graph: &Graph, view: Spot) -> Option<[Spot; 2]> {
    let fields = element(graph, view);
    let &(_, first) = fields.first().filter(|_| fields.len() > 1)?;
    let is_dense = fields.len() as i64 * size(first) == graph.period(view) as i64;
    (is_dense && !first.meets(Uses::POINTER) && fields.iter().all(|&(_, uses)| uses == first))
        .then_some([view, view.plus(size(first))])
}

/// Types the first element of each array, so that the one before it ends there.
fn mark_starts(graph: &mut Graph, bundles: &mut [Bundle]) {
    let (mut latest, mut overruns): (FxHashMap<Vec<(i64, Uses)>, i64>, _) = (FxHashMap::default(), Vec::new());
    let mut starts: Vec<Flow> = bundles.iter().filter_map(Bundle::sure_start).collect();
    starts.sort_by_key(|start| start.from.offset);
    for start in starts {
        let (fields, period, at) = (element(graph, start.view), graph.period(start.view) as i64, start.from.offset);
        if fields.is_empty() || !fits(graph, start.view, start.from) {
            continue;
        }
        match latest.insert(fields.clone(), at).map(|earlier| at - earlier).filter(|&it| it <= OVERRUN * period) {
            Some(distance) => overruns.extend((distance > 2 * period).then_some(at - 2 * period..at + 2 * period)),
            None => fields.iter().for_each(|&(within, uses)| graph.mark(start.from.plus(within), uses)),
        }
    }
    overruns.dedup();
    bundles.iter_mut().for_each(|bundle| bundle.overruns.clone_from(&overruns));
}

/// The flows out of a node that is an array as a whole, for the longest period that suits it.
pub(super) fn whole(graph: &Graph, flows: &[Flow]) -> Vec<[Spot; 2]> {
    let with = |period: u64| flows.iter().copied().filter(move |flow| graph.period(flow.view) == period);
    let mut periods: Vec<u64> = flows.iter().map(|flow| graph.period(flow.view)).collect();
    periods.sort_unstable();
    periods.dedup();
    let suits = |&period: &u64| {
        let root = flows[0].from;
        is_uniform(graph, root, gcd(period, graph.period(root)), flows)
    };
    periods.into_iter().rfind(suits).into_iter().flat_map(with).map(|flow| [flow.from, flow.view]).collect()
}

/// The rows of a matrix are one array with their elements.
fn rows(graph: &Graph, flow: Flow, inner: &FxHashMap<NodeId, Vec<Flow>>) -> Vec<[Spot; 2]> {
    let onward = inner.get(&flow.view.node).map_or(&[][..], Vec::as_slice);
    if onward.iter().any(|next| next.from == flow.view) { whole(graph, onward) } else { Vec::new() }
}
