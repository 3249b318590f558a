//! LLVM writes a choice between two integers as a minimum or a maximum. Where they may be addresses, as in Rust's
//! `Option<&T>`, or the bits of floats that are sorted as integers, the analyses need to see that one of them is moved.

use rustc_hash::FxHashSet;

use crate::analysis::carriers::moved_operands;
use crate::llvm::IntPredicate::{self, LLVMIntSGT, LLVMIntSLT, LLVMIntUGT, LLVMIntULT};
use crate::llvm::{Builder, Function, Op, Value};

/// Under which condition a minimum or a maximum, of two integers or of a vector's lanes, takes the first of two.
fn predicate(call: Value) -> Option<IntPredicate> {
    let name = call.called_function()?.intrinsic_name()?;
    match name.strip_prefix("llvm.")?.trim_start_matches("vector.reduce.") {
        "umax" => Some(LLVMIntUGT),
        "umin" => Some(LLVMIntULT),
        "smax" => Some(LLVMIntSGT),
        "smin" => Some(LLVMIntSLT),
        _ => None,
    }
}

/// The choices from which these values come, through the operations that `passes` allows.
fn leading_to(mut pending: Vec<Value>, passes: impl Fn(Value) -> bool) -> Vec<Value> {
    let (mut seen, mut choices) = (FxHashSet::default(), Vec::new());
    while let Some(value) = pending.pop() {
        if !value.is_instruction() || value.ty().scalar().int_bits() < Some(32) || !seen.insert(value) {
            continue;
        }
        if predicate(value).is_some() {
            choices.push(value);
            pending.extend(value.arguments());
        } else if passes(value) {
            pending.extend(moved_operands(value));
        }
    }
    choices
}

pub(super) fn spell_out(function: Function) {
    let b = Builder::new(function.module());
    let operands =
        |wanted: fn(&Value) -> bool| function.instructions().filter(wanted).map(|it| it.operand(0)).collect();
    let is_cast = |cast: &Value| cast.is(Op::IntToPtr) || cast.is(Op::BitCast) && cast.ty().has_float();
    let mut choices = leading_to(operands(is_cast), |_| true);
    // Most integers that are stored are numbers, and those with sums or limits surely.
    let stored = leading_to(operands(|store| store.is(Op::Store)), |it| !it.is(Op::Add) && !it.is(Op::Sub));
    choices.extend(stored.into_iter().filter(|choice| !choice.arguments().into_iter().any(Value::is_constant)));
    let mut seen = FxHashSet::default();
    choices.retain(|&choice| seen.insert(choice));
    for (choice, predicate) in choices.into_iter().filter_map(|choice| Some((choice, predicate(choice)?))) {
        let (b, first) = (b.before(choice), choice.operand(0));
        let arms = match first.ty() == choice.ty() {
            true => choice.arguments(),
            false => (0..first.ty().count()).map(|lane| b.extract(first, lane)).collect(),
        };
        let chosen = arms.into_iter().reduce(|one, other| b.select(b.icmp(predicate, one, other), one, other));
        choice.replace_uses(chosen.unwrap_or(first));
        choice.erase();
    }
}
