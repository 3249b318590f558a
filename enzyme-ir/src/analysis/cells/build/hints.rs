//! What the request says of its arguments' types, and what declarations say of records.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Constraints;
use crate::analysis::cells::graph::{CellId, Graph, NodeId, Spot, Uses, WINDOW_LIMIT};
use crate::analysis::externals::External;
use crate::interface::hints::declared_members;
use crate::llvm::Precision;
use crate::prepare::records::Note;
use crate::request::{Content, TypeHint};

impl Constraints<'_, '_> {
    /// Hints fill only cells that the function itself does not type, unless it has folded a record and so typed them all.
    pub(super) fn apply_hints(&mut self, hints: &[TypeHint]) {
        let parameters = self.program.top().function.parameters();
        let mut marks = Vec::new();
        for hint in hints {
            let Some(&parameter) = parameters.get(hint.argument).filter(|parameter| parameter.ty().is_pointer()) else {
                continue;
            };
            let first = self.spot(parameter).plus(hint.offset);
            let (uses, size) = (uses_of(hint.content), hint.content.bytes());
            let is_long = hint.count.is_none_or(|count| count.saturating_mul(hint.stride) > WINDOW_LIMIT);
            let mut others = hints.iter().filter(|other| other.argument == hint.argument);
            let is_array = others.all(|other| other.stride == hint.stride || other.content == hint.content);
            let count =
                WINDOW_LIMIT.checked_div(hint.stride).map_or(1, |most| hint.count.unwrap_or(u64::MAX).min(most + 1));
            let spots: Vec<Spot> = (0..count).map(|index| first.plus((index * hint.stride) as i64)).collect();
            let agrees = |graph: &Graph, spot: Spot| agrees(graph, spot, hint.content);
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
            let is_record = hints.iter().any(|other| other.argument == hint.argument && other.content != hint.content);
            let counts =
                is_record && count > 1 && self.graph.period(first) != 0 && matches!(hint.content, Content::Real(_));
            marks
                .extend(spots.into_iter().filter(|&spot| counts || agrees(&self.graph, spot)).map(|spot| (spot, uses)));
        }
        marks.into_iter().for_each(|(spot, uses)| self.graph.mark(spot, uses));
        self.graph.solve();
    }

    /// A declared float or pointer counts wherever it lies. Integers fill only what is left, or show that an array of `double`s is a folded record.
    pub(super) fn apply_notes(&mut self, notes: &[Note]) {
        self.fold_arrays(notes);
        let (mut seen, mut members) = (FxHashSet::default(), Vec::new());
        for Note { pointer, ty, offset, bytes, .. } in notes {
            let start = self.spot(*pointer).plus(-offset);
            if !seen.insert((self.graph.resolve(start), *ty, bytes.clone())) {
                continue;
            }
            for hint in declared_members(self.module, *ty) {
                let indices = 0..hint.count.unwrap_or(1).min(WINDOW_LIMIT);
                let offsets = indices.map(|index| hint.offset + (index * hint.stride) as i64);
                let inside = offsets.filter(|offset| bytes.contains(offset));
                members.extend(inside.map(|offset| (start.plus(offset), hint.content)));
            }
        }
        let (mut integers, others): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|(_, content)| matches!(content, Content::Integer(_)));
        others.into_iter().for_each(|(spot, content)| self.graph.mark(spot, uses_of(content)));
        self.graph.solve();
        let is_folded =
            |spot: Spot| self.graph.period(spot) == 8 && self.graph.uses_at(spot) == Uses::real(Precision::Double);
        integers.retain(|&(spot, content)| {
            (agrees(&self.graph, spot, content) || is_folded(spot)) && !is_covered(&self.graph, spot)
        });
        integers.into_iter().for_each(|(spot, content)| self.graph.mark(spot, uses_of(content)));
        self.graph.solve();
    }

    /// A copy of `count * size` bytes is of an array, though the function may use only its second element, say.
    /// That counts only where it types all the bytes as floats.
    pub(super) fn fold_copied_arrays(&mut self) {
        let program = self.program;
        for copy in program.instructions().filter(|&it| matches!(program.external(it), Some(External::Copy { .. }))) {
            let (start, length) = (self.spot(copy.operand(0)), copy.operand(2));
            if length.is_constant() || self.graph.period(start) != 0 {
                continue;
            }
            let size = program[program.owner(copy)].evolution.divisor(length);
            let cells = self.graph.cells_between(start, i64::MIN / 2, i64::MAX / 2);
            let is_element = |&(offset, cell): &(i64, CellId)| {
                let uses = self.graph.uses(cell);
                offset % size as i64 == 0 && !uses.is_mixed() && uses.precisions().any(|real| real.bytes() == size)
            };
            if !cells.is_empty() && cells.iter().all(is_element) {
                self.graph.fold(start, size);
            }
        }
        self.graph.solve();
    }

    /// A copy of any length then has a type. An array that is only a member of something else is left alone.
    fn fold_arrays(&mut self, notes: &[Note]) {
        let starts: Vec<Spot> = notes.iter().map(|note| self.spot(note.pointer)).collect();
        let mut largest: FxHashMap<NodeId, u64> = FxHashMap::default();
        for (note, &start) in notes.iter().zip(&starts) {
            let size = largest.entry(self.graph.resolve(start).node).or_default();
            *size = self.module.size_of(note.ty).max(*size);
        }
        let is_whole = |&(note, start): &(&Note, Spot)| {
            let (graph, size) = (&self.graph, self.module.size_of(note.ty));
            let node = graph.resolve(start).node;
            let element = note.ty.precision().map_or(Uses::integer(size), Uses::real);
            let is_alone = || graph.cells_of(node).all(|cell| graph.uses(cell).is_within(element));
            (note.is_in_array || graph.period(start) != 0)
                && size == largest[&node].max(1)
                && graph.period(start).is_multiple_of(size)
                && !graph.is_object(start)
                && (note.ty.is_aggregate() || is_alone())
        };
        for (note, start) in notes.iter().zip(starts).filter(is_whole).collect::<Vec<_>>() {
            self.graph.fold(start, self.module.size_of(note.ty));
        }
        self.graph.solve();
    }
}

fn uses_of(content: Content) -> Uses {
    match content {
        Content::Real(precision) => Uses::real(precision),
        Content::Pointer => Uses::POINTER,
        Content::Integer(bytes) => Uses::integer(bytes),
    }
}

fn agrees(graph: &Graph, spot: Spot, content: Content) -> bool {
    let cells = graph.cells_between(spot, 0, content.bytes() as i64);
    cells.iter().all(|&(_, cell)| graph.uses(cell).is_within(uses_of(content)))
}

/// Whether a float or a pointer that begins before the spot reaches over it.
fn is_covered(graph: &Graph, spot: Spot) -> bool {
    graph.cells_between(spot, -7, 0).into_iter().any(|(distance, cell)| {
        graph.uses(cell).is_wide() || distance > -4 && graph.uses(cell).precisions().next().is_some()
    })
}
