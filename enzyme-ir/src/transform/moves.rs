//! Shadows of instructions that only move bits: addresses, casts, selects, members and lanes.

use super::bits;
use super::sweep::{Step, Sweep};
use crate::analysis::activity::Shadowing;
use crate::analysis::carriers::moved_operands;
use crate::analysis::cells::Layout;
use crate::llvm::{Op, Value};

impl Sweep<'_, '_> {
    pub(super) fn visit_move(&mut self, instruction: Value) {
        self.place(instruction);
        if self.analysis.handles.are_in(instruction) {
            return self.with_handles(instruction, |sweep| sweep.move_shadows(instruction));
        }
        if self.analysis.has_shadow(instruction) {
            self.move_shadows(instruction);
        }
        if self.analysis.is_active(instruction) {
            self.add_step(instruction, Step::Move);
        }
    }

    fn move_shadows(&mut self, instruction: Value) {
        let is_scaled = self.analysis.handles.are_in(instruction) && self.changes_floats(instruction);
        let shadows = match instruction.op().filter(|_| is_scaled) {
            Some(op) => vec![self.scaled_handles(instruction, op); self.context.width],
            None => self.lanes(|lane| self.moved_shadow(instruction, lane)),
        };
        self.set_shadows(instruction, shadows);
    }

    /// Whether it is arithmetic on bits that are taken for those of floats.
    fn changes_floats(&self, instruction: Value) -> bool {
        let layout = self.analysis.cells.of_value(instruction);
        matches!(instruction.op(), Some(Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor))
            && layout.has_float()
            && bits::taken_pieces(instruction, &layout).is_none()
            && !self.moves_address(instruction, &layout)
    }

    fn moves_address(&self, arithmetic: Value, layout: &Layout) -> bool {
        // In a union that may hold either, the neighbours tell a float from a tagged pointer.
        let is_float =
            |value: Value| value.is(Op::BitCast) && (value.ty().has_float() || value.operand(0).ty().has_float());
        let is_sign = |value: Value| matches!(value.as_int(), Some(i64::MIN | i64::MAX));
        let is_number =
            || arithmetic.operands().any(is_sign) || arithmetic.operands().chain(arithmetic.users()).any(is_float);
        let has_only_addresses = self.context.is_reverse() && !self.analysis.handles.are_in(arithmetic);
        self.analysis.shadowing(arithmetic) != Shadowing::Never
            && arithmetic.ty().scalar().int_bits() >= Some(64)
            && (has_only_addresses || !layout.has_float() || !is_number())
    }

    /// The shadow of a value that is used as an address. Where an integer may be a float too, its
    /// shadow is zero when it is constant, and the shadow of a constant address is the address.
    pub(super) fn pointer_shadow(&self, value: Value, lane: usize) -> Value {
        let has_handles = value.ty().scalar().int_bits() == Some(64) && self.analysis.handles.are_in(value);
        let words = (0..value.ty().count().max(1)).filter(|_| has_handles).map(|index| 8 * index);
        let shadow = self.with_addresses(self.shadow(value, lane), lane, words);
        // In a union a shadow of zero may be a tangent, so a workspace gets its own only here.
        if value.ty().int_bits() == Some(64) && self.analysis.has_workspace(self.analysis.origins.of(value)) {
            return self.with_workspace(value, shadow, 0, lane);
        }
        let may_be_zero = value.ty().int_bits().is_some() && self.analysis.shadowing(value) == Shadowing::Guarded;
        if may_be_zero {
            self.b.select(self.b.equal(shadow, shadow.ty().zero()), self.copy_of(value), shadow)
        } else {
            shadow
        }
    }

    fn moved_shadow(&self, instruction: Value, lane: usize) -> Value {
        let (b, layout) = (&self.b, self.analysis.cells.of_value(instruction));
        let shadow = |index: usize| {
            let operand = instruction.operand(index);
            if operand.ty() == instruction.ty() {
                self.shadow_as(operand, lane, &layout)
            } else {
                self.shadow(operand, lane)
            }
        };
        // Whether a plain integer stands for a float shows only in the whole.
        let is_plain =
            || instruction.operand(1).ty().int_bits().is_some() && !self.shadows.contains_key(&instruction.operand(1));
        let resting = || bits::resting(b, self.copy_of(instruction), &layout);
        // The flags of the original, such as `nuw` or `nnan`, do not hold for its shadow.
        match instruction.op() {
            Some(Op::Select) => b.select(self.copy_of(instruction.operand(0)), shadow(1), shadow(2)),
            Some(Op::IntToPtr) => {
                b.cast(Op::IntToPtr, self.pointer_shadow(instruction.operand(0), lane), instruction.ty())
            }
            Some(op @ (Op::Trunc | Op::ZExt)) => b.cast(op, shadow(0), instruction.ty()),
            Some(op @ (Op::Shl | Op::LShr | Op::AShr)) => b.binary(op, shadow(0), instruction.operand(1)),
            _ if let Some(taken) = bits::taken_pieces(instruction, &layout) => {
                let [first, second] =
                    [0, 1].map(|index| b.binary(Op::And, shadow(index), instruction.ty().int(taken[index])));
                b.binary(Op::Or, first, second)
            }
            Some(op @ (Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor)) => {
                self.arithmetic_shadow(instruction, op, lane)
            }
            Some(Op::InsertValue) if is_plain() => bits::with_member(
                b,
                shadow(0),
                &instruction.indices(),
                bits::member(b, resting(), &instruction.indices()),
            ),
            Some(Op::InsertElement) if is_plain() => {
                let index = self.copy_of(instruction.operand(2));
                b.replace_lane(shadow(0), index, b.extract_lane(resting(), index))
            }
            _ => {
                let (copy, count) = (self.duplicate(instruction), moved_operands(instruction).len());
                (0..count).for_each(|index| copy.set_operand(index, shadow(index)));
                if instruction.is(Op::Gep) && self.analysis.sides(instruction).handled {
                    copy.allow_any_address();
                }
                b.insert(copy)
            }
        }
    }

    fn arithmetic_shadow(&self, instruction: Value, op: Op, lane: usize) -> Value {
        let (b, result, layout) = (&self.b, self.copy_of(instruction), self.analysis.cells.of_value(instruction));
        let sources = moved_operands(instruction).into_iter().filter(|&operand| self.analysis.has_shadow(operand));
        let is_address = self.analysis.shadowing(instruction) != Shadowing::Never;
        if is_address && instruction.ty().scalar().int_bits() < Some(64) && !layout.has_float() {
            return result;
        }
        if self.moves_address(instruction, &layout) {
            let is_offset =
                |it: Value| self.analysis.handles.are_in(it) && self.analysis.shadowing(it) == Shadowing::Never;
            return self.address_shadow(instruction, sources.filter(|&it| !is_offset(it)).collect(), lane);
        }
        let terms = sources.map(|operand| {
            bits::through_arithmetic(
                b,
                result,
                self.operand_pair(instruction, operand),
                self.shadow(operand, lane),
                op,
                &layout,
            )
        });
        terms.reduce(|sum, term| bits::add(b, sum, term, &layout)).unwrap_or(result.ty().zero())
    }

    /// The shadow keeps its distance from the address, whatever is added to it or masked off.
    fn address_shadow(&self, instruction: Value, sources: Vec<Value>, lane: usize) -> Value {
        /// Tags lie below or above these bits.
        const ADDRESS: i64 = 0x7fff_ffff_f000;
        let (b, result) = (&self.b, self.copy_of(instruction));
        let shadow = |operand: Value| self.pointer_shadow(operand, lane);
        let distance = |operand: Value| b.sub(shadow(operand), self.copy_of(operand));
        let is_address = |operand: Value| self.analysis.shadowing(operand) != Shadowing::Never;
        match (instruction.op(), &sources[..]) {
            (Some(Op::And), _) if instruction.operand(1).as_int().is_some_and(|mask| mask & ADDRESS == 0) => result,
            (Some(Op::Xor), &[first, second]) => b.binary(Op::Xor, shadow(first), shadow(second)),
            (Some(Op::Sub), _) => {
                let of = |operand| if is_address(operand) { distance(operand) } else { result.ty().zero() };
                b.sub(b.add(result, of(instruction.operand(0))), of(instruction.operand(1)))
            }
            _ => sources.into_iter().fold(result, |sum, operand| b.add(sum, distance(operand))),
        }
    }

    /// The copies of one operand of a binary instruction and of the other one.
    pub(super) fn operand_pair(&self, instruction: Value, operand: Value) -> [Value; 2] {
        [operand, instruction.operand(usize::from(instruction.operand(0) == operand))].map(|value| self.copy_of(value))
    }
}
