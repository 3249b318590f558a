//! Keeps `character` data from blurring the records and common blocks that it lies in.
//!
//! A copy of unknown length, or an index that moves by single bytes, makes all bytes around it look alike.
//! Text has no derivative, so such accesses go through an address that the analyses take for one from outside.

use rustc_hash::FxHashMap;

use super::arrays::TYPE;
use super::constants::Constants;
use super::elements::{CHARACTER, Element};
use crate::analysis::addresses::underlying;
use crate::analysis::externals::HIDE;
use crate::llvm::{Builder, Function, Metadata, Module, Op, Type, TypeKind, Value, ValueKind};
use crate::prepare::library::fields::hide;

/// Metadata on a copy that one of our own bodies knows to be of text.
const TEXT: &str = "enzyme.text";

/// The routines that take nothing but text by its address.
const TAKE_TEXT: [&str; 9] = [
    "CharacterCompareScalar",
    "LenTrim1",
    "Index1",
    "Scan1",
    "Verify1",
    "ioOutputAscii",
    "ioInputAscii",
    "ioBegin",
    "ioSet",
];

/// Copies bytes of this type.
pub(super) fn copy_bytes(b: &Builder, element: &Element, to: Value, from: Value, bytes: Value) {
    let copy = b.copy_bytes(to, from, bytes);
    copy.set_metadata(TEXT, (*element == Element::Text).then(|| Metadata::node(b.module, &[])));
}

/// Whether `TRANSFER` may put floats in text, which is then moved like any other bytes.
pub(super) fn may_hold_floats(module: Module) -> bool {
    let callees = ["_FortranATransfer", "_FortranATransferSize"].map(|name| module.function(name));
    callees.into_iter().flatten().flat_map(|callee| callee.value().users()).filter(|call| call.is_call()).any(|call| {
        let constants = Constants::new(module, &[call.function()], None);
        let codes = |index: usize| constants.bytes(call.operand(index), TYPE);
        let is_inert = |&code: &u8| matches!(Element::from_code(code), Element::Text | Element::Integer(_));
        codes(0).contains(&CHARACTER) && (codes(1).is_empty() || !codes(1).iter().all(is_inert))
    })
}

pub(super) fn hide_text(function: Function) {
    let (b, mut hidden) = (Builder::new(function.module()), FxHashMap::default());
    // rustc indexes every array by a type that looks like a string.
    let trusts_types = !b.module.producers().iter().any(|name| name.contains("rustc"));
    for instruction in function.instructions().filter(|it| trusts_types || !it.is(Op::Gep)).collect::<Vec<_>>() {
        for index in text_operands(instruction) {
            let mut steps = vec![instruction.operand(index)];
            while let Some(gep) = steps.last().filter(|step| step.is(Op::Gep) && step.is_instruction()) {
                steps.push(gep.operand(0));
            }
            let Some(root) = steps.pop().filter(|root| root.ty() == b.module.pointer()) else { continue };
            if is_hidden(root) {
                continue;
            }
            let start = *hidden.entry(root).or_insert_with(|| hide(b.before(first_after(root, function)), root, false));
            let address = steps.into_iter().rev().fold(start, |base, step| {
                let copy = b.before(instruction).insert(step.duplicate());
                copy.set_operand(0, base);
                copy
            });
            instruction.set_operand(index, address);
        }
    }
}

/// The first place at which a value can be used.
fn first_after(value: Value, function: Function) -> Value {
    let block = if value.is_instruction() { value.block() } else { function.entry() };
    let from = if value.is_instruction() { value.next() } else { block.first() };
    let mut following = std::iter::successors(from, |instruction| instruction.next());
    following.find(|next| !next.is(Op::Phi) && !next.is(Op::Alloca)).expect("a block ends with a terminator")
}

/// Which of an instruction's operands are addresses of text that had better be hidden.
fn text_operands(instruction: Value) -> Vec<usize> {
    let is_indexed = |index: &usize| {
        let geps = std::iter::successors(Some(instruction.operand(*index)), |it| it.is(Op::Gep).then(|| it.operand(0)));
        geps.into_iter().any(|step| step.is(Op::Gep) && !step.operands().skip(1).all(Value::is_constant))
    };
    let if_indexed = |index: usize| Some(index).filter(is_indexed).into_iter().collect();
    let callee = instruction.called_function();
    let name = callee.map(|callee| callee.intrinsic_name().unwrap_or_else(|| callee.name())).unwrap_or_default();
    let takes_text = |routine: &str| TAKE_TEXT.iter().any(|start| routine.starts_with(start));
    match (instruction.op(), &*name) {
        (Some(Op::Gep), _) if steps_over_strings(instruction) => vec![0],
        (Some(Op::Load), _) if instruction.ty().scalar().int_bits() == Some(8) && is_only_compared(instruction) => {
            if_indexed(0)
        }
        (Some(Op::Store), _) if is_blank(instruction.operand(0)) => vec![1],
        (_, "llvm.memset") if is_blank(instruction.operand(1)) => vec![0],
        (_, "llvm.memcpy" | "llvm.memmove") if copies_text(instruction) => vec![0, 1],
        _ if matches!(&*name, "memcmp" | "bcmp") || name.strip_prefix(super::PREFIX).is_some_and(takes_text) => {
            (0..instruction.arguments().len()).filter(is_indexed).collect()
        }
        _ => Vec::new(),
    }
}

/// flang gives a string the type `[N x i8]`. An array of `integer(1)` has it too, but is indexed within it.
fn steps_over_strings(gep: Value) -> bool {
    let is_string = |ty: Type| ty.kind() == TypeKind::Array && ty.member(0).int_bits() == Some(8);
    let mut ty = gep.gep_type();
    for (place, index) in gep.operands().skip(1).enumerate() {
        ty = if place == 0 {
            ty
        } else {
            ty.member(if ty.kind() == TypeKind::Struct { index.as_int().unwrap_or(0) as u64 } else { 0 })
        };
        if is_string(ty) && !index.is_constant() {
            return true;
        }
    }
    false
}

fn is_only_compared(value: Value) -> bool {
    value.users().all(|user| user.is(Op::ICmp) || user.is(Op::Switch))
}

fn is_blank(value: Value) -> bool {
    let lane =
        if value.is_constant() && value.ty().kind() == TypeKind::Vector { value.element(0) } else { Some(value) };
    let is_uniform = (0..value.ty().count()).all(|index| value.is_constant() && value.element(index) == lane);
    let bytes = lane.and_then(|lane| Some((lane.as_int()?.to_le_bytes(), lane.ty().int_bits()? as usize / 8)));
    is_uniform && bytes.is_some_and(|(bytes, count)| count > 0 && bytes[..count].iter().all(|&byte| byte == b' '))
}

fn is_hidden(address: Value) -> bool {
    underlying(address).called_function().is_some_and(|callee| callee.name() == HIDE)
}

fn copies_text(copy: Value) -> bool {
    let source = underlying(copy.operand(1));
    let meets_text = is_hidden(copy.operand(0)) || is_hidden(source);
    let is_literal = source.kind() == ValueKind::Global && source.name().starts_with("_QQcl");
    // A loop over numbers that has become a copy keeps their alias metadata.
    let may_be_text = super::is_written_in_fortran(copy) && copy.metadata("tbaa").is_none();
    let looks_so = || meets_text || counts_characters(copy.operand(2), 0) == Some(true);
    is_literal || copy.metadata(TEXT).is_some() || may_be_text && looks_so()
}

/// Whether a length has a term that is not constant, or none if it may have been scaled by the size of a number.
fn counts_characters(length: Value, depth: usize) -> Option<bool> {
    const DEEPEST: usize = 8;
    let name = length.called_function().map(|callee| callee.intrinsic_name().unwrap_or_else(|| callee.name()));
    let terms = match (length.op(), name.as_deref()) {
        _ if length.is_constant() => return Some(false),
        (None | Some(Op::Load | Op::ExtractValue), _)
        | (_, Some("_FortranALenTrim1" | "_FortranAIndex1" | "_FortranAScan1")) => return Some(true),
        // An index of a search counts one by one.
        (Some(Op::Phi), _) if length.operands().any(|next| is_next_to(next, length)) => return Some(true),
        (Some(Op::Add | Op::Sub | Op::SExt | Op::ZExt | Op::Trunc | Op::And | Op::Phi | Op::Freeze), _) => {
            length.operands().collect()
        }
        (Some(Op::Select), _) => length.operands().skip(1).collect(),
        (_, Some("llvm.smax" | "llvm.smin" | "llvm.umax" | "llvm.umin")) => length.arguments(),
        _ => return None,
    };
    let is_doubled = length.is(Op::Add) && terms[0] == terms[1];
    (depth < DEEPEST && !is_doubled).then_some(())?;
    terms.into_iter().try_fold(false, |any, term| Some(counts_characters(term, depth + 1)? || any))
}

fn is_next_to(next: Value, counter: Value) -> bool {
    next.is(Op::Add) && next.operand(0) == counter && matches!(next.operand(1).as_int(), Some(1 | -1))
}
