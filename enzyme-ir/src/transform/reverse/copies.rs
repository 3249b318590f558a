//! The reverse step of `memcpy`, `memmove` and `memset`.

use super::draft::Draft;
use crate::analysis::cells::{self, Field, Layout, Mix};
use crate::analysis::externals::External;
use crate::analysis::threads::Update;
use crate::llvm::{Builder, IntPredicate, Op, Value};
use crate::transform::ranges::Range;
use crate::transform::sweep::Access;
use crate::transform::{bits, mixes, unions, untyped};

impl Draft<'_, '_> {
    /// Adds the destination's adjoints to the source's, and clears them.
    pub(super) fn move_back(&self, call: Value, to: &Access, from: Option<&Access>, bytes: Value, lane: usize) {
        let (b, layout) = (&self.b, self.sweep.analysis.copied_layout(call));
        let (shadow, range) = (to.shadows[lane], Range { layout: &layout, start: to.shadows[lane], bytes });
        // The caller may still follow an address that has been put in a union since.
        let keeps_addresses = self.sweep.analysis.is_visible(call.operand(0))
            && layout.runs.iter().any(|run| run.field.is_union_of_words());
        let spend = |offset: Value, field: Field| {
            let old = b.load(bits::field_type(b, field), b.offset(shadow, offset)).aligned(1);
            let left = if field.is_union_of_words() { unions::spent(b, old) } else { old.ty().zero() };
            b.store(left, old.operand(0)).aligned(1);
        };
        let words = self.sweep.analysis.untyped_words(call);
        let clear = || match keeps_addresses {
            _ if let Some(words) = words => untyped::move_back(b, words, shadow, None, bytes),
            true => range.for_each(b, b.bool(false), |field| field.real.is_some(), &spend),
            false => range.clear_floats(b, shadow),
        };
        to.unless_constant(b, || {
            let Some(from) = from else { return clear() };
            from.is_constant.into_iter().for_each(|is_constant| b.when(is_constant, clear));
            from.unless_constant(b, || match words {
                Some(words) => untyped::move_back(b, words, shadow, Some(from.shadows[lane]), bytes),
                None => self.add_range(call, &layout, [shadow, from.shadows[lane]], bytes),
            });
        });
    }

    /// Clears the floats of a new block's shadow. Where integers or addresses may lie too, those would be subnormal.
    pub(super) fn drop_adjoints(&self, allocation: Value, shadow: Value, bytes: Value) {
        let (b, layout) = (&self.b, self.sweep.analysis.cells.behind(allocation, None));
        let range = Range { layout: &layout, start: shadow, bytes };
        if !layout.reuses_floats {
            return range.clear_floats(b, shadow);
        }
        let is_word = |field: Field| field.real.is_some() && matches!(field.bytes, 4 | 8);
        range.for_each(b, b.bool(false), is_word, &|offset, field| {
            let old = b.load(b.module.int(8 * field.bytes as u32), b.offset(shadow, offset)).aligned(1);
            let least = old.ty().int(if field.bytes == 8 { 1 << 52 } else { 1 << 23 });
            b.store(b.select(b.icmp(IntPredicate::LLVMIntULT, old, least), old, old.ty().zero()), old.operand(0))
                .aligned(1);
        });
    }

    /// What is left of a shadow pointer could pass for an adjoint.
    pub(super) fn clear_addresses(&self, to: &Access, addresses: &[(u64, Value)]) {
        let b = &self.b;
        for (&(offset, piece), &shadow) in
            addresses.iter().flat_map(|address| to.shadows.iter().map(move |it| (address, it)))
        {
            let clear = || _ = b.store(piece.ty().zero(), b.offset(shadow, b.i64(offset as i64))).aligned(1);
            to.unless_constant(b, || b.when(b.unequal(piece, piece.ty().zero()), clear));
        }
    }

    fn add_range(&self, call: Value, layout: &Layout, shadows: [Value; 2], bytes: Value) {
        let (b, analysis) = (&self.b, self.sweep.analysis);
        // Where the ranges overlap, an adjoint must be taken before another is added to it.
        let may_overlap = analysis.program.external(call) == Some(External::Copy { may_overlap: true });
        let downwards =
            if may_overlap { b.icmp(IntPredicate::LLVMIntULT, shadows[0], shadows[1]) } else { b.bool(false) };
        let is_atomic = analysis.threads.update(call) == Update::Atomic;
        let is_loose = layout.is_collapsed
            && !is_atomic
            && layout.runs[0].field.real.is_some_and(|it| it.bytes().is_power_of_two());
        let add = |offset: Value, field: Field| {
            let ty = bits::field_type(b, field);
            let [target, source] = shadows.map(|base| b.offset(base, offset));
            let adjoint = b.load(ty, target).aligned(1);
            let is_kept = field.is_union_of_words() && analysis.is_visible(call.operand(0));
            b.store(if is_kept { unions::spent(b, adjoint) } else { ty.zero() }, target).aligned(1);
            if is_atomic {
                return crate::runtime::add_atomically(b, source, adjoint, u32::MAX);
            }
            let old = b.load(ty, source).aligned(1);
            let sum = bits::add_field(b, old, adjoint, field);
            let may_straddle = is_loose && !field.pointer && field.mix != Mix::BothHalves;
            b.store(if may_straddle { mixes::exactly(b, old, adjoint, sum) } else { sum }, source).aligned(1);
        };
        match is_loose {
            true => self.add_loose_range(call, layout, (shadows, bytes), downwards, &add),
            false => Range { layout, start: shadows[0], bytes }.for_each(b, downwards, |it| it.real.is_some(), &add),
        }
    }

    /// For memory that may hold floats anywhere: adds the words, and moves the bytes before and after them.
    fn add_loose_range(
        &self,
        call: Value,
        layout: &Layout,
        (shadows, bytes): ([Value; 2], Value),
        downwards: Value,
        add: &dyn Fn(Value, Field),
    ) {
        let (b, analysis, word) = (&self.b, self.sweep.analysis, layout.runs[0].field);
        let (size, has_both_widths) = (word.bytes as i64, word.mix == Mix::BothHalves);
        // Floats in a buffer of bytes need not be aligned. They cannot be if the copy changes their alignment.
        let [target, source] = shadows.map(|shadow| b.cast(Op::PtrToInt, shadow, bytes.ty()));
        let low_bits = |value: Value| b.binary(Op::And, value, b.i64(size - 1));
        let lead = cells::lead(call) as i64 % size;
        let is_packed = match layout.is_unaligned {
            true => b.binary(Op::Or, b.unequal(low_bits(b.sub(target, source)), b.i64(0)), b.equal(bytes, b.i64(size))),
            false => b.bool(true),
        };
        let before = b.select(is_packed, b.i64(lead), low_bits(b.sub(b.i64(0), target)));
        let head = b.call_intrinsic("llvm.umin", &[bytes.ty()], &[before, bytes]);
        let tail = low_bits(b.sub(bytes, head));
        // Parts of shadow pointers are on both sides, and so are integers where the caller can see them.
        let has_twins = layout.has_pointer() || (0..2).any(|side| analysis.has_callers_records(call.operand(side)));
        let bytes_mix = Some(Mix::Piece).filter(|_| !has_twins);
        let move_end = |is_tail: Value| {
            let (first, count) = (b.select(is_tail, b.sub(bytes, tail), b.i64(0)), b.select(is_tail, tail, head));
            if has_both_widths {
                let places = || shadows.map(|base| b.offset(base, b.select(is_tail, first, b.sub(head, b.i64(4)))));
                let has_float = b.icmp(IntPredicate::LLVMIntUGE, count, b.i64(4));
                return b.when(has_float, || move_piece(b, places(), 32, Some(Mix::LowHalf)));
            }
            b.repeat(count, |index| {
                let index = b.select(downwards, b.sub(b.sub(count, b.i64(1)), index), index);
                move_piece(b, shadows.map(|base| b.offset(base, b.add(first, index))), 8, bytes_mix);
            });
        };
        move_end(downwards);
        let count = b.binary(Op::UDiv, b.sub(bytes, head), b.i64(size));
        for is_downwards in [true, false] {
            let offset = |index| if is_downwards { b.sub(b.sub(count, b.i64(1)), index) } else { index };
            let walk = || b.repeat(count, |index| add(b.add(head, b.mul(offset(index), b.i64(size))), word));
            b.when(b.equal(downwards, b.bool(is_downwards)), walk);
        }
        move_end(b.not(downwards));
    }
}

fn move_piece(b: &Builder, [target, source]: [Value; 2], width: u32, mix: Option<Mix>) {
    let ty = b.module.int(width);
    let adjoint = b.load(ty, target).aligned(1);
    b.store(ty.zero(), target).aligned(1);
    let old = b.load(ty, source).aligned(1);
    b.store(mix.map_or_else(|| b.binary(Op::Or, old, adjoint), |mix| mixes::add(b, old, adjoint, mix)), source)
        .aligned(1);
}
