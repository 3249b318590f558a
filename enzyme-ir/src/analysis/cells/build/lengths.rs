//! Copies whose length shows only at run time, while [arrays are kept apart](crate::analysis::cells::flows).

use super::Constraints;
use crate::analysis::program::Body;
use crate::llvm::{Op, Value};

const LONGEST_TEXT: i64 = 256;

impl Constraints<'_, '_> {
    /// Both ends of a copy are one view, unless it is of a short text.
    pub(super) fn copy_views(&mut self, copy: Value) {
        let (length, Body { cfg, evolution, .. }) = (copy.operand(2), &self.program[self.program.owner(copy)]);
        let divisor = evolution.divisor(length);
        let cap =
            (length.calls_intrinsic("llvm.smin") || length.calls_intrinsic("llvm.umin")).then(|| length.operand(1));
        let most = cap.and_then(Value::as_int).or(evolution.range_in(cfg, length, cfg.block_of(copy)).1);
        if let Some(most @ 0..=LONGEST_TEXT) = most.filter(|_| divisor == 1) {
            let [to, from] = [0, 1].map(|side| self.spot(copy.operand(side)));
            self.graph.window(to, from, most as u64);
            self.elements.insert(copy, (to, Some(most as u64)));
            return;
        }
        let [to, from] = [0, 1].map(|side| self.passed_on(copy.operand(side)));
        let is_counted = !length.is_constant() && !has_header(length, divisor);
        self.graph.window(to, from, length.as_int().map_or(u64::MAX, |bytes| bytes as u64));
        self.elements.insert(copy, (to, None));
        self.flows.iter_mut().for_each(|flows| flows.note_copy(to, if is_counted { divisor } else { 1 }));
    }
}

/// Whether more than an element is added to the length, as for a record that ends in an array.
fn has_header(length: Value, size: u64) -> bool {
    let sum = if matches!(length.op(), Some(Op::ZExt | Op::SExt)) { length.operand(0) } else { length };
    sum.is(Op::Add) && sum.operands().any(|term| term.as_int() > Some(size as i64))
}
