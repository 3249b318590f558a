//! Decides for each node that has no source itself: it is an array as a whole, or a record with [arrays](super::arrays) in it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::arrays::{Array, Bundle, LONGEST, OVERRUN};
use super::fields::{element, fits, is_uniform, size};
use super::{Flow, Flows, Step};
use crate::analysis::cells::graph::{Graph, NodeId, Spot, Uses};
use crate::analysis::induction::gcd;

impl Flows {
    /// A merge leaves the rest to the next round.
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
        typed.iter().for_each(|bundle| bundle.learn_members(graph));
        self.confine(graph, &typed);
        untyped.iter().for_each(|bundle| bundle.take_types(graph));
        graph.solve();
        self.confine(graph, &untyped);
    }

    fn bundles<'f>(&self, graph: &Graph, flows: impl Iterator<Item = &'f Flow>) -> Vec<Bundle> {
        let node = |spot: Spot| graph.resolve(spot).node;
        let copies: FxHashSet<NodeId> = self.copies.iter().map(|&(view, _)| node(view)).collect();
        let is_uncounted = |&&(view, divisor): &&(Spot, u64)| !divisor.is_multiple_of(graph.period(view));
        let uncounted: FxHashSet<NodeId> =
            self.copies.iter().filter(is_uncounted).map(|&(view, _)| node(view)).collect();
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
                is_uncounted: uncounted.contains(&view.node),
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
                    let is_open = bundle.moves_gaps(graph);
                    arrays.iter().filter(|_| is_open).for_each(|array| array.tie(graph));
                    self.kin.extend(bundle.flows.iter().map(|&flow| (flow, bundle.source_period)));
                }
                None => bundle.flows.iter().for_each(|flow| graph.unify(flow.from, flow.view)),
            }
        }
        graph.solve();
    }
}

/// Views with one period that begin in one element are of one array, whose elements may be unions.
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
