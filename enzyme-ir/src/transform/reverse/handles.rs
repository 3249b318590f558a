//! The reverse steps between the table of [handles](crate::analysis::handles) and other adjoints.

use super::draft::Draft;
use super::steps::Term;
use crate::analysis::cells::{Field, Layout};
use crate::llvm::{Op, Value};
use crate::runtime::handles::handle_type;
use crate::transform::handles::{HandleStep, Issue, slot_at};
use crate::transform::ranges::Range;
use crate::transform::{bits, unions};

impl Draft<'_, '_> {
    pub(super) fn reverse_handles(&mut self, instruction: Value, step: &HandleStep, lane: usize) -> Option<Term> {
        let (b, analysis, number) = (&self.b, self.sweep.analysis, self.b.i64(lane as i64));
        let (table, is_float) = (self.sweep.context.table(b), |field: Field| field.real.is_some());
        match step {
            HandleStep::Pass(issue, value) => return Some((*value, lane, self.collect(issue, *value, lane))),
            HandleStep::Load(issue, access) => {
                self.add_to_shadow(instruction, access, lane, self.collect(issue, instruction, lane))
            }
            HandleStep::Deliver(value) => {
                let adjoint = self.adjoints.take(b, analysis, (*value, lane))?;
                self.deliver(*value, lane, adjoint, &analysis.cells.of_value(*value));
            }
            HandleStep::Scale(links) => links.iter().for_each(|&(pair, factor)| table.unscale(b, number, pair, factor)),
            HandleStep::Import(imports) => table.export(b, imports[lane]),
            HandleStep::BlindCopyOut { to, saved, bytes } => {
                table.take_seeds(b, number, [*saved, to.shadows[lane]], *bytes)
            }
            HandleStep::CopyOut { to, saved, bytes } => {
                let (layout, shadow) = (analysis.direct_layout(instruction, instruction.operand(0)), to.shadows[lane]);
                let give = |offset: Value, field: Field| {
                    let load = |base| b.load(bits::field_type(b, field), b.offset(base, offset)).aligned(1);
                    self.deliver_field(lane, load(*saved), load(shadow), field, false);
                };
                let range = Range { layout: &layout, start: shadow, bytes: *bytes };
                to.unless_constant(b, || range.for_each(b, b.bool(false), is_float, &give));
            }
        }
        None
    }

    /// The adjoint that has gathered in an issue's slots.
    fn collect(&self, issue: &Issue, value: Value, lane: usize) -> Value {
        let (b, table) = (&self.b, self.sweep.context.table(&self.b));
        let floats = issue.layout.fields().filter(|(_, field)| field.real.is_some());
        floats.fold(value.ty().zero(), |all, (offset, field)| {
            let slot = table.slot(b, b.i64(lane as i64), slot_at(b, issue.first, b.i64(offset as i64)));
            bits::with_part(b, all, offset, b.load(bits::field_type(b, field), slot).aligned(4))
        })
    }

    /// Adds an adjoint with this layout to the handles of a value.
    pub(super) fn deliver(&self, value: Value, lane: usize, adjoint: Value, layout: &Layout) {
        let (b, handles) = (&self.b, self.sweep.shadow(value, 0));
        for (offset, field) in layout.fields().filter(|(_, field)| field.real.is_some()) {
            let [handle, term] =
                [handles, adjoint].map(|whole| bits::part(b, whole, offset, bits::field_type(b, field)));
            self.deliver_field(lane, handle, term, field, value.ty().precision().is_some());
        }
    }

    fn deliver_field(&self, lane: usize, handle: Value, mut term: Value, field: Field, is_read: bool) {
        let (b, precision) = (&self.b, field.real.expect("only floats have handles"));
        if field.pointer {
            term = b.binary(Op::Xor, term, unions::spent(b, term));
        }
        let (handle, term) =
            (bits::part(b, handle, 0, handle_type(b, precision)), bits::part(b, term, 0, b.module.float(precision)));
        self.sweep.context.table(b).add(b, b.i64(lane as i64), handle, term, is_read);
    }
}
