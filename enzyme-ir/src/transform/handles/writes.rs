//! Stores and copies to, from and between shadows with handles, and the stops where a type is missing.

use super::{HandleStep, TAG};
use crate::analysis::cells::Layout;
use crate::analysis::counters::is_step;
use crate::analysis::externals::External;
use crate::llvm::{Builder, Op, Value};
use crate::runtime;
use crate::runtime::handles::SLOT_BYTES;
use crate::transform::bits;
use crate::transform::counts::is_count;
use crate::transform::memory::copy_all_but_floats;
use crate::transform::ranges::Range;
use crate::transform::sweep::{Access, Step, Sweep};

impl Sweep<'_, '_> {
    pub(in crate::transform) fn store_handles(&mut self, store: Value, access: &Access) {
        let (analysis, value) = (self.analysis, store.operand(0));
        let (_, layout) = analysis.written_layout(store);
        let has_bits = analysis.handles.are_in(value) || analysis.is_active(value);
        if !(has_bits || layout.has_float() || layout.meets_pointer || layout.may_be_piece) {
            return;
        }
        let own = if value.ty().has_float() { analysis.cells.of_value(value) } else { layout };
        let shadows = match !has_bits && own.may_be_piece && !own.has_float() && !own.meets_pointer {
            true => self.lanes(|_| value.ty().zero()),
            false => self.handles_of(value, store, &own),
        };
        for (lane, shadow) in shadows.into_iter().enumerate() {
            self.shadow_access(self.b.store(shadow, access.target(&self.b, lane, value.ty())), store, access);
        }
    }

    /// What a value with handles leaves in a direct shadow. None if it is nothing new, or if the program stops.
    pub(in crate::transform) fn without_handles(&self, store: Value, access: &Access) -> Option<Vec<Value>> {
        let (b, value, layout) = (&self.b, store.operand(0), self.analysis.stored_layout(store));
        if self.analysis.is_active(value) && self.analysis.leads_to_direct(store.operand(1)) && !layout.gives_adjoints()
        {
            // A count needs no reverse step.
            let may_be_float = if is_step(value) { b.not(is_count(b, self.copy_of(value))) } else { b.bool(true) };
            self.stop_for_doubt(b.binary(Op::And, access.is_meant(b), may_be_float));
            return None;
        }
        let rested = bits::resting(b, self.copy_of(value), &layout);
        Some(self.lanes(|lane| {
            layout.fields().filter(|(_, field)| field.pointer).fold(rested, |shadow, (offset, field)| {
                let own = bits::part(b, self.shadow(value, lane), offset, bits::field_type(b, field));
                bits::with_part(b, shadow, offset, self.with_addresses(own, lane, (field.bytes == 8).then_some(0)))
            })
        }))
    }

    /// A copy or a fill whose destination has handles.
    pub(in crate::transform) fn write_handles(
        &mut self,
        call: Value,
        to: &Access,
        from: Option<&Access>,
        bytes: Value,
    ) {
        let (b, (pointer, layout)) = (&self.b, self.analysis.written_layout(call));
        let range = Range { layout: &layout, start: self.copy_of(pointer), bytes };
        for (lane, &shadow) in to.shadows.iter().enumerate() {
            to.unless_constant(b, || range.mirror(b, shadow, from.map(|from| (from.shadows[lane], from.is_constant))));
        }
        let is_read = |_: &Access| self.analysis.leads_to_direct(call.operand(1));
        let Some(from) = from.and_then(|from| from.direct(b)).filter(is_read) else { return };
        let from = from.only_if(b, b.not(to.is_meant(b))).expect("the destination may have handles");
        self.import(call, &from, &to.shadows, bytes);
    }

    /// The rest of a copy from memory with handles into direct memory, which has been treated as one of constants.
    pub(in crate::transform) fn read_handles(&mut self, call: Value, to: &Access, from: &Access, bytes: Value) {
        let (b, pointer) = (&self.b, call.operand(0));
        let to = to.only_if(b, b.not(from.is_meant(b))).expect("the source may have handles");
        let layout = self.analysis.direct_layout(call, pointer);
        let range = Range { layout: &layout, start: self.copy_of(pointer), bytes };
        let has_adjoints = self.analysis.leads_to_direct(pointer);
        for lane in (0..self.context.width).filter(|_| layout.meets_pointer) {
            let (shadow, source) = (to.shadows[lane], from.shadows[lane]);
            let address =
                |word: Value| self.with_addresses(word, lane, (b.module.store_size(word.ty()) == 8).then_some(0));
            to.unless_constant(b, || {
                if has_adjoints {
                    return copy_all_but_floats(b, &range, shadow, Some((source, None)), &address);
                }
                b.copy_bytes(shadow, source, bytes);
                range.for_each(b, b.bool(false), |field| field.pointer, &|offset, field| {
                    let place = b.offset(shadow, offset);
                    b.store(address(b.load(bits::field_type(b, field), place).aligned(1)), place).aligned(1);
                });
            });
        }
        if has_adjoints && self.analysis.is_blind(call) {
            self.write_blindly(call, to, bytes, |b, saved, bytes| _ = b.copy_bytes(saved, from.shadows[0], bytes));
        } else if has_adjoints && self.is_convertible(&to, &layout, bytes) {
            let kept = b.select(to.is_meant(b), bytes, b.i64(0));
            let saved = self.context.tape.reserve(b, self.tape(), kept);
            b.copy_bytes(saved, from.shadows[0], kept);
            self.add_step(call, Step::Handles(HandleStep::CopyOut { to, saved, bytes }));
        }
    }

    /// For a write to direct memory that [takes its types from the handles](crate::analysis::Analysis::is_blind).
    /// `save` puts those in a place of that many bytes.
    pub(in crate::transform) fn write_blindly(
        &mut self,
        write: Value,
        to: Access,
        bytes: Value,
        save: impl FnOnce(&Builder, Value, Value),
    ) {
        let b = &self.b;
        let bytes = b.select(to.is_meant(b), bytes, b.i64(0));
        let ends = b.binary(Op::Or, b.cast(Op::PtrToInt, to.shadows[0], bytes.ty()), bytes);
        let is_ragged = b.unequal(b.binary(Op::URem, ends, b.i64(SLOT_BYTES as i64)), b.i64(0));
        self.stop_for_doubt(b.binary(Op::And, is_ragged, b.unequal(bytes, b.i64(0))));
        let saved = self.context.tape.reserve(b, self.tape(), bytes);
        save(b, saved, bytes);
        self.add_step(write, Step::Handles(HandleStep::BlindCopyOut { to, saved, bytes }));
    }

    /// Whether a copy has floats to convert in its direct destination. The program stops if it gets there and their places are in doubt.
    fn is_convertible(&self, direct: &Access, layout: &Layout, bytes: Value) -> bool {
        let b = &self.b;
        let is_ragged = || {
            let start = b.cast(Op::PtrToInt, direct.shadows[0], bytes.ty());
            let ends = if layout.is_unaligned { b.binary(Op::Or, start, bytes) } else { bytes };
            b.unequal(b.binary(Op::URem, ends, b.i64(layout.runs[0].field.bytes as i64)), b.i64(0))
        };
        if layout.has_float() && (!layout.gives_adjoints() || layout.is_collapsed) {
            let is_doubtful = if layout.gives_adjoints() { is_ragged() } else { b.bool(true) };
            let has_bytes = b.unequal(bytes, b.i64(0));
            self.stop_for_doubt(b.binary(Op::And, b.binary(Op::And, direct.is_meant(b), has_bytes), is_doubtful));
        }
        layout.has_float() && layout.gives_adjoints()
    }

    fn stop_for_doubt(&self, condition: Value) {
        let message = format!(
            "`{}` writes bytes whose type is in doubt to memory that the caller or a rule can see; \
            copy the members one by one, or use forward mode",
            self.body.original.source_name()
        );
        self.b.when(condition, || runtime::fail(&self.b, &message));
    }

    /// Stops a store to a direct shadow that has been let pass since it may meet handles instead.
    pub(in crate::transform) fn check_direct_store(&self, store: Value, to: &Access) {
        if self.analysis.meets_handles(store)
            && !self.analysis.stores_blindly(store)
            && !is_step(store.operand(0))
            && self.analysis.doubt_about(store).is_some()
        {
            self.stop_for_doubt(to.is_meant(&self.b));
        }
    }

    /// The same for a copy between direct shadows.
    pub(in crate::transform) fn check_direct_copy(
        &self,
        call: Value,
        to: &Access,
        from: Option<&Access>,
        bytes: Value,
    ) {
        let (analysis, b) = (self.analysis, &self.b);
        let is_copy = analysis.program.external(call) != Some(External::Fill);
        if is_copy && analysis.meets_handles(call) && analysis.doubt_about(call).is_some() {
            let conditions = [Some(to), from].into_iter().flatten().map(|access| access.is_meant(b));
            let is_direct = conditions.fold(b.unequal(bytes, b.i64(0)), |all, one| b.binary(Op::And, all, one));
            self.stop_for_doubt(b.binary(Op::And, is_direct, b.bool(from.is_some())));
        }
    }

    /// After a write to direct memory: the caller could do nothing with the address of handles.
    pub(in crate::transform) fn check_not_handed_out(&self, write: Value, to: &Access, bytes: Value) {
        let is_number = write.is(Op::Store) && write.operand(0).ty().precision().is_some();
        if !self.analysis.handles.may_be_handed_out || is_number {
            return;
        }
        let (b, (pointer, layout)) = (&self.b, self.analysis.written_layout(write));
        if !layout.meets_pointer || !self.analysis.is_visible(pointer) {
            return;
        }
        let message = format!(
            "`{}` gives the caller memory whose types are in doubt; copy the members one by one, or use forward mode",
            self.body.original.source_name()
        );
        let has_tag = has_tagged_word(b, to.shadows[0], b.select(to.is_meant(b), bytes, b.i64(0)));
        b.when(has_tag, || runtime::fail(b, &message));
    }
}

/// Whether a tagged address ends in the range. It may have been written in pieces, of which the last has the tag.
fn has_tagged_word(b: &Builder, start: Value, bytes: Value) -> Value {
    let ty = b.module.int(1).function(&[start.ty(), bytes.ty()]);
    let search = runtime::helper(b.module, "enzyme.handles.find_tag", ty, |b, given| {
        let before = b.binary(Op::And, b.cast(Op::PtrToInt, given[0], b.module.int(64)), b.i64(7));
        let words = b.binary(Op::LShr, b.add(before, given[1]), b.i64(3));
        b.repeat(words, |index| {
            let word = b.load(b.module.int(64), b.offset(given[0], b.sub(b.mul(index, b.i64(8)), before)));
            b.when(b.equal(b.binary(Op::And, word, b.i64(-1 << 47)), b.i64(TAG)), || _ = b.ret(Some(b.bool(true))));
        });
        b.ret(Some(b.bool(false)));
    });
    b.call(search, &[start, bytes])
}
