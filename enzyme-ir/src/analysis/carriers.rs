//! Integers that may carry the bits of a float or of a pointer.
//!
//! An integer is a carrier if its bits can come from memory, a float or a pointer, and can go on to
//! one of those, through operations that move bits. Any other integer is just a number.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph;
use super::program::{Operation, Program};
use super::tbaa::{self, Scalar};
use crate::llvm::{Op, Type, Value, ValueKind};
use crate::rule::Role;

/// The operands whose bits an instruction moves into its result, whole or in part.
pub(crate) fn moved_operands(instruction: Value) -> Vec<Value> {
    let operands = |range: std::ops::Range<usize>| range.map(|index| instruction.operand(index)).collect();
    match instruction.op() {
        Some(Op::Phi) => instruction.operands().collect(),
        Some(Op::Select) => operands(1..3),
        Some(Op::Shl | Op::LShr | Op::AShr) if shifted_bytes(instruction).is_none() => Vec::new(),
        Some(Op::Sub | Op::Add) if lacks_address(instruction, DEPTH) => operands(0..2),
        // The difference of two addresses is no address.
        Some(Op::Sub) if instruction.operand(1).is(Op::PtrToInt) => Vec::new(),
        Some(Op::Add) if instruction.operand(0).is(Op::PtrToInt) => operands(0..1),
        Some(Op::Add) if instruction.operand(1).is(Op::PtrToInt) => operands(1..2),
        Some(Op::And | Op::Or | Op::Xor | Op::Add | Op::InsertElement | Op::InsertValue | Op::Shuffle) => {
            operands(0..2)
        }
        Some(
            Op::Sub
            | Op::Shl
            | Op::LShr
            | Op::AShr
            | Op::Trunc
            | Op::ZExt
            | Op::Freeze
            | Op::BitCast
            | Op::AddrSpaceCast
            | Op::PtrToInt
            | Op::IntToPtr
            | Op::ExtractElement
            | Op::ExtractValue
            | Op::Gep,
        ) => operands(0..1),
        _ => Vec::new(),
    }
}

/// How far a sum is searched for its terms.
const DEPTH: u32 = 3;

/// Whether it is a sum that subtracts an address, and may add one only later: LLVM writes
/// `top + size - base` as `size - base + top`. The shadows of all its terms count.
fn lacks_address(sum: Value, depth: u32) -> bool {
    match sum.op().filter(|_| sum.is_instruction()) {
        Some(Op::Sub) => {
            sum.operand(1).is(Op::PtrToInt)
                && !has_address(sum.operand(0), DEPTH)
                && sum.users().any(|user| user.is(Op::Add))
        }
        Some(Op::Add) => depth > 0 && sum.operands().any(|term| lacks_address(term, depth - 1)),
        _ => false,
    }
}

fn has_address(value: Value, depth: u32) -> bool {
    let is_within = || depth > 0 && value.operands().any(|term| has_address(term, depth - 1));
    value.is(Op::PtrToInt) || matches!(value.op(), Some(Op::Add | Op::And | Op::Or)) && is_within()
}

/// By how many bytes a shift moves a scalar, if it moves whole bytes.
pub(crate) fn shifted_bytes(shift: Value) -> Option<u64> {
    let bits = u64::try_from(shift.operand(1).low_word()?).ok()?;
    (bits.is_multiple_of(8) && bits < shift.ty().int_bits()?.into()).then_some(bits / 8)
}

fn is_integer(ty: Type) -> bool {
    ty.scalar().int_bits().is_some_and(|bits| bits.is_multiple_of(8))
}

/// If `trusts_types`, what is loaded or stored as a C integer is taken to be just a number.
pub(super) fn find(program: &Program<'_>, trusts_types: bool) -> FxHashSet<Value> {
    // Node 0 stands for every source of such bits and node 1 for every sink.
    let (mut ids, mut values, mut flows) = (FxHashMap::default(), Vec::new(), vec![Vec::new(), Vec::new()]);
    let mut flow = |from: Option<Value>, to: Option<Value>| {
        let mut node = |value: Option<Value>, otherwise: usize| match value {
            Some(value) if is_integer(value.ty()) && (value.is_local() || value.kind() == ValueKind::Expression) => {
                Some(*ids.entry(value).or_insert_with(|| {
                    values.push(value);
                    flows.push(Vec::new());
                    flows.len() - 1
                }))
            }
            Some(value) if value.ty().scalar().int_bits().is_some() => None,
            _ => Some(otherwise),
        };
        if let (Some(from), Some(to)) = (node(from, 0), node(to, 1))
            && (from, to) != (0, 1)
        {
            flows[from].push(to);
        }
    };
    program.top().function.parameters().into_iter().for_each(|parameter| flow(None, Some(parameter)));
    program.top().results.iter().for_each(|&result| flow(Some(result), None));
    for instruction in program.instructions() {
        instruction
            .operands()
            .filter(|operand| !operand.is_instruction() && operand.is(Op::PtrToInt))
            .for_each(|address| flow(None, Some(address)));
        let is_number = || trusts_types && tbaa::scalar(instruction) == Some(Scalar::Integer);
        match (instruction.op(), program.operation(instruction)) {
            (_, Some(Operation::Call(callee))) => {
                program.passed(instruction, *callee).for_each(|(from, to)| flow(Some(from), Some(to)));
            }
            (_, Some(Operation::Rule(applied))) => {
                let roles = instruction.inputs().into_iter().zip(&applied.effects.operands);
                roles
                    .filter(|(_, role)| matches!(role, Role::Memory { .. }))
                    .for_each(|(address, _)| flow(Some(address), None));
            }
            // An index is still just a number if a failed check of it reports it.
            (_, Some(Operation::Unknown(_))) if !program.returns_after(instruction) => {}
            // Rust and AArch64 pass small records of floats as integers, and an intrinsic may load or store.
            (_, Some(Operation::Unknown(_)))
                if instruction.called_function().is_none_or(|callee| {
                    callee.intrinsic_name().is_none() || callee.ty().parameters().iter().any(|ty| ty.has_pointer())
                }) =>
            {
                instruction.inputs().into_iter().for_each(|input| flow(Some(input), None));
                flow(None, Some(instruction));
            }
            (Some(Op::Load), _) if !is_number() => flow(None, Some(instruction)),
            (Some(Op::Store), _) if !is_number() => flow(Some(instruction.operand(0)), None),
            _ => moved_operands(instruction).into_iter().for_each(|operand| flow(Some(operand), Some(instruction))),
        }
    }
    let (from_source, to_sink) = (graph::reach(&flows, [0]), graph::reach(&graph::reversed(&flows), [1]));
    values
        .into_iter()
        .zip(2..)
        .filter(|&(_, id)| from_source[id].is_some() && to_sink[id].is_some())
        .map(|(value, _)| value)
        .collect()
}
