//! Loops over the fields in a range of memory, for the derivatives of `memcpy` and `memset`.

use super::bits;
use crate::analysis::cells::{Field, Layout, Mix, Run};
use crate::llvm::{Builder, IntPredicate, Op, Precision, Value};

/// Runs shorter than this are written out.
const UNROLLED: i64 = 8;

/// `bytes` bytes, whose first lies at `start` in the program's own memory or in its shadow.
pub(super) struct Range<'a> {
    pub layout: &'a Layout,
    pub start: Value,
    pub bytes: Value,
}

type Visit<'v> = &'v dyn Fn(Value, Field);

impl Range<'_> {
    /// Visits the offset of each field that `wanted` picks and that lies wholly in the range: from
    /// the last to the first if `downwards` holds at run time.
    pub fn for_each(&self, b: &Builder, downwards: Value, wanted: impl Fn(Field) -> bool, visit: Visit<'_>) {
        b.when(downwards, || self.walk(b, &wanted, true, visit));
        b.when(b.not(downwards), || self.walk(b, &wanted, false, visit));
    }

    /// Makes the shadow a copy of the source's, which comes with the condition that it is constant. Without one it is constant.
    pub fn mirror(&self, b: &Builder, shadow: Value, source: Option<(Value, Option<Value>)>) {
        let Some((source, is_constant)) = source else {
            (!self.layout.has_only_floats()).then(|| b.copy_bytes(shadow, self.start, self.bytes));
            return self.clear_floats(b, shadow);
        };
        b.copy_bytes(shadow, source, self.bytes);
        is_constant.into_iter().for_each(|is_constant| b.when(is_constant, || self.clear_floats(b, shadow)));
    }

    /// Gives the shadow the integers that the program's own memory has.
    pub fn copy_integers(&self, b: &Builder, shadow: Value) {
        let copy = |offset, field| {
            let own = b.load(bits::field_type(b, field), b.offset(self.start, offset)).aligned(1);
            b.store(own, b.offset(shadow, offset)).aligned(1);
        };
        self.walk(b, &|field| !field.is_typed(), false, &copy);
    }

    pub fn clear_floats(&self, b: &Builder, shadow: Value) {
        if self.layout.has_only_floats() || self.layout.is_collapsed && self.layout.has_float() {
            b.clear(shadow, self.bytes);
        } else {
            let clear =
                |offset, field| _ = b.store(bits::field_type(b, field).zero(), b.offset(shadow, offset)).aligned(1);
            self.walk(b, &|field| field.real.is_some(), false, &clear);
        }
    }

    fn walk(&self, b: &Builder, wanted: &dyn Fn(Field) -> bool, downwards: bool, visit: Visit<'_>) {
        let mut runs: Vec<Run> = self.layout.runs.iter().copied().filter(|run| wanted(run.field)).collect();
        let Some(&first) = runs.first() else { return };
        if downwards {
            runs.reverse();
        }
        let skipped = match self.layout.is_unaligned {
            true => b.binary(
                Op::And,
                b.sub(b.i64(0), b.cast(Op::PtrToInt, self.start, b.module.int(64))),
                b.i64(first.field.bytes as i64 - 1),
            ),
            false => b.i64(0),
        };
        let repeat = |count: Value, body: &dyn Fn(Value)| {
            let turn = |index| body(if downwards { b.sub(b.sub(count, b.i64(1)), index) } else { index });
            match count.as_int() {
                Some(count @ ..UNROLLED) => (0..count).for_each(|index| turn(b.i64(index))),
                _ => b.repeat(count, turn),
            }
        };
        let visit_run = |base: Value, run: Run, limit: Option<u64>| {
            let (start, size) = (b.add(base, b.i64(run.offset as i64)), b.i64(run.field.bytes as i64));
            let fitting = b.binary(Op::SDiv, b.sub(self.bytes, start), size);
            let capped = |limit| b.select(b.icmp(IntPredicate::LLVMIntSLT, fitting, limit), fitting, limit);
            let count = limit.map_or(fitting, |limit| capped(b.i64(limit as i64)));
            // A range whose length shows only now may end with the `float` of a union.
            let visit_half = || {
                let end = b.add(start, b.mul(count, size));
                let is_in_run = limit.map_or(b.bool(true), |limit| b.unequal(count, b.i64(limit as i64)));
                let has_half = b.binary(Op::And, b.icmp(IntPredicate::LLVMIntSGE, count, b.i64(0)), is_in_run);
                let has_half =
                    b.binary(Op::And, has_half, b.icmp(IntPredicate::LLVMIntSGE, b.sub(self.bytes, end), b.i64(4)));
                let half = Field { real: Some(Precision::Single), pointer: false, bytes: 4, mix: Mix::LowHalf };
                b.when(has_half, || visit(end, half));
            };
            let is_union = run.field.bytes == 8 && matches!(run.field.mix, Mix::LowHalf | Mix::BothHalves);
            let may_end = is_union && !run.field.pointer && self.bytes.as_int().is_none();
            (may_end && downwards).then(visit_half);
            repeat(count, &|index| visit(b.add(start, b.mul(index, size)), run.field));
            (may_end && !downwards).then(visit_half);
        };
        let period = b.i64(self.layout.period as i64);
        match self.layout.period {
            0 => runs.iter().for_each(|&run| visit_run(skipped, run, Some(run.count))),
            dense if first.count * first.field.bytes == dense => visit_run(skipped, first, None),
            _ => {
                let records = b.binary(Op::UDiv, b.add(self.bytes, b.sub(period, b.i64(1))), period);
                repeat(records, &|record| {
                    runs.iter().for_each(|&run| visit_run(b.mul(record, period), run, Some(run.count)))
                });
            }
        }
    }
}
