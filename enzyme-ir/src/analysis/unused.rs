//! Copies into the caller's records, whose unused members have no type from use. See [`examine`](crate::examine).

use super::Analysis;
use super::cells::{Cells, Field, Run};
use super::counters::is_step;
use super::externals::External;
use super::origins::{Object, ObjectId};
use crate::llvm::{Op, Place, Value};
use crate::request::Mode;

impl Analysis<'_> {
    /// The writes of bytes, rather than of typed values, to records that the caller may look at.
    pub fn visible_moves(&self) -> impl Iterator<Item = Value> {
        self.program.instructions().filter(|&write| {
            let is_copy = matches!(self.program.external(write), Some(External::Copy { .. }));
            (is_copy || write.is(Op::Store) && self.cells.is_carrier(write.operand(0)) && !is_step(write.operand(0)))
                && {
                    let (pointer, _) = self.written_range(write);
                    self.is_visible(pointer) && !self.is_array_of_floats(pointer)
                }
        })
    }

    /// One of those under which members that are never used may be taken for others.
    pub fn blurred_move(&self) -> Option<Value> {
        let is_reverse = self.request.mode == Mode::Reverse;
        let is_blurred =
            |write: Value| self.copies_over_links(write) || self.copies_by_bytes(write) || self.copies_folded(write);
        let mut moves = self.visible_moves().filter(|&write| !self.cells.is_confined(write));
        moves.find(|&write| is_reverse && is_blurred(write) || self.copies_only_integers(write))
    }

    /// One that goes over several members, and over bytes which are only assumed to be more elements of an array.
    pub fn guessed_move(&self) -> Option<Value> {
        self.visible_moves().find(|&write| {
            let layout = self.written_layout(write).1;
            let is_record = layout.runs.windows(2).any(|pair| pair[0].field != pair[1].field);
            layout.guessed >= 8 && is_record && self.activity.passes_through(write).is_some()
        })
    }

    /// A duplicated argument has floats somewhere. If the function shows none, they lie among what seems an array of integers.
    fn copies_only_integers(&self, write: Value) -> bool {
        let ((pointer, bytes), cells) = (self.written_range(write), &self.cells);
        let lacks_floats = |&object: &ObjectId| {
            let (Object::Argument(index) | Object::Beyond(index)) = self.origins.objects[object] else { return false };
            let argument = self.program.top().function.parameters()[index];
            let mut nodes = cells.nodes_behind(argument).into_iter().chain(cells.nodes_beyond(argument));
            self.is_callers(object) && !nodes.any(|node| cells.may_hold_floats(node))
        };
        !write.is(Op::Store)
            && bytes.is_none_or(|bytes| bytes >= 32)
            && self.leads_to_caller(write.operand(1))
            && (2..=8).contains(&cells.behind(pointer, None).period)
            && cells.has_only_integers(pointer)
            && self.origins.of(pointer).iter().any(lacks_floats)
    }

    /// Whether it copies a record that a walk through one of its arrays has folded to one word.
    fn copies_folded(&self, write: Value) -> bool {
        let (pointer, layout) = self.written_layout(write);
        matches!(layout.runs[..], [Run { count, field, .. }] if !field.pointer && (count >= 4 || layout.period == field.bytes))
            && layout.reuses_floats
            && !write.is(Op::Store)
            && self.leads_to_caller(pointer)
    }

    /// Whether records lie at distances that are counted in bytes, so that all members look like the floats that are used.
    /// A copy of any length that is aligned as those are is of an array of them.
    fn copies_by_bytes(&self, write: Value) -> bool {
        let (pointer, bytes) = self.written_range(write);
        let layout = self.cells.behind(pointer, None);
        let is_record = || match bytes {
            Some(bytes) => bytes > layout.period && write.metadata("tbaa.struct").is_some(),
            None => write.attribute(Place::Parameter(0), "align").and_then(|it| it.int()) < Some(4),
        };
        !write.is(Op::Store)
            && layout.is_collapsed
            && layout.has_only_floats()
            && self.leads_to_caller(pointer)
            && self.activity.passes_through(write).is_some()
            && is_record()
    }

    /// Whether it seems to copy the links of a list several times over.
    fn copies_over_links(&self, write: Value) -> bool {
        let (pointer, bytes) = self.written_range(write);
        let (period, nodes) = (self.cells.behind(pointer, None).period, self.cells.nodes_behind(pointer));
        let is_link = |(offset, field): (u64, Field)| {
            let target = self.cells.pointer_cell_at(pointer, offset as i64).and_then(|cell| self.cells.target(cell));
            field.real.is_none() && target.is_some_and(|target| nodes.contains(&target))
        };
        let layout = self.cells.behind(pointer, bytes);
        period != 0 && bytes > Some(period) && layout.has_float() && layout.fields().any(is_link)
    }

    /// One of those in which only declarations show a float or a pointer, or integers in what seemed an array of floats.
    pub fn retyped_by_notes(&self) -> Option<Value> {
        let without = Cells::new(&self.program, &self.request.hints, &[]);
        self.visible_moves().find(|&write| {
            let (pointer, bytes) = self.written_range(write);
            let typed = |cells: &Cells| {
                let layout = cells.behind(pointer, bytes).with_short_gaps_filled();
                let is_folded = layout.reuses_floats && (1..=8).contains(&layout.period);
                (layout.fields().filter(|(_, field)| field.is_typed()).collect::<Vec<_>>(), is_folded)
            };
            typed(&self.cells) != typed(&without)
        })
    }
}
