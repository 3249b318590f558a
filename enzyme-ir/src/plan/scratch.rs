//! Scratch: an array that each iteration of a loop fills before it reads it.
//!
//! The proof is that every way from the loop's header to a read passes a fill of the whole array, or
//! a test that shows the array to be empty. It assumes that the array's size has not wrapped around.

use crate::analysis::Analysis;
use crate::analysis::addresses::Linear;
use crate::analysis::cfg::{BlockId, LoopId};
use crate::analysis::externals::External;
use crate::analysis::induction::gep_offset;
use crate::analysis::origins::Object;
use crate::llvm::{IntPredicate, Op, Value};

/// `count * unit` bytes, where a missing count stands for 1.
#[derive(Clone, Copy, PartialEq)]
struct Size {
    count: Option<Value>,
    unit: u64,
    /// Whether the count was widened as an unsigned number.
    is_unsigned: bool,
}

impl Size {
    fn of(factors: impl IntoIterator<Item = Value>, unit: u64) -> Option<Size> {
        let mut size = Size { count: None, unit, is_unsigned: false };
        for mut factor in factors {
            while let (Some(op @ (Op::Mul | Op::Shl)), true) = (factor.op(), factor.is_instruction()) {
                let Some(by) = factor.operand(1).as_int().filter(|by| (0..1 << 32).contains(by)) else { break };
                size.unit =
                    size.unit.checked_mul(if op == Op::Mul { by as u64 } else { 1u64.checked_shl(by as u32)? })?;
                factor = factor.operand(0);
            }
            match factor.as_int() {
                Some(known) => size.unit = size.unit.checked_mul(known.try_into().ok()?)?,
                None if size.count.is_some() => return None,
                None => {
                    size.is_unsigned = factor.is(Op::ZExt);
                    size.count = Some(if size.is_unsigned || factor.is(Op::SExt) { factor.operand(0) } else { factor });
                }
            }
        }
        Some(size)
    }

    /// A count of 2^31 or more, read as a signed number, would cover nothing.
    fn covers(self, whole: Size) -> bool {
        self.count == whole.count && self.unit >= whole.unit && (self.is_unsigned || !whole.is_unsigned)
    }
}

struct Array<'a, 'r> {
    analysis: &'a Analysis<'r>,
    base: Value,
    size: Size,
}

/// `reads` are the loop's instructions that may read the object, all of the top function.
pub(super) fn is_scratch(analysis: &Analysis<'_>, id: LoopId, object: Object, reads: &[Value]) -> bool {
    let Some(array) = Array::new(analysis, object) else { return false };
    let (cfg, span) = (&analysis.program.top().cfg, &analysis.program.top().cfg[id]);
    // Whether a block can be reached with contents from before the iteration.
    let mut is_stale = vec![false; span.end];
    is_stale[span.header] = true;
    for block in span.header..span.end {
        let (mut instructions, mut pieces) = (cfg.blocks[block].instructions(), Vec::new());
        match instructions.find(|&it| {
            reads.contains(&it) && !array.was_just_written(it) || array.fills(it) || array.completes(it, &mut pieces)
        }) {
            _ if !is_stale[block] => continue,
            Some(read) if reads.contains(&read) => return false,
            Some(_) => continue,
            None => {}
        }
        for &next in cfg.successors[block].iter().filter(|&&next| next > block && span.contains(next)) {
            let is_filled = cfg.loops_left(block, next).into_iter().any(|inner| array.is_filled_by(inner));
            is_stale[next] |= !is_filled && !array.is_empty_on(block, next);
        }
    }
    true
}

impl<'a, 'r> Array<'a, 'r> {
    fn new(analysis: &'a Analysis<'r>, object: Object) -> Option<Self> {
        let (base, size) = match object {
            Object::Stack(slot) => {
                let size = Size::of([slot.operand(0)], analysis.program.module.size_of(slot.allocated_type()))?;
                // No stack has room for a count that would be negative as a signed number.
                (slot, Size { is_unsigned: false, ..size })
            }
            Object::Heap(call) => {
                let External::Allocate { size, .. } = analysis.program.external(call)? else { return None };
                (call, Size::of(size.iter().map(|&place| call.operand(place)), 1)?)
            }
            _ => return None,
        };
        Some(Array { analysis, base, size })
    }

    /// Whether the instruction loads what a store through the same pointer has put there.
    fn was_just_written(&self, read: Value) -> bool {
        let cfg = &self.analysis.program.top().cfg;
        let is_before = |store: Value| match cfg.find(store.block()) {
            Some(_) if store.block() == read.block() => {
                std::iter::successors(Some(store), |it| it.next()).any(|it| it == read)
            }
            Some(block) => {
                let at = cfg.block_of(read);
                cfg.loop_of(block).is_some_and(|id| cfg[id].contains(at)) && cfg.dominators.is_above(block, at)
            }
            None => false,
        };
        let writes = |user: &Value| {
            user.is(Op::Store) && user.operand(1) == read.operand(0) && user.operand(0).ty() == read.ty()
        };
        read.is(Op::Load) && read.operand(0).is_instruction() && read.operand(0).users().filter(writes).any(is_before)
    }

    fn fills(&self, call: Value) -> bool {
        matches!(self.analysis.program.external(call), Some(External::Fill | External::Copy { .. }))
            && call.operand(0) == self.base
            && Size::of([call.operand(2)], 1).is_some_and(|size| size.covers(self.size))
    }

    /// Adds a store at a known place to the ranges in `pieces`, and says whether those are the whole array now.
    fn completes(&self, store: Value, pieces: &mut Vec<(i64, i64)>) -> bool {
        let linear = |pointer| Linear::new(pointer, &|_| None);
        let is_fixed = store.is(Op::Store) && self.size.count.is_none();
        let Some(start) = is_fixed.then(|| linear(store.operand(1)).minus(&linear(self.base))).flatten() else {
            return false;
        };
        let end = start.saturating_add(self.analysis.program.module.store_size(store.operand(0).ty()) as i64);
        pieces.insert(pieces.partition_point(|piece| piece.0 < start), (start, end));
        let reach = pieces.iter().fold(0, |reach, &(start, end)| if start <= reach { end.max(reach) } else { reach });
        reach as u64 >= self.size.unit
    }

    /// Whether the loop stores to element k in iteration k, for all elements.
    fn is_filled_by(&self, id: LoopId) -> bool {
        let (body, module) = (self.analysis.program.top(), self.analysis.program.module);
        let (Some((_, latch)), Some(count)) = (body.cfg.preheader_and_latch(id), body.evolution.count_from_zero(id))
        else {
            return false;
        };
        let fills = |store: Value| {
            let (pointer, bytes) = (store.operand(1), module.store_size(store.operand(0).ty()));
            let is_counter = |index: Value| {
                let starts_at_zero =
                    body.evolution.induction(index).is_some_and(|it| it.of == id && it.start.is_zero());
                starts_at_zero && index.ty() == module.int(64) && body.evolution.stride(&body.cfg, index, id) == Some(1)
            };
            pointer.is(Op::Gep)
                && pointer.operand(0) == self.base
                && matches!(gep_offset(module, pointer), (0, terms) if terms.len() == 1 && terms[0].1 == bytes && is_counter(terms[0].0))
                && Size::of([count], bytes).is_some_and(|size| size.covers(self.size))
        };
        let always =
            (body.cfg[id].header..body.cfg[id].end).filter(|&block| body.cfg.dominators.is_above(block, latch));
        body.cfg[id].exits[0].0 == latch
            && always.flat_map(|block| body.cfg.blocks[block].instructions()).any(|it| it.is(Op::Store) && fills(it))
    }

    /// Whether the edge is taken only if the count is not positive.
    fn is_empty_on(&self, from: BlockId, to: BlockId) -> bool {
        use IntPredicate::*;
        let cfg = &self.analysis.program.top().cfg;
        let branch = cfg.terminator(from);
        let is_test = |test: &Value| branch.is(Op::Br) && test.is_instruction() && test.is(Op::ICmp);
        let Some(test) = branch.condition().filter(is_test).filter(|_| cfg.successors[from].len() == 2) else {
            return false;
        };
        let holds = branch.successors()[0] == cfg.blocks[to];
        Some(test.operand(0)) == self.size.count
            && match (test.int_predicate(), test.operand(1).as_int(), holds) {
                (LLVMIntEQ, Some(0), true) | (LLVMIntNE, Some(0), false) => true,
                (LLVMIntSGT, Some(0), false) | (LLVMIntSLT, Some(1), true) => !self.size.is_unsigned,
                _ => false,
            }
    }
}
