//! Stops a derivative where one of Rust's [buffers](crate::analysis::buffers) does not fit its shadow.
//!
//! A clone has no room to spare, and that of a `VecDeque` may begin in another place.

use super::sweep::Sweep;
use crate::analysis::buffers::{Buffer, CAPACITY, POSITION};
use crate::llvm::{Builder, IntPredicate::LLVMIntULT, Op, Value};
use crate::runtime;

const TOO_SMALL: &str = "a `Vec` needs more than the capacity of its shadow; reserve as much in both";
const UNLIKE_RING: &str = "a `VecDeque` and its shadow lie differently in their blocks; \
    make both from a `Vec`, with the same capacity";

/// A hoisted load may be of another variant of an enum. No buffer is so long that it would be an address or a float.
fn is_size(b: &Builder, word: Value) -> Value {
    b.icmp(LLVMIntULT, word, b.i64(1 << 40))
}

impl Sweep<'_, '_> {
    /// Comes before the instruction.
    pub(super) fn check_buffer(&mut self, instruction: Value) {
        match instruction.op() {
            _ if self.analysis.buffers.is_empty() => {}
            Some(Op::Load) => self.check_load(instruction),
            Some(Op::ICmp) if instruction.operand(0).ty().int_bits() == Some(64) => {
                (0..2).for_each(|side| self.check_use(instruction, side))
            }
            Some(Op::Shl) if instruction.ty().int_bits() == Some(64) && instruction.operand(1).as_int() == Some(1) => {
                self.check_use(instruction, 0)
            }
            _ => {}
        }
    }

    fn check_load(&mut self, load: Value) {
        let (analysis, b, pointer) = (self.analysis, &self.b, load.operand(0));
        let owner = |member: i64| analysis.buffers.with_member_at(&analysis.cells, (pointer, 0), member);
        let is_head = owner(POSITION) == Some(Buffer::Ring);
        let Some(buffer) = owner(CAPACITY).or(is_head.then_some(Buffer::Ring)) else { return };
        let is_integer = load.ty().int_bits() == Some(64) && !analysis.cells.behind(pointer, Some(8)).has_float();
        if !is_integer || !analysis.keeps_integers(pointer) {
            return;
        }
        let Some(access) = self.access(pointer).and_then(|access| access.direct(b)) else { return };
        let word = |place: Value| b.freeze(b.load(load.ty(), place));
        let others = self.lanes(|lane| word(b.select(access.is_meant(b), access.shadows[lane], self.copy_of(pointer))));
        if is_head || analysis.buffers.is_of_growing_ring(&analysis.cells, pointer) {
            let own = word(self.copy_of(pointer));
            let differs = |other: Value| b.binary(Op::And, is_size(b, own), b.unequal(other, own));
            others.into_iter().for_each(|other| b.when(differs(other), || runtime::fail(b, UNLIKE_RING)));
        } else {
            self.capacities.insert(load, (buffer, others));
        }
    }

    /// What a loop's phi begins with.
    fn value_on_entry(&self, phi: Value) -> Option<Value> {
        let cfg = &self.body.cfg;
        let id = cfg.loop_headed_by(cfg.block_of(Some(phi).filter(|phi| phi.is(Op::Phi))?))?;
        let preheader = cfg.blocks[cfg.preheader_and_latch(id)?.0];
        phi.incoming().into_iter().find(|&(_, from)| from == preheader).map(|(value, _)| value)
    }

    /// The shadow's capacity must lead to the same decision. A block whose capacity is doubled is copied whole.
    fn check_use(&self, user: Value, side: usize) {
        let (b, room) = (&self.b, Some(user.operand(side)).filter(|operand| operand.is(Op::Sub)));
        let capacity = room.map_or(user.operand(side), |room| room.operand(0));
        let mut starts = std::iter::successors(Some(capacity), |&value| self.value_on_entry(value));
        let Some(load) = starts.find(|load| self.capacities.contains_key(load)) else { return };
        let ((buffer, others), own) = (&self.capacities[&load], b.freeze(self.copy_of(load)));
        // A loop may carry the capacity.
        let is_current = b.equal(b.freeze(self.copy_of(capacity)), own);
        let is_meant = b.binary(Op::And, is_current, is_size(b, own));
        let outcome = |capacity: Value| {
            let mut operands = [0, 1].map(|side| self.copy_of(user.operand(side)));
            operands[side] = room.map_or(capacity, |room| b.sub(capacity, self.copy_of(room.operand(1))));
            b.freeze(b.icmp(user.int_predicate(), operands[0], operands[1]))
        };
        for &other in others {
            let differs = if user.is(Op::ICmp) { b.unequal(outcome(other), outcome(own)) } else { b.bool(true) };
            let (misfits, message) = match buffer {
                Buffer::Ring => (b.unequal(other, own), UNLIKE_RING),
                _ => (b.icmp(LLVMIntULT, other, own), TOO_SMALL),
            };
            b.when(b.binary(Op::And, is_meant, b.binary(Op::And, differs, misfits)), || runtime::fail(b, message));
        }
    }
}
