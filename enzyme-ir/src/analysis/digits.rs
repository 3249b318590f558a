//! Finds integer arithmetic that scrambles the digits of an active float on their way into another.
//!
//! Moves, masks and changes of sign or exponent have derivatives. Anything else is harmless while the
//! result stays an integer, as in a hash, and would silently give zero once it is used as a float.
//! Each value and object is visited at most once in each of its few states.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Analysis;
use super::carriers::moved_operands;
use super::externals::External;
use super::origins::ObjectId;
use super::pieces;
use super::program::Operation;
use super::puns::{self, Tagged};
use crate::llvm::{Function, Op, Value};
use crate::prepare::atomics::{self, Part};

#[derive(Clone, Copy)]
struct Digits {
    /// The first operation that has no derivative, if there was one.
    culprit: Option<Value>,
    /// Whether they were loaded as an integer, and so may be the other member of a union.
    may_be_number: bool,
}

/// The operations to blame, by the instruction that makes a float of their result.
pub(super) fn scrambled(analysis: &Analysis<'_>) -> FxHashMap<Value, Value> {
    let (program, activity) = (&analysis.program, &analysis.activity);
    let holds_float = |pointer: Value, of: Value| {
        analysis.cells.behind(pointer, Some(program.module.store_size(of.ty()))).has_float()
            || !analysis.origins.of(pointer).is_empty() && analysis.is_array_of_floats(pointer)
    };
    let is_varied = |pointer: Value| analysis.origins.of(pointer).iter().any(|&object| activity.is_varied(object));
    let is_understood = |atomic: Value| {
        atomics::part(atomic) == Some(Part::Operation)
            || !atomic.is_call() && matches!(program.external(atomic), Some(External::Count { .. }))
    };
    let (mut found, mut pending) = (puns::conversions(analysis), Vec::new());
    let tagged = LazyCell::new(|| Tagged::new(analysis));
    let mut plain_loads: FxHashMap<ObjectId, Vec<Value>> = FxHashMap::default();
    for value in program.instructions().filter(|&value| is_integer(value)) {
        match value.op() {
            _ if is_understood(value) => {}
            Some(Op::BitCast)
                if value.operand(0).ty().has_float() && activity.varied_by(value.operand(0)).is_some() =>
            {
                pending.push((value, Digits { culprit: None, may_be_number: false }));
            }
            // Where a float is only swapped, nothing else may show that it is one.
            Some(Op::Load) if value.users().any(is_byte_swap) && is_varied(value.operand(0)) => {
                pending.push((value, Digits { culprit: None, may_be_number: true }))
            }
            // Single bytes beside floats may be a hash table's tags.
            Some(Op::Load) if value.ty().scalar().int_bits() >= Some(32) && holds_float(value.operand(0), value) => {
                // Where the analysis has lost the layout, as in a hash table, an integer is what it seems.
                let layout = analysis.cells.behind(value.operand(0), Some(program.module.store_size(value.ty())));
                let is_source = is_varied(value.operand(0)) && !layout.is_unaligned && !layout.has_pointer();
                pending.extend(is_source.then_some((value, Digits { culprit: None, may_be_number: true })));
            }
            Some(Op::Load) => analysis
                .origins
                .of(value.operand(0))
                .iter()
                .for_each(|&object| plain_loads.entry(object).or_default().push(value)),
            Some(Op::AtomicRmw) if is_varied(value.operand(0)) && holds_float(value.operand(0), value) => {
                _ = found.insert(value, value)
            }
            _ => {}
        }
    }
    let mut copies: FxHashMap<ObjectId, Vec<Value>> = FxHashMap::default();
    for copy in program.instructions().filter(|&call| matches!(program.external(call), Some(External::Copy { .. }))) {
        analysis.origins.of(copy.operand(1)).iter().for_each(|&from| copies.entry(from).or_default().push(copy));
    }
    let mut seen = FxHashSet::default();
    while let Some((value, digits)) = pending.pop() {
        if !seen.insert((value, digits.culprit.is_some(), digits.may_be_number)) {
            continue;
        }
        for user in value.users().filter(|user| program[program.owner(*user)].cfg.find(user.block()).is_some()) {
            match (user.op(), program.operation(user), digits.culprit) {
                _ if is_understood(user) => {}
                // LLVM reads both members of a tagged union from one integer, which has just been stored or is merged from both.
                (Some(Op::BitCast), _, Some(culprit))
                    if (digits.may_be_number || value.is(Op::Phi) || value.is(Op::Select))
                        && is_arithmetic(culprit)
                        && value.users().any(is_conversion) => {}
                (Some(Op::BitCast), _, Some(culprit)) if user.ty().has_float() && activity.matters(user) => {
                    _ = found.insert(user, culprit)
                }
                (Some(Op::Store), _, Some(culprit)) => {
                    let objects = analysis.origins.of(user.operand(1));
                    let is_counting =
                        digits.may_be_number && (is_arithmetic(culprit) || is_size(analysis, culprit.operand(0)));
                    // One byte shows no type, but its neighbours may be read as a float.
                    let is_reassembled = !digits.may_be_number
                        && value.is(Op::Trunc)
                        && culprit == value.operand(0)
                        && culprit.is(Op::LShr)
                        && analysis.cells.behind(user.operand(1), None).has_float();
                    if !is_counting
                        && objects.iter().any(|&object| activity.is_wanted(object))
                        && (holds_float(user.operand(1), value) || is_reassembled)
                    {
                        found.insert(user, culprit);
                    }
                    let mut holders = if is_counting { Vec::new() } else { objects.to_vec() };
                    while let Some(holder) = holders.pop() {
                        pending.extend(plain_loads.remove(&holder).into_iter().flatten().map(|load| (load, digits)));
                        let onward = copies
                            .remove(&holder)
                            .into_iter()
                            .flatten()
                            .filter(|_| !digits.may_be_number || is_byte_swap(culprit));
                        holders.extend(onward.flat_map(|copy| analysis.origins.of(copy.operand(0))));
                    }
                }
                (Some(Op::AtomicRmw | Op::CmpXchg), ..) if holds_float(user.operand(0), value) => {
                    _ = found.insert(user, user)
                }
                (_, Some(Operation::Call(callee)), _) => {
                    let passed = user.arguments().into_iter().zip(program[*callee].function.parameters());
                    pending.extend(
                        passed.filter(|&(argument, _)| argument == value).map(|(_, parameter)| (parameter, digits)),
                    );
                }
                (Some(Op::Ret), ..) => {
                    pending.extend(program[program.owner(user)].callers.iter().map(|&call| (call, digits)))
                }
                _ => {
                    let is_of_number = |next: &Digits| {
                        next.culprit == Some(user) && !is_byte_swap(user) && tagged.may_give(analysis, value)
                    };
                    pending.extend(
                        passed_on(analysis, value, user, digits).filter(|it| !is_of_number(it)).map(|it| (user, it)),
                    )
                }
            }
        }
    }
    // A piece that is computed with is taken for the integer that lies there too.
    let is_merge = |value: &Value| {
        value.is(Op::Xor)
            && analysis.is_active(*value)
            && mixes_floats(analysis, *value)
            && !analysis.cells.of_value(*value).may_be_piece
            // Three of them swap two words.
            && (value.users().any(|user| user.is(Op::Xor)) || !value.operands().all(|it| tagged.may_give(analysis, it)))
    };
    // The exponent in half of a `double` cannot be told from a `float`'s.
    let is_on_half = |value: &Value| {
        let is_sign = || matches!(value.operand(1).as_int().map(|it| it as i32), Some(i32::MIN | i32::MAX));
        matches!(value.op(), Some(Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor))
            && value.ty().int_bits() == Some(32)
            && analysis.is_active(*value)
            && !is_sign()
            && analysis.cells.is_only_high_half(*value)
    };
    found.extend(program.instructions().filter(is_on_half).map(|change| (change, change)));
    found.extend(program.instructions().filter(is_merge).map(|merge| (merge, merge)));
    found
}

/// Whether the size of an allocation is computed from it, as from the capacity in the header of a growing array.
fn is_size(analysis: &Analysis<'_>, number: Value) -> bool {
    let (mut pending, mut seen) = (vec![number], FxHashSet::default());
    while let Some(value) = pending.pop() {
        if matches!(analysis.program.external(value), Some(External::Allocate { .. })) {
            return true;
        }
        pending.extend(value.users().filter(|&user| is_integer(value) && seen.insert(user)));
    }
    false
}

fn is_conversion(operation: Value) -> bool {
    matches!(operation.op(), Some(Op::SiToFp | Op::UiToFp))
}

fn is_byte_swap(operation: Value) -> bool {
    operation.calls_intrinsic("llvm.bswap")
}

fn is_integer(value: Value) -> bool {
    value.ty().scalar().int_bits().is_some_and(|bits| bits > 1)
}

/// Whether it is what numbers go through, and not the bits of a float. Doubling is a shift too.
fn is_arithmetic(operation: Value) -> bool {
    let name = operation.called_function().and_then(Function::intrinsic_name).unwrap_or_default();
    match operation.op() {
        Some(Op::Shl) => operation.operand(1).as_int().is_some_and(|by| by < 8),
        Some(Op::LShr | Op::AShr) => false,
        Some(Op::Call) => ["min", "max", ".abs", ".sat"].iter().any(|end| name.ends_with(end)),
        _ => true,
    }
}

/// What the result of an integer operation has of an operand's digits.
fn passed_on(analysis: &Analysis<'_>, operand: Value, user: Value, digits: Digits) -> Option<Digits> {
    let is_intrinsic = user.called_function().and_then(Function::intrinsic_name).is_some();
    // Less than a byte is left of a hash, as the tag of its entry in a table.
    let is_tag = user.is(Op::LShr) && user.ty().int_bits() == Some(64) && user.operand(1).as_int() > Some(56);
    if !is_integer(user) || is_tag || user.is_call() && !is_intrinsic || digits.culprit.is_none() && drops_digits(user)
    {
        return None;
    }
    let is_mixed = matches!(user.op(), Some(Op::Add | Op::Or | Op::And)) && mixes_floats(analysis, user);
    // What goes on only as a C integer is a small member of a union.
    let is_cut = user.is(Op::Trunc)
        && user.ty().scalar().int_bits() < Some(32)
        && analysis.cells.is_carrier(user)
        && !analysis.cells.of_value(user).has_float();
    let is_moved = moved_operands(user).contains(&operand) && !is_mixed && !is_cut;
    Some(Digits { culprit: digits.culprit.or((!is_moved).then_some(user)), ..digits })
}

/// Whether both operands are active floats, and neither has been masked or moved out of the other's way.
fn mixes_floats(analysis: &Analysis<'_>, instruction: Value) -> bool {
    let is_whole = |operand: Value| {
        analysis.is_active(operand) && !matches!(operand.op(), Some(Op::And | Op::Shl | Op::LShr | Op::ZExt))
    };
    instruction.operands().all(is_whole)
        && pieces::joined(instruction).is_none()
        && analysis.cells.of_value(instruction).has_float()
}

/// Whether the last digits are lost, so that what is left is constant near any point.
pub(super) fn drops_digits(value: Value) -> bool {
    let digits = if value.ty().scalar().int_bits() == Some(32) { 23 } else { 52 };
    let constant = || value.operand(1).as_int().or_else(|| value.operand(1).element(0)?.as_int());
    match value.op() {
        Some(Op::LShr | Op::AShr) => constant().is_some_and(|by| by >= digits),
        Some(Op::And) => constant().is_some_and(|mask| mask & 1 == 0),
        _ => false,
    }
}
