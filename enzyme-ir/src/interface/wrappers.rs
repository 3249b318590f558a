//! Bringing a request's function and markers into view.
//!
//! At `-O0` they pass through stack slots, which are promoted. In a wrapper they are parameters,
//! so the wrapper is inlined into its callers, which then hold the request.

use rustc_hash::FxHashSet;

use super::address::{Accesses, Address};
use super::choices::{likely_origins, markers_of, origins, targets};
use super::markers::Marker;
use super::{Call, find_calls, invalid, shown};
use crate::error::Diagnostic;
use crate::llvm::{Function, Module, Op, Value, ValueKind};

/// How many wrappers may stand around a request.
const MAX_DEPTH: usize = 32;
/// How many instructions inlining may add to a module.
const MAX_GROWTH: usize = 2_000_000;

pub(super) fn expose_requests(module: Module) {
    let holders = |calls: &[Call]| {
        let mut holders: Vec<_> = calls.iter().map(|call| call.instruction.function()).collect();
        holders.dedup();
        holders
    };
    let mut changed = holders(&find_calls(module));
    let (mut growth, mut stuck) = (0, FxHashSet::default());
    for _ in 0..MAX_DEPTH {
        changed.iter().copied().for_each(promote);
        let accesses = Accesses::default();
        let mut calls = find_calls(module);
        calls.retain(|&call| !stuck.contains(&call.instruction.function()) && needs_caller(call, &accesses));
        let wrappers = holders(&calls);
        let sites: Vec<_> = wrappers.iter().flat_map(|&wrapper| direct_calls(wrapper)).collect();
        growth += wrappers.iter().map(|&each| each.instructions().count() * direct_calls(each).len()).sum::<usize>();
        if wrappers.is_empty() || growth > MAX_GROWTH {
            return;
        }
        let mut callers: FxHashSet<_> = sites.iter().map(|site| site.function()).collect();
        module.inline_only(&sites);
        for wrapper in wrappers {
            if wrapper.is_discardable() && !wrapper.value().is_used() {
                callers.remove(&wrapper);
                wrapper.erase();
            } else if !callers.contains(&wrapper) || !direct_calls(wrapper).is_empty() {
                stuck.insert(wrapper);
            }
        }
        changed = holders(&find_calls(module)).into_iter().filter(|holder| callers.contains(holder)).collect();
    }
}

fn promote(holder: Function) {
    holder.force_passes("sroa,instsimplify");
    // A marker in a small struct is packed into an integer with its neighbour, and cut out again.
    let mut arguments = holder.instructions().filter_map(Call::new).flat_map(|call| call.instruction.arguments());
    let is_packed = |origin: Value| matches!(origin.op(), Some(Op::Or | Op::LShr));
    let is_cut_out = |argument: Value| argument.is(Op::Trunc) && origins(argument).into_iter().any(is_packed);
    if arguments.any(is_cut_out) {
        holder.force_passes("instcombine<no-verify-fixpoint>");
    }
}

pub(super) fn direct_calls(function: Function) -> Vec<Value> {
    let is_direct =
        |user: &Value| user.is_call() && user.callee() == function.value() && user.call_type() == function.ty();
    let mut seen = FxHashSet::default();
    function.value().users().filter(|user| is_direct(user) && seen.insert(*user)).collect()
}

/// Whether the function, a marker or the width comes from a caller.
fn needs_caller(call: Call, accesses: &Accesses) -> bool {
    let arguments = call.instruction.arguments();
    let is_width = |&value: &Value| {
        markers_of(value, accesses).is_ok_and(|markers| matches!(markers[..], [Marker::Width | Marker::Allocated]))
    };
    has_target_from_caller(call, accesses)
        || arguments.windows(2).any(|pair| is_width(&pair[0]) && comes_from_parameter(pair[1]))
        || arguments.iter().any(|&argument| is_given_marker(argument, accesses))
}

fn has_target_from_caller(call: Call, accesses: &Accesses) -> bool {
    let target = call.instruction.arguments().get(call.target_index()).copied();
    target.is_some_and(|target| targets(target, accesses).is_empty() && comes_from_parameter(target))
}

/// Whether a value is a parameter, or is read through one.
fn comes_from_parameter(value: Value) -> bool {
    let (mut seen, mut work) = (FxHashSet::default(), origins(value));
    while let Some(origin) = work.pop() {
        if origin.kind() == ValueKind::Argument {
            return true;
        } else if origin.is(Op::Load) && seen.insert(origin) {
            work.extend(origins(Address::of(origin.function().module(), origin.operand(0)).base));
        }
    }
    false
}

/// Whether a value is a parameter for which some caller passes a marker.
fn is_given_marker(value: Value, accesses: &Accesses) -> bool {
    let parameters = |value| {
        let origins = likely_origins(value, accesses);
        origins.into_iter().filter(|origin| origin.kind() == ValueKind::Argument && !origin.ty().has_float())
    };
    let (mut seen, mut work) = (FxHashSet::default(), Vec::from_iter(parameters(value)));
    while let Some(parameter) = work.pop() {
        let Some(index) = parameter_index(parameter).filter(|_| seen.insert(parameter)) else { continue };
        for passed in direct_calls(parameter.function()).into_iter().map(|site| site.operand(index)) {
            if !markers_of(passed, accesses).is_ok_and(|markers| markers.is_empty()) {
                return true;
            }
            work.extend(parameters(passed));
        }
    }
    false
}

pub(super) fn parameter_index(parameter: Value) -> Option<usize> {
    parameter.function().parameters().iter().position(|&each| each == parameter)
}

/// A warning, if the request is in the exported copy of a wrapper whose calls in this module have
/// been inlined. Only another module can reach it, and then with a function that is unknown here.
pub(super) fn stranded(call: Call, all: &[Call], accesses: &Accesses) -> Option<Diagnostic> {
    let holder = call.instruction.function();
    let shape =
        |call: Call| (call.instruction.callee(), call.instruction.operands().map(Value::ty).collect::<Vec<_>>());
    let is_inlined_copy = |&other: &Call| shape(other) == shape(call) && !needs_caller(other, accesses);
    let is_stranded =
        !holder.value().is_used() && has_target_from_caller(call, accesses) && all.iter().any(is_inlined_copy);
    is_stranded.then(|| {
        invalid(format!("`{}` will stop the program if another module calls it", shown(holder)))
            .help("its request gets the function as an argument; make it `static`")
    })
}
