//! What the request says of its arguments' types.

use super::Constraints;
use crate::analysis::cells::graph::{Graph, Spot, Uses, WINDOW_LIMIT};
use crate::request::{Content, TypeHint};

impl Constraints<'_, '_> {
    /// Hints fill only cells that the function itself does not type.
    pub(super) fn apply_hints(&mut self, hints: &[TypeHint]) {
        let parameters = self.program.top().function.parameters();
        for hint in hints {
            let Some(&parameter) = parameters.get(hint.argument).filter(|parameter| parameter.ty().is_pointer()) else {
                continue;
            };
            let first = self.spot(parameter).plus(hint.offset);
            let (uses, size) = match hint.content {
                Content::Real(precision) => (Uses::real(precision), precision.bytes()),
                Content::Pointer => (Uses::POINTER, 8),
                Content::Integer(bytes) => (Uses::integer(bytes), bytes),
            };
            let is_long = hint.count.is_none_or(|count| count.saturating_mul(hint.stride) > WINDOW_LIMIT);
            let mut others = hints.iter().filter(|other| other.argument == hint.argument);
            let is_array = others.all(|other| other.stride == hint.stride || other.content == hint.content);
            let count =
                WINDOW_LIMIT.checked_div(hint.stride).map_or(1, |most| hint.count.unwrap_or(u64::MAX).min(most + 1));
            let spots: Vec<Spot> = (0..count).map(|index| first.plus((index * hint.stride) as i64)).collect();
            let agrees = |graph: &Graph, spot: Spot| {
                graph.cells_between(spot, 0, size as i64).iter().all(|&(_, cell)| graph.uses(cell).is_within(uses))
            };
            // A short array of nothing else is folded too, so that a copy of any length has a type.
            let is_whole = hint.count != Some(1)
                && hint.stride == size
                && hints.iter().all(|other| other.argument != hint.argument || other.content == hint.content)
                && self
                    .graph
                    .cells_of(self.graph.resolve(first).node)
                    .all(|cell| self.graph.uses(cell).is_within(uses));
            if (is_long && is_array || is_whole) && spots.iter().all(|&spot| agrees(&self.graph, spot)) {
                self.graph.fold(first, hint.stride);
            }
            for spot in spots {
                if agrees(&self.graph, spot) {
                    self.graph.mark(spot, uses);
                }
            }
        }
        self.graph.solve();
    }
}
