//! Keeps the arrays within a record apart from its other members.
//!
//! A pointer that moves through an array folds its node, and with it the whole record. To avoid that, a pointer that is
//! passed on or indexed gets a node of its own, a *view*, and a *flow* says where it came from. Most flows end as
//! the merge that they put off. Those that would fold a record are [confined to an array](arrays) instead.

mod arrays;
mod fields;
mod roots;

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, NodeId, Spot, Window};
use crate::analysis::graph;
use crate::analysis::induction::gcd;

/// After so many rounds all that is left is merged.
const ROUNDS: usize = 64;
/// The most elements of which a view may use one each, and still pass for an array.
const MOST_ELEMENTS: usize = 16;
/// A copy of fewer bytes is not of a record with an array.
const SMALLEST_RECORD: u64 = 16;

/// How a pointer was made from the one before it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Still,
    Down,
    Indexed {
        /// Whether the flow begins where the lowest index leads.
        is_anchored: bool,
        /// How many bytes further the highest does, if it is known and what lies there has no type.
        reach: Option<i64>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Flow {
    from: Spot,
    view: Spot,
    step: Step,
}

#[derive(Default)]
pub(super) struct Flows {
    pending: Vec<Flow>,
    /// Views that are the ends of a copy, each with a number that divides its length.
    copies: Vec<(Spot, u64)>,
    /// Views that move down.
    falling: Vec<Spot>,
    /// What the request's parameters point to.
    arguments: Vec<Spot>,
    /// The flows that have been confined, each with the period that its record had.
    kin: Vec<(Flow, u64)>,
}

impl Flows {
    pub fn view(&mut self, graph: &mut Graph, from: Spot, step: Step) -> Spot {
        let view = graph.fresh();
        self.pending.push(Flow { from, view, step });
        view
    }

    pub fn note_copy(&mut self, view: Spot, divisor: u64) {
        self.copies.push((view, divisor));
    }

    /// Settles the flows that need no types: afterwards every view that is left has a period.
    pub fn shape(&mut self, graph: &mut Graph) {
        for _ in 0..ROUNDS {
            self.resolve(graph);
            let has_changed = self.merge_where(graph, |graph, flow| flow.is_far(graph))
                || self.merge_cycles(graph)
                || self.merge_harmless(graph)
                || self.fold_meetings(graph)
                || self.fold_sources(graph)
                || self.merge_where(graph, |graph, flow| graph.period(flow.view) == 0);
            if !has_changed {
                return;
            }
        }
        self.merge_where(graph, |_, _| true);
    }

    /// Settles all flows, and gives the pairs of nodes that were kept apart.
    pub fn settle(mut self, graph: &mut Graph, arguments: Vec<Spot>) -> Vec<[Spot; 2]> {
        self.arguments = arguments;
        for flow in &mut self.pending {
            if let Step::Indexed { reach, .. } = &mut flow.step {
                *reach = reach.filter(|_| fields::element(graph, flow.view).is_empty());
            }
        }
        for _ in 0..ROUNDS {
            self.shape(graph);
            if self.pending.is_empty() {
                break;
            }
            self.leave_roots(graph);
        }
        self.merge_where(graph, |_, _| true);
        // A record that has been folded after all no longer shows where its arrays are.
        let mut is_changed = true;
        while is_changed {
            let folded = self.kin.extract_if(.., |(flow, period)| graph.period(flow.from) != *period);
            self.pending = folded.map(|(flow, _)| flow).collect();
            is_changed = self.merge_where(graph, |_, _| true);
        }
        self.kin.into_iter().map(|(flow, _)| [flow.from, flow.view]).collect()
    }

    fn resolve(&mut self, graph: &mut Graph) {
        graph.solve();
        let mut seen = FxHashSet::default();
        self.pending.retain_mut(|flow| {
            (flow.from, flow.view) = (graph.resolve(flow.from), graph.resolve(flow.view));
            seen.insert(*flow)
        });
    }

    /// Says whether there was any such flow.
    fn merge_where(&mut self, graph: &mut Graph, test: impl Fn(&Graph, &Flow) -> bool) -> bool {
        let merged: Vec<Flow> = self.pending.extract_if(.., |flow| test(graph, flow)).collect();
        merged.iter().for_each(|flow| graph.unify(flow.from, flow.view));
        self.falling.extend(merged.iter().filter(|flow| flow.step == Step::Down).map(|flow| flow.view));
        graph.solve();
        !merged.is_empty()
    }

    /// A pointer that comes back to itself moves by the sum of its steps.
    fn merge_cycles(&mut self, graph: &mut Graph) -> bool {
        let root = graph.counts().0;
        let mut successors = vec![Vec::new(); root + 1];
        for flow in &self.pending {
            successors[flow.from.node].push(flow.view.node);
            successors[root].push(flow.from.node);
        }
        let components = graph::components(&successors, root);
        self.merge_where(graph, |_, flow| components[flow.from.node] == components[flow.view.node])
    }

    /// A merge takes nothing from a source that is folded as finely as its view, or is the only source of one without a period.
    fn merge_harmless(&mut self, graph: &mut Graph) -> bool {
        let mut sources: FxHashMap<NodeId, Option<Spot>> = FxHashMap::default();
        for flow in &self.pending {
            let base = flow.base();
            sources.entry(flow.view.node).and_modify(|it| *it = it.filter(|&it| it == base)).or_insert(Some(base));
        }
        self.merge_where(graph, |graph, flow| match (graph.period(flow.from), graph.period(flow.view)) {
            (_, 0) => sources[&flow.view.node].is_some(),
            (source, view) => source != 0 && view.is_multiple_of(source),
        })
    }

    /// A view with several sources is taken for an array if anything shows a stride.
    fn fold_meetings(&mut self, graph: &mut Graph) -> bool {
        let (into, out_of) = (self.grouped(|flow| flow.view.node), self.grouped(|flow| flow.from.node));
        let out_of: FxHashMap<NodeId, Vec<Flow>> = out_of.into_iter().collect();
        let mut divisors: FxHashMap<NodeId, u64> = FxHashMap::default();
        for &(view, divisor) in self.copies.iter().filter(|(_, divisor)| *divisor > 1) {
            let known = divisors.entry(graph.resolve(view).node).or_default();
            *known = gcd(*known, divisor);
        }
        let (mut folds, mut flows) = (Vec::new(), Vec::new());
        for (node, sources) in into {
            let (view, onward) = (Spot { node, offset: 0 }, out_of.get(&node).map_or(&[][..], Vec::as_slice));
            let given = common_stride(graph, &sources);
            let own = onward.iter().map(|flow| graph.period(flow.view)).chain(divisors.get(&node).copied());
            let own = own.fold(given, gcd);
            let stride = if fields::is_uniform(graph, view, own, onward) { own } else { given };
            if graph.period(view) != 0 || stride == 0 {
                flows.extend(sources);
                continue;
            }
            // The fold forgets which elements the view uses, and those need not all lie in one array of a source.
            let used = graph.cells_between(view, i64::MIN / 2, i64::MAX / 2).into_iter().map(|(offset, _)| offset);
            let mut elements: Vec<i64> = used.chain(onward.iter().map(|flow| flow.from.offset)).collect();
            let entry = sources[0].view.offset;
            elements.iter_mut().for_each(|offset| *offset -= (*offset - entry).rem_euclid(stride as i64));
            elements.extend(elements.is_empty().then_some(entry));
            elements.sort_unstable();
            elements.dedup();
            if elements.len() > MOST_ELEMENTS {
                flows.extend(sources);
                continue;
            }
            for flow in sources {
                flows.extend(elements.iter().map(|offset| flow.plus(offset - flow.view.offset)));
            }
            folds.push((view, stride));
        }
        self.pending = flows;
        folds.iter().for_each(|&(view, stride)| graph.fold(view, stride));
        !folds.is_empty()
    }

    /// A source of such a view may show one, if it is an array as a whole.
    fn fold_sources(&mut self, graph: &mut Graph) -> bool {
        let (mut merges, views) = (Vec::new(), self.views());
        for (node, flows) in self.grouped(|flow| flow.from.node) {
            if flows.iter().any(|flow| graph.period(flow.view) == 0) && !views.contains(&node) {
                merges.extend(roots::whole(graph, &flows));
            }
        }
        merges.iter().for_each(|&[source, view]| graph.unify(source, view));
        !merges.is_empty()
    }

    /// The caller's memory, and copies of its records. Other memory may be put to several uses, and gets handles if it is.
    fn callers_nodes(&self, graph: &Graph) -> FxHashSet<NodeId> {
        let node = |spot: Spot| graph.resolve(spot).node;
        let mut onward: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
        let flows = self.pending.iter().chain(self.kin.iter().map(|(flow, _)| flow)).map(|flow| [flow.from, flow.view]);
        let copies = graph.windows().filter(|window| window.bytes >= SMALLEST_RECORD);
        let copies = copies.flat_map(|Window { starts: [one, other], .. }| [[one, other], [other, one]]);
        let is_record = |&[from, _]: &[Spot; 2]| !(1..SMALLEST_RECORD).contains(&graph.period(from));
        flows
            .chain(copies.filter(is_record))
            .for_each(|[from, to]| onward.entry(node(from)).or_default().push(node(to)));
        let (mut pending, mut found): (Vec<NodeId>, _) =
            (self.arguments.iter().map(|&it| node(it)).collect(), FxHashSet::default());
        while let Some(next) = pending.pop() {
            if found.insert(next) {
                pending.extend(graph.cells_of(next).filter_map(|cell| Some(graph.target(cell)?.node)));
                pending.extend(onward.get(&next).into_iter().flatten());
            }
        }
        found
    }

    fn views(&self) -> FxHashSet<NodeId> {
        self.pending.iter().map(|flow| flow.view.node).collect()
    }

    /// The pending flows by a node of theirs, in the order of those nodes.
    fn grouped(&self, key: impl Fn(&Flow) -> NodeId) -> Vec<(NodeId, Vec<Flow>)> {
        let mut flows = self.pending.clone();
        flows.sort_by_key(|flow| (key(flow), flow.from.offset));
        flows.chunk_by(|one, other| key(one) == key(other)).map(|group| (key(&group[0]), group.to_vec())).collect()
    }
}

impl Flow {
    fn plus(&self, bytes: i64) -> Flow {
        Flow { from: self.from.plus(bytes), view: self.view.plus(bytes), step: self.step }
    }

    fn is_bounded(&self) -> bool {
        matches!(self.step, Step::Indexed { reach: Some(_), .. })
    }

    /// Whether it is too large for any record, and for sums of offsets to be safe.
    fn is_far(&self, graph: &Graph) -> bool {
        [self.from, self.view].into_iter().any(|spot| spot.offset.unsigned_abs().max(graph.period(spot)) > 1 << 40)
    }

    /// Where offset 0 of the view lies in the source.
    fn base(&self) -> Spot {
        self.from.plus(self.view.offset.wrapping_neg())
    }
}

/// The period that merging all these sources would give.
fn common_stride(graph: &Graph, sources: &[Flow]) -> u64 {
    let mut firsts: FxHashMap<NodeId, i64> = FxHashMap::default();
    sources.iter().map(Flow::base).fold(0, |stride, base| {
        let distance = firsts.entry(base.node).or_insert(base.offset).abs_diff(base.offset);
        gcd(gcd(stride, distance), graph.period(base))
    })
}
