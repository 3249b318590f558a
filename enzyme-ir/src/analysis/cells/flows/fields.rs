//! Whether the typed cells of two nodes can lie over one another.

use super::Flow;
use crate::analysis::cells::graph::{Graph, Spot, Uses};

/// The bytes of the widest use.
pub(super) fn size(uses: Uses) -> i64 {
    let floats = uses.precisions().map(|precision| precision.bytes());
    floats.chain(uses.meets(Uses::POINTER).then_some(8)).fold(uses.integer_bytes(), u64::max) as i64
}

/// The typed cells from `low` up to `high` bytes past `spot`, by their distance from it.
pub(super) fn between(graph: &Graph, spot: Spot, low: i64, high: i64) -> Vec<(i64, Uses)> {
    let cells = graph.cells_between(spot, low, high).into_iter().map(|(at, cell)| (at, graph.uses(cell).types()));
    cells.filter(|&(_, uses)| size(uses) > 0).collect()
}

/// Those of one period, or all if there is none.
pub(super) fn element(graph: &Graph, spot: Spot) -> Vec<(i64, Uses)> {
    match graph.period(spot) as i64 {
        0 => between(graph, spot, i64::MIN / 2, i64::MAX / 2),
        period => between(graph, spot, 0, period),
    }
}

/// Whether a field with these uses at the spot would lie over one of another type.
pub(super) fn clashes(graph: &Graph, spot: Spot, uses: Uses) -> bool {
    let is_foreign = |&(at, known): &(i64, Uses)| if at == 0 { !known.meets(uses) } else { at + size(known) > 0 };
    between(graph, spot, -15, size(uses)).iter().any(is_foreign)
}

/// Whether an element of the view fits at the spot.
pub(super) fn fits(graph: &Graph, view: Spot, spot: Spot) -> bool {
    element(graph, view).into_iter().all(|(at, uses)| !clashes(graph, spot.plus(at), uses))
}

/// Whether folding a node by `stride` lays no field over one of another type, with those of some of its views.
pub(super) fn is_uniform(graph: &Graph, spot: Spot, stride: u64, flows: &[Flow]) -> bool {
    let mut fields = element(graph, Spot { offset: 0, ..spot });
    for flow in flows.iter().filter(|flow| graph.period(flow.view) != 0) {
        fields.extend(element(graph, flow.view).into_iter().map(|(at, uses)| (flow.from.offset + at, uses)));
    }
    let Ok(stride @ 1..) = i64::try_from(stride) else { return false };
    fields.iter_mut().for_each(|(at, _)| *at = at.rem_euclid(stride));
    fields.sort_by_key(|&(at, _)| at);
    fields.extend(fields.first().map(|&(at, uses)| (at + stride, uses)));
    fields.windows(2).all(|pair| {
        let [(at, uses), (next, other)] = [pair[0], pair[1]];
        if at == next { uses.meets(other) } else { at + size(uses) <= next }
    })
}
