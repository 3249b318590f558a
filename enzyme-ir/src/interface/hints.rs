//! What the requesting code shows about the memory behind a request's pointers.
//!
//! A wrong "integer" would drop a derivative silently, so integers need a declared type or an
//! alias tag, and yield to any sign of a float or a pointer in the same bytes.

use rustc_hash::FxHashMap;

use super::Call;
use super::address::{Access, Accesses, Address, gcd};
use super::arguments::{Source, pointee};
use super::wrappers::{direct_calls, parameter_index};
use crate::llvm::{Function, Module, Op, Precision, Type, TypeKind, Value, ValueKind};
use crate::request::{Content, TypeHint};

/// The most hints that are taken from one object.
const MAX_HINTS: usize = 256;
/// How many callers a pointer is followed through, and how many calls of each are compared.
const MAX_CALLER_DEPTH: usize = 3;
const MAX_CALLS: usize = 8;

#[derive(Default)]
pub(super) struct Evidence {
    accesses: Accesses,
    /// For a parameter of a function that is differentiated, what each of its requests shows.
    requested: FxHashMap<Value, Vec<Vec<TypeHint>>>,
}

impl Evidence {
    /// The hints of a request. They also serve the requests inside its function, so give outer ones first.
    pub fn gather(&mut self, call: Call, target: Function, sources: &[Vec<Source>]) -> Vec<TypeHint> {
        let (module, holder) = (target.module(), call.instruction.function());
        let mut all = Vec::new();
        for (index, parameter) in target.parameters().into_iter().enumerate().filter(|(_, each)| each.ty().is_pointer())
        {
            let mut hints = object_of(parameter).map(|ty| layout_of(module, ty)).unwrap_or_default();
            for source in sources[index].iter().take(2) {
                if let &(Source::Given(at) | Source::Strided { first: at, .. }) = source {
                    hints.extend(behind(holder, call.instruction.operand(at), self, 0));
                }
            }
            let hints = reconciled(hints);
            all.extend(hints.iter().map(|&hint| TypeHint { argument: index, ..hint }));
            self.requested.entry(parameter).or_default().push(hints);
        }
        all
    }
}

/// The parameters that are given a variable which is an array of floats.
pub(super) fn flat_arguments(call: Call, sources: &[Vec<Source>]) -> Vec<usize> {
    let is_flat = |source: &Source| {
        let Source::Given(at) = *source else { return false };
        let given = call.instruction.operand(at);
        let base = given.ty().is_pointer().then(|| Address::of(call.instruction.function().module(), given).base);
        base.and_then(object_of).is_some_and(|ty| element_of(ty).precision().is_some())
    };
    (0..sources.len()).filter(|&index| sources[index].first().is_some_and(is_flat)).collect()
}

/// The hints of several requests, without what is repeated or contradicted.
pub(super) fn merged(hints: &[TypeHint]) -> Vec<TypeHint> {
    let mut sorted = hints.to_vec();
    sorted.sort_by_key(|hint| hint.argument);
    sorted.chunk_by(|one, other| one.argument == other.argument).flat_map(|same| reconciled(same.to_vec())).collect()
}

fn single(content: Content, offset: i64) -> TypeHint {
    TypeHint::new(0, offset, content)
}

/// The type of a variable, or of what a parameter passes or returns in memory.
fn object_of(base: Value) -> Option<Type> {
    match base.kind() {
        ValueKind::Global => Some(base.global_type()),
        ValueKind::Argument => {
            let (function, index) = (base.function().value(), parameter_index(base)?);
            pointee(function, index, "byval").or_else(|| pointee(function, index, "sret"))
        }
        _ => base.is(Op::Alloca).then(|| base.allocated_type()),
    }
}

/// Hints whose offsets count from `pointer`.
fn behind(function: Function, pointer: Value, evidence: &Evidence, depth: usize) -> Vec<TypeHint> {
    let module = function.module();
    let address = Address::of(module, pointer);
    let base = address.base;
    let mut declared = object_of(base).map(|ty| layout_of(module, ty)).unwrap_or_default();
    if base.is(Op::Alloca) && base.operand(0).as_int() != Some(1) {
        let count = base.operand(0).as_int().map(i64::unsigned_abs);
        declared = repeated(&declared, module.size_of(base.allocated_type()), count);
    }
    let mut used = Vec::new();
    for hint in evidence.accesses.within(function, base).into_iter().flat_map(|access| shown_by(module, access)) {
        if used.len() < MAX_HINTS && !used.contains(&hint) {
            used.push(hint);
        }
    }
    // An index whose range is unknown says less than a declaration, which has the arrays' lengths.
    used.retain(|hint| hint.count.is_some() || !declared.iter().any(|known| covers(known, hint)));
    let mut hints = declared;
    hints.extend(used);
    if base.kind() == ValueKind::Argument && depth < MAX_CALLER_DEPTH {
        hints.extend(agreed_by_callers(base, evidence, depth));
    }
    hints.into_iter().filter_map(|hint| seen_from(address, hint)).collect()
}

fn agreed_by_callers(parameter: Value, evidence: &Evidence, depth: usize) -> Vec<TypeHint> {
    let calls = direct_calls(parameter.function());
    let Some(index) = parameter_index(parameter).filter(|_| calls.len() <= MAX_CALLS) else { return Vec::new() };
    let each = calls.iter().map(|call| behind(call.function(), call.operand(index), evidence, depth + 1));
    let common = |all: Vec<TypeHint>, next: Vec<TypeHint>| {
        // Callers may pass arrays of different lengths; the hint must hold for the longest.
        let widened = |hint: TypeHint| {
            let other = next.iter().find(|other| TypeHint { count: hint.count, ..**other } == hint)?;
            Some(TypeHint { count: hint.count.zip(other.count).map(|(one, two)| one.max(two)), ..hint })
        };
        all.into_iter().filter_map(widened).collect()
    };
    each.chain(evidence.requested.get(&parameter).into_iter().flatten().cloned()).reduce(common).unwrap_or_default()
}

/// A hint about an object, as it looks from a place inside it.
fn seen_from(address: Address, hint: TypeHint) -> Option<TypeHint> {
    let offset = hint.offset.checked_sub(address.offset)?;
    let stride = i64::try_from(hint.stride).ok().filter(|&stride| stride > 0)?;
    if address.stride != 0 {
        let repeats = hint.count != Some(1) && address.stride.is_multiple_of(hint.stride);
        return repeats.then(|| TypeHint { offset: offset.rem_euclid(stride), count: None, ..hint });
    }
    Some(TypeHint { offset, ..hint })
}

/// What a variable of this type holds. A union's type shows one member only, and bytes outside a
/// struct are how buffers and all of Rust's variables are declared, so neither says anything.
fn layout_of(module: Module, ty: Type) -> Vec<TypeHint> {
    if element_of(ty).int_bits() == Some(8) { Vec::new() } else { members_of(module, ty) }
}

/// The same, without the load factors of hash tables. A table's header doubles as a node, so they would lie over its elements.
pub(crate) fn declared_members(module: Module, ty: Type) -> Vec<TypeHint> {
    fn load_factors(module: Module, ty: Type, start: u64) -> Vec<i64> {
        let inner = |index| load_factors(module, ty.member(index), start + module.offset_of(ty, index));
        match ty.struct_name() {
            Some(name) if name.contains("_Prime_rehash_policy") => vec![start as i64],
            Some(_) => (0..ty.count()).flat_map(inner).collect(),
            None => Vec::new(),
        }
    }
    let hidden = load_factors(module, ty, 0);
    layout_of(module, ty).into_iter().filter(|hint| !hidden.contains(&hint.offset)).collect()
}

fn element_of(ty: Type) -> Type {
    if ty.kind() == TypeKind::Array { element_of(ty.member(0)) } else { ty }
}

fn members_of(module: Module, ty: Type) -> Vec<TypeHint> {
    match ty.kind() {
        TypeKind::Float(precision) => vec![single(Content::Real(precision), 0)],
        TypeKind::Pointer => vec![single(Content::Pointer, 0)],
        TypeKind::Int(_) => vec![single(Content::Integer(module.size_of(ty)), 0)],
        TypeKind::Array | TypeKind::Vector => {
            repeated(&members_of(module, ty.member(0)), module.size_of(ty.member(0)), Some(ty.count()))
        }
        TypeKind::Struct if module.size_of(ty) > 0 && !ty.struct_name().is_some_and(|name| hides_members(&name)) => {
            let mut hints = Vec::new();
            for index in 0..ty.count() {
                let (start, member) = (module.offset_of(ty, index), ty.member(index));
                let next = if index + 1 < ty.count() { module.offset_of(ty, index + 1) } else { module.size_of(ty) };
                let end = start + module.size_of(member);
                hints.extend(members_of(module, member).into_iter().map(|hint| moved(hint, start)));
                hints.extend((end < next).then(|| single(Content::Integer(next - end), end as i64)));
                if hints.len() >= MAX_HINTS {
                    break;
                }
            }
            hints
        }
        _ => Vec::new(),
    }
}

/// A union, or the bytes in which a node of libstdc++ holds its element. That of an `optional` has only one member.
fn hides_members(name: &str) -> bool {
    name.starts_with("union.") && !name.starts_with("union.std::_Optional_payload_base")
        || name.starts_with("struct.__gnu_cxx::__aligned_membuf")
}

fn moved(hint: TypeHint, by: u64) -> TypeHint {
    TypeHint { offset: hint.offset.wrapping_add(by as i64), ..hint }
}

/// The hints of an array, from those of one element. A length of 0 is a flexible array member.
fn repeated(element: &[TypeHint], size: u64, count: Option<u64>) -> Vec<TypeHint> {
    let count = count.filter(|&count| count > 0);
    let mut hints = Vec::new();
    for &hint in element.iter().filter(|_| size > 0) {
        match hint.count {
            Some(inner) if inner.checked_mul(hint.stride) == Some(size) => {
                hints.push(TypeHint { count: count.and_then(|count| count.checked_mul(inner)), ..hint });
            }
            Some(inner) => {
                let each = |k| TypeHint { stride: size, count, ..moved(hint, k * hint.stride) };
                hints.extend((0..inner).map(each).take(MAX_HINTS.saturating_sub(hints.len())));
            }
            None => {}
        }
    }
    hints
}

fn shown_by(module: Module, access: Access) -> Vec<TypeHint> {
    let Some(ty) = access.ty() else { return Vec::new() };
    let mut hints = members_of(module, ty);
    // The optimiser moves floats and pointers as integers, but keeps their alias tags.
    hints.retain(|hint| !matches!(hint.content, Content::Integer(_)));
    if ty.int_bits().is_some() {
        hints.extend(tagged_content(access.instruction, module.store_size(ty)).map(|content| single(content, 0)));
    }
    let Address { offset, stride, count, .. } = access.address;
    // A stride below the size means only that the index's own step is unknown.
    if stride >= module.store_size(ty) && stride > 0 {
        hints = repeated(&hints, stride, count);
    } else if stride > 0 {
        return Vec::new();
    }
    hints.into_iter().map(|hint| moved(hint, offset as u64)).collect()
}

/// What the `!tbaa` tag of an integer access of this size says.
fn tagged_content(access: Value, bytes: u64) -> Option<Content> {
    let name =
        access.metadata("tbaa")?.operand(1)?.operands().into_iter().flatten().find_map(|each| each.as_string())?;
    let content = match name.as_str() {
        "double" => Content::Real(Precision::Double),
        "float" => Content::Real(Precision::Single),
        "short" | "int" | "long" | "long long" | "_Bool" | "bool" => Content::Integer(bytes),
        _ if name.ends_with(" pointer") || name.starts_with("p1 ") || name.starts_with("p2 ") => Content::Pointer,
        _ => return None,
    };
    (content.bytes() == bytes).then_some(content)
}

fn end_of(hint: &TypeHint) -> i128 {
    let last = |count: u64| i128::from(count.saturating_sub(1).saturating_mul(hint.stride));
    hint.count.map_or(i128::MAX, |count| i128::from(hint.offset) + last(count) + i128::from(hint.content.bytes()))
}

/// Whether `known` says what `hint` says about its first place.
fn covers(known: &TypeHint, hint: &TypeHint) -> bool {
    known.content == hint.content && overlap(known, &TypeHint { count: Some(1), ..*hint })
}

/// Whether two hints may speak of the same byte.
fn overlap(one: &TypeHint, other: &TypeHint) -> bool {
    if end_of(one) <= other.offset.into() || end_of(other) <= one.offset.into() {
        return false;
    }
    let step = |hint: &TypeHint| if hint.count == Some(1) { 0 } else { hint.stride };
    let period = i128::from(gcd(step(one), step(other)));
    let gap = (i128::from(other.offset) - i128::from(one.offset)).rem_euclid(period.max(1));
    period == 0 || gap < one.content.bytes().into() || period - gap < other.content.bytes().into()
}

/// Sorts, and drops what is repeated or contradicted.
fn reconciled(mut hints: Vec<TypeHint>) -> Vec<TypeHint> {
    // An array of unknown length ends where something else begins.
    for index in 0..hints.len() {
        let hint = hints[index];
        let stops =
            |other: &&TypeHint| other.content != hint.content && other.offset > hint.offset && overlap(&hint, other);
        if let (None, Some(end)) = (hint.count, hints.iter().filter(stops).map(|other| other.offset).min()) {
            hints[index].count = Some(end.abs_diff(hint.offset).div_ceil(hint.stride));
        }
    }
    let is_integer = |hint: &TypeHint| matches!(hint.content, Content::Integer(_));
    let is_contradicted = |hint: &TypeHint| {
        hints.iter().any(|other| other.content != hint.content && !is_integer(other) && overlap(hint, other))
    };
    let mut sorted: Vec<_> = hints.iter().copied().filter(|hint| !is_contradicted(hint)).collect();
    sorted.sort_by_key(|hint| (hint.offset, std::cmp::Reverse(end_of(hint)), hint.stride));
    let mut kept: Vec<TypeHint> = Vec::new();
    for hint in sorted {
        let is_within = |known: &TypeHint| {
            let in_step = hint.count == Some(1) || hint.stride.is_multiple_of(known.stride);
            let is_aligned = hint.offset.abs_diff(known.offset).is_multiple_of(known.stride);
            known.content == hint.content && in_step && is_aligned && end_of(&hint) <= end_of(known)
        };
        if !kept.iter().any(is_within) {
            kept.push(hint);
        }
    }
    kept
}

#[cfg(test)]
mod tests;
