//! The constraints of instructions that move bits from value to value.

use super::addresses::{chosen_bytes, is_only_read_as_float};
use super::{Constraints, is_small_number};
use crate::analysis::carriers::{moved_operands, shifted_bytes};
use crate::analysis::cells::graph::Uses;
use crate::analysis::pieces;
use crate::llvm::{Module, Op, Type, Value, ValueKind};

impl Constraints<'_, '_> {
    pub(super) fn visit_move(&mut self, result: Value) {
        let (moved, module) = (moved_operands(result), self.module);
        let size = |value: Value| module.store_size(value.ty());
        let Some((&source, op)) = moved.first().zip(result.op()) else { return };
        match op {
            Op::Gep | Op::AddrSpaceCast | Op::Freeze | Op::BitCast if result.ty().is_pointer() => {}
            // Reading a float from one place or another says nothing about the rest of either.
            Op::Select | Op::Phi if is_only_read_as_float(result) => {
                for load in result.users().collect::<Vec<_>>() {
                    moved.iter().for_each(|&arm| self.access(load, load, arm));
                }
            }
            Op::Select | Op::Phi if let Some(bytes) = chosen_bytes(result) => {
                for arm in moved {
                    let (own, arm) = (self.spot(result), self.spot(arm));
                    self.graph.window(own, arm, bytes);
                }
            }
            Op::ExtractValue => self.bind_within(result, source, path_offset(module, source.ty(), result)),
            Op::InsertValue => {
                self.equate(result, source);
                self.bind_within(moved[1], result, path_offset(module, source.ty(), result));
            }
            Op::ExtractElement | Op::InsertElement | Op::Shuffle => self.visit_lanes(result, op),
            Op::Gep => self.equate_lanes(result, source),
            Op::Trunc | Op::ZExt | Op::Shl | Op::LShr | Op::AShr
                if self.has_content(result) && self.has_content(source) =>
            {
                let (from, to) = (self.content(source), self.content(result));
                let shift = if matches!(op, Op::Trunc | Op::ZExt) { 0 } else { shifted_bytes(result).unwrap_or(0) };
                let (from, to) =
                    if op == Op::Shl { (from, to.plus(shift as i64)) } else { (from.plus(shift as i64), to) };
                if result.ty().count() == 0 {
                    self.graph.window(from, to, size(source).min(size(result)) - shift);
                }
            }
            Op::Trunc | Op::ZExt | Op::Shl | Op::LShr | Op::AShr => {}
            Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor if self.has_content(result) => {
                self.visit_arithmetic(result, &moved)
            }
            Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor => {}
            Op::PtrToInt | Op::IntToPtr if size(source) != size(result) => {}
            Op::PtrToInt | Op::IntToPtr => {
                self.equate(result, source);
                let number = if op == Op::PtrToInt { result } else { source };
                self.contents.get(&number).into_iter().for_each(|&spot| self.graph.add_uses(spot, Uses::CAST));
            }
            _ => moved.into_iter().for_each(|operand| self.equate(result, operand)),
        }
    }

    /// If the bits are an address, it may have moved anywhere within its node.
    fn visit_arithmetic(&mut self, result: Value, operands: &[Value]) {
        let carriers: Vec<Value> = operands.iter().copied().filter(|&operand| self.has_content(operand)).collect();
        carriers.iter().for_each(|&operand| self.equate(result, operand));
        let own = self.content(result);
        if pieces::makes_room(result) && !pieces::kept(result).is_some_and(pieces::is_half) {
            self.graph.add_uses(own, Uses::CUT);
        } else if result.ty().int_bits() == Some(64)
            && pieces::joined(result).is_none()
            && !pieces::kept(result).is_some_and(pieces::is_half)
        {
            let evolution = result.is_instruction().then(|| &self.program[self.program.owner(result)].evolution);
            let step = evolution
                .filter(|_| result.is(Op::Add) || result.is(Op::Sub))
                .map_or(1, |known| known.divisor(result.operand(1)));
            self.steps.push((own, if carriers == [result.operand(0)] { step } else { 1 }));
        }
        if matches!(result.op(), Some(Op::Add | Op::Sub)) && is_small_number(result.operand(1)) {
            self.mark_integers(result.ty(), own);
        }
    }

    /// A counter may share its cell with a pointer, so only a cast shows that arithmetic moves an address.
    pub(super) fn move_addresses(&mut self) {
        loop {
            let graph = &mut self.graph;
            let moved: Vec<_> = self.steps.extract_if(.., |(own, _)| graph.uses_at(*own).meets(Uses::CAST)).collect();
            if moved.is_empty() {
                return;
            }
            for (own, step) in moved {
                let target = graph.fresh();
                graph.fold(target, step);
                graph.point(own, target);
            }
            graph.solve();
        }
    }

    fn visit_lanes(&mut self, result: Value, op: Op) {
        let operands = moved_operands(result);
        operands.into_iter().for_each(|operand| match op {
            Op::InsertElement if operand.ty() == result.ty() => self.equate(result, operand),
            _ => self.equate_lanes(result, operand),
        });
    }

    /// Says that all lanes of both values hold the same things.
    fn equate_lanes(&mut self, first: Value, second: Value) {
        let lane = self.graph.fresh();
        for value in [first, second].into_iter().filter(|value| value.kind() != ValueKind::Undefined) {
            if value.ty().count() == 0 && (value.ty().is_pointer() || self.has_content(value)) {
                self.bind(value, lane);
            } else if self.has_content(value) {
                let (own, size) = (self.content(value), self.module.store_size(value.ty().scalar()));
                (0..value.ty().count())
                    .for_each(|index| self.graph.window(own.plus((index * size) as i64), lane, size));
            }
        }
    }
}

/// Where the member that an `extractvalue` or `insertvalue` names begins.
fn path_offset(module: Module, whole: Type, instruction: Value) -> u64 {
    let step =
        |(ty, offset): (Type, u64), index: u32| (ty.member(index.into()), offset + module.offset_of(ty, index.into()));
    instruction.indices().into_iter().fold((whole, 0), step).1
}
