//! Which function and which markers a request has.
//!
//! Both may be chosen at run time, also where the source never does that: the optimiser merges the
//! requests in two arms of an `if` into one. Each possible combination is then a variant.

use rustc_hash::{FxHashMap, FxHashSet};

use super::address::Accesses;
use super::markers::{self, Marker};
use super::{Call, invalid};
use crate::error::Diagnostic;
use crate::llvm::{self, Builder, Function, Op, Value, ValueKind};

/// The most variants of one request.
const MAX_VARIANTS: usize = 256;

#[derive(Clone)]
pub(super) struct Variant {
    pub target: Function,
    /// Whether the target is the only one possible, so that it need not be checked at run time.
    pub is_certain: bool,
    /// For each argument of the call, the marker that it is.
    pub markers: Vec<Option<Marker>>,
    /// The arguments that are another marker in another variant.
    pub varying: Vec<usize>,
}

/// What a value merely passes on. A load passes on a marker's address, since that names the marker.
fn sources(value: Value) -> Option<Vec<Value>> {
    match value.op()? {
        Op::Phi => Some(value.incoming().into_iter().map(|(incoming, _)| incoming).collect()),
        Op::Select => Some(vec![value.operand(1), value.operand(2)]),
        Op::ZExt | Op::SExt | Op::Trunc | Op::Freeze => Some(vec![value.operand(0)]),
        Op::BitCast | Op::AddrSpaceCast | Op::PtrToInt | Op::IntToPtr => Some(vec![value.operand(0)]),
        Op::Load if value.ty().int_bits().is_some() => {
            let mut addresses = walk(value.operand(0), sources_of_pointer);
            addresses.retain(|&address| address.kind() != ValueKind::Undefined);
            let are_markers = addresses.iter().all(|&address| markers::name_of(address).is_some());
            are_markers.then(|| vec![value.operand(0)])
        }
        _ => None,
    }
}

fn sources_of_pointer(value: Value) -> Option<Vec<Value>> {
    if value.is(Op::Load) { None } else { sources(value) }
}

fn walk(start: Value, step: impl Fn(Value) -> Option<Vec<Value>>) -> Vec<Value> {
    let (mut seen, mut work, mut ends) = (FxHashSet::default(), vec![start], Vec::new());
    while let Some(value) = work.pop().map(Value::unaliased) {
        if seen.insert(value) {
            match step(value) {
                Some(next) => work.extend(next.into_iter().rev()),
                None => ends.push(value),
            }
        }
    }
    ends
}

/// The values of which `value` is a copy on some path.
pub(super) fn origins(value: Value) -> Vec<Value> {
    walk(value, sources).into_iter().filter(|origin| origin.kind() != ValueKind::Undefined).collect()
}

/// As `origins`, but a load stands for what the module is seen to store there, if anything.
pub(super) fn likely_origins(value: Value, accesses: &Accesses) -> Vec<Value> {
    let stored = |at: Value| at.is(Op::Load).then(|| accesses.stored_for(at)).filter(|values| !values.is_empty());
    let all = walk(value, |at| sources(at).or_else(|| stored(at)));
    all.into_iter().filter(|origin| origin.kind() != ValueKind::Undefined).collect()
}

/// The functions that a value may be; none unless all of them are known.
pub(super) fn targets(value: Value, accesses: &Accesses) -> Vec<Function> {
    let candidates = likely_origins(value, accesses).into_iter().filter(|origin| !origin.is_zero());
    candidates.map(Value::as_function).collect::<Option<_>>().unwrap_or_default()
}

/// The markers that an argument may be; none for an ordinary value.
pub(super) fn markers_of(value: Value, accesses: &Accesses) -> Result<Vec<Marker>, Diagnostic> {
    if value.ty().has_float() {
        return Ok(Vec::new());
    }
    let all = likely_origins(value, accesses);
    let names: Vec<_> = all.iter().filter_map(|&origin| markers::name_of(origin)).collect();
    let Some(first) = names.first() else { return Ok(Vec::new()) };
    if names.len() < all.len() || names.len() > 1 && origins(value) != all {
        let message = format!("an argument of the request is `{}` on some paths only", llvm::clipped(first, 100));
        return Err(invalid(message).help("write the marker itself in the request"));
    }
    let known = |name: &String| match Marker::named(name) {
        Some(marker) => Ok(marker),
        None => Err(invalid(format!("`{}` is not a known marker", llvm::clipped(name, 100)))
            .help("the usual ones are enzyme_const, enzyme_dup, enzyme_dupnoneed and enzyme_out")),
    };
    names.iter().map(known).collect()
}

pub(super) fn variants(call: Call, accesses: &Accesses) -> Result<Vec<Variant>, Diagnostic> {
    let (arguments, at) = (call.instruction.arguments(), call.target_index());
    let target = *arguments.get(at).ok_or_else(|| invalid("the request names no function to differentiate"))?;
    let candidates = targets(target, accesses);
    if candidates.is_empty() {
        return Err(invalid("cannot tell which function the request is to differentiate").help(
            "name the function first in the request; a wrapper that takes it as an argument should be `static`",
        ));
    }
    let is_certain = origins(target) == [candidates[0].value()];
    let blank = |target| Variant { target, is_certain, markers: vec![None; at + 1], varying: Vec::new() };
    let mut variants: Vec<_> = candidates.into_iter().map(blank).collect();
    for (index, &argument) in arguments.iter().enumerate().skip(at + 1) {
        let markers = markers_of(argument, accesses)?;
        if markers.len() <= 1 {
            variants.iter_mut().for_each(|variant| variant.markers.push(markers.first().copied()));
            continue;
        }
        let extended = |variant: &Variant, marker: Marker| {
            let mut variant = variant.clone();
            variant.markers.push(Some(marker));
            variant.varying.push(index);
            variant
        };
        let all = variants.iter().flat_map(|variant| markers.iter().map(|&marker| extended(variant, marker)));
        variants = all.filter(|variant| is_possible(variant, &arguments, at)).take(MAX_VARIANTS + 1).collect();
    }
    if variants.len() > MAX_VARIANTS {
        return Err(invalid(format!("the request chooses among more than {MAX_VARIANTS} functions and markers")));
    }
    Ok(variants)
}

/// The phi or select that decides a value, and what it decides by: its block or its condition.
fn decision(value: Value) -> Option<(Value, Value)> {
    let decides = |at: Value| at.is(Op::Phi) || at.is(Op::Select);
    let node = *walk(value, |at| if decides(at) { None } else { sources(at) }).first().filter(|&&at| decides(at))?;
    Some((node, if node.is(Op::Phi) { node.block().value() } else { node.operand(0) }))
}

/// Whether some path gives all that a variant has chosen, among arguments that one decision picks.
fn is_possible(variant: &Variant, arguments: &[Value], target_index: usize) -> bool {
    let fits = |index: usize, arm: Value| {
        origins(arm).into_iter().any(|origin| match variant.markers[index] {
            Some(marker) => markers::name_of(origin).as_deref() == Some(marker.name()),
            None => origin.as_function().is_none_or(|function| function == variant.target),
        })
    };
    let mut paths: FxHashMap<(Value, Value), bool> = FxHashMap::default();
    let mut deciders = Vec::new();
    for &index in variant.varying.iter().chain([&target_index]) {
        let Some((node, decider)) = decision(arguments[index]) else { continue };
        let arms = match node.is(Op::Phi) {
            true => node.incoming().into_iter().map(|(arm, block)| (block.value(), arm)).collect(),
            false => [1, 2].map(|side| (node.function().module().int(8).int(side as i64), node.operand(side))).to_vec(),
        };
        arms.into_iter().for_each(|(path, arm)| *paths.entry((decider, path)).or_insert(true) &= fits(index, arm));
        deciders.push(decider);
    }
    deciders.iter().all(|&decider| paths.iter().any(|(&(by, _), &fits)| by == decider && fits))
}

/// A number by which markers can be told apart at run time, where all of them are 0.
pub(super) fn code(builder: &Builder, marker: Option<Marker>) -> Value {
    builder.i32(marker.map_or(-1, Marker::number))
}

/// Repeats the phis and selects that choose a marker, on the markers' codes.
pub(super) fn chosen_code(builder: &Builder, argument: Value) -> Value {
    let (mut twins, mut nodes, mut work) = (FxHashMap::default(), Vec::new(), vec![argument]);
    let unset = builder.module.int(32).poison();
    while let Some(value) = work.pop() {
        if twins.contains_key(&value) {
            continue;
        }
        let Some((node, _)) = decision(value) else {
            let name = origins(value).first().and_then(|&origin| markers::name_of(origin));
            twins.insert(value, code(builder, name.as_deref().and_then(Marker::named)));
            continue;
        };
        let twin = *twins.entry(node).or_insert_with(|| {
            nodes.push(node);
            work.extend(sources(node).unwrap_or_default());
            // The arms are set below. Freezing the condition keeps the builder from folding the select.
            match node.is(Op::Phi) {
                true => builder.before(node).phi(unset.ty()),
                false => builder.before(node).select(builder.freeze(node.operand(0)), unset, builder.i32(0)),
            }
        });
        twins.insert(value, twin);
    }
    for node in nodes {
        if node.is(Op::Phi) {
            node.incoming().into_iter().for_each(|(arm, block)| twins[&node].add_incoming(twins[&arm], block));
        } else {
            (1..=2).for_each(|side| twins[&node].set_operand(side, twins[&node.operand(side)]));
        }
    }
    twins[&argument]
}
