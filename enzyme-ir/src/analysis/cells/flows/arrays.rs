//! Finds the array that a view moves through. It begins where the lowest flow does, and ends at the next field of another type.
//!
//! Other flows may come from dead code and lead anywhere. So what they say ends no array: where two arrays seem to overlap,
//! the bytes get both types, and a copy of them is in doubt.

use std::ops::Range;

use super::fields::{self, clashes, element, is_uniform, size};
use super::{Flow, Step};
use crate::analysis::cells::graph::{Graph, Uses};

/// The most bytes of an array that are typed cell by cell.
pub(super) const LONGEST: i64 = 1 << 18;
/// How many elements into an array the dead code of a sort or a vectorised loop may lead, however short the array is.
pub(super) const OVERRUN: i64 = 32;

/// The flows from one node into one view, by their offsets.
pub(super) struct Bundle {
    pub flows: Vec<Flow>,
    pub period: i64,
    pub source_period: u64,
    /// The most bytes that the view moves at once, or of which its copies move a multiple.
    pub widest: i64,
    pub is_copied: bool,
    /// Whether it is copied by lengths that are not known to be multiples of its period.
    pub is_uncounted: bool,
    /// Whether all that shows of the array is a pointer that moves down from somewhere.
    pub is_only_end: bool,
    /// Whether the source has floats under other types, so that a field of another type need not end an array.
    pub is_in_union: bool,
    /// The places in the source where dead code may have left a type.
    pub overruns: Vec<Range<i64>>,
}

/// The bytes from `start` to `end` in a record hold what a view does, in step with `flow`.
#[derive(Clone, Copy)]
pub(super) struct Array {
    flow: Flow,
    start: i64,
    end: i64,
}

impl Bundle {
    pub fn first(&self) -> Flow {
        self.flows[0]
    }

    pub fn is_typed(&self, graph: &Graph) -> bool {
        !element(graph, self.first().view).is_empty()
    }

    /// Whether it has neither pointers nor bytes that are known to be more than its elements.
    pub fn has_only_numbers(&self, graph: &Graph) -> bool {
        !self.has_pointer(graph)
            && !self.is_copied
            && self.widest <= 4 * self.period
            && !self.flows.iter().any(Flow::is_bounded)
    }

    fn has_pointer(&self, graph: &Graph) -> bool {
        element(graph, self.first().view).iter().any(|(_, uses)| uses.meets(Uses::POINTER))
    }

    /// The lowest flow that surely begins in the array.
    pub fn sure_start(&self) -> Option<Flow> {
        let is_sure = |flow: &Flow| !matches!(flow.step, Step::Indexed { is_anchored: false, .. });
        self.flows.iter().copied().find(is_sure).filter(|_| !self.is_only_end)
    }

    /// That one, or else a place that is likely to.
    pub fn start(&self) -> Option<Flow> {
        self.sure_start().or((!self.is_only_end).then(|| self.first().plus(self.period)))
    }

    /// Whether its bytes are moved as elements, though nothing shows their type. Else they may be whole records.
    pub fn has_elements(&self) -> bool {
        self.source_period == 0 || self.is_copied || self.flows.iter().all(Flow::is_bounded)
    }

    /// Gives an untyped view the types at its start, if those are an array's: they repeat, or a copy shifts them.
    pub fn take_types(&self, graph: &mut Graph) {
        let Some(start) = self.start().filter(|_| self.has_elements()) else { return };
        let at = |flow: Flow| fields::between(graph, flow.from, 0, self.period);
        let is_near = |flow: &Flow| (1..=4 * self.period).contains(&(flow.from.offset - start.from.offset));
        if at(start) == at(start.plus(self.period)) || self.is_copied && self.flows.iter().any(is_near) {
            graph.window(start.view, start.from, self.period as u64);
        }
    }

    /// A view that moves elements whole needs the types of the members that only the record shows.
    pub fn learn_members(&self, graph: &mut Graph) {
        for array in self.moves_gaps(graph).then(|| self.arrays(graph)).flatten().into_iter().flatten() {
            let Flow { from, view, .. } = array.flow;
            for (at, uses) in fields::between(graph, from, 0, array.end - from.offset) {
                if clashes(graph, view.plus(at), uses) {
                    break;
                }
                graph.mark(view.plus(at), uses);
            }
        }
    }

    /// Whether it moves elements of which some bytes have no type.
    pub fn moves_gaps(&self, graph: &Graph) -> bool {
        let typed: i64 = element(graph, self.first().view).into_iter().map(|(_, uses)| size(uses)).sum();
        (self.widest > 0 || self.is_copied) && typed < self.period
    }

    /// None if the view may go through more than arrays of its elements.
    pub fn arrays(&self, graph: &Graph) -> Option<Vec<Array>> {
        let fields = element(graph, self.first().view);
        let is_plain = !self.is_in_union && is_uniform(graph, self.first().view, self.period as u64, &[]);
        // Such a copy may be of whole records, if it begins where one does.
        let is_inside =
            || self.source_period == 0 && !fields::between(graph, self.first().from, -LONGEST, 0).is_empty();
        (is_plain && (!self.is_uncounted || is_inside()) && (!fields.is_empty() || self.is_text(graph)))
            .then_some(())?;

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
    pub fn below(&self, graph: &Graph) -> Array {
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

    /// Gives the view all types that the first elements get later.
    pub fn tie(&self, graph: &mut Graph) {
        let bytes = (self.end - self.start).min(2 * graph.period(self.flow.view) as i64);
        graph.window(self.flow.view, self.flow.from, bytes as u64);
    }

    /// Only pointers share their cells with the view, so that other mixed types stay in the record.
    pub fn fill(&self, graph: &mut Graph) {
        let Flow { from, view, .. } = self.flow.plus(self.start - self.flow.from.offset);
        let length = self.end - self.start;
        for (at, uses) in
            fields::between(graph, view, 0, length).into_iter().filter(|&(at, it)| at + size(it) <= length)
        {
            let is_new = graph.uses_at(from.plus(at)).is_empty();
            graph.mark(from.plus(at), if is_new { uses | Uses::GUESSED } else { uses });
            if uses.meets(Uses::POINTER) {
                graph.share(from.plus(at), view.plus(at));
            }
        }
    }
}
