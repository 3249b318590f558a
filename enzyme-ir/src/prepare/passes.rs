//! LLVM's pipelines for the functions that we make.
//!
//! Several of its passes take quadratic time in a very long function, which therefore gets only those that do not.

use super::promote::promote_slots;
use crate::llvm::{Function, Op, Value};

/// In instructions.
const LONG: usize = 8000;
const LINEAR: &str = "early-cse,simplifycfg";

fn run(function: Function, usual: &str, if_long: &str) {
    promote_slots(function);
    function.run_passes(if function.instructions().nth(LONG).is_some() { if_long } else { usual });
}

/// Enough to tell a function's size and its direct calls.
pub(super) fn tidy(function: Function) {
    promote_slots(function);
    function.run_passes(&format!("sroa,{LINEAR}"));
}

/// Load elimination across iterations stays off: it makes values that could be reloaded into carried ones.
pub(super) fn simplify(function: Function) {
    let usual = "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,sroa,\
        loop-mssa(loop-rotate,licm),gvn<no-pre;no-load-pre>,instcombine<no-verify-fixpoint>,simplifycfg";
    run(function, usual, &format!("sroa,{LINEAR}"));
}

pub(super) fn canonicalise(function: Function) {
    // No byte of a float has a derivative of its own, so a loop that copies bytes had better be a `memcpy`.
    let copies_byte = |store: Value| {
        store.is(Op::Store) && store.operand(0).is(Op::Load) && store.operand(0).ty().int_bits() == Some(8)
    };
    if function.instructions().any(copies_byte) {
        run(function, "loop(indvars,loop-idiom,loop-deletion)", "no-op-function");
    }
    run(function, "loop(indvars),adce,simplifycfg,mergereturn", "dce,simplifycfg,mergereturn");
}

/// Enough to make a derivative fit to read and to differentiate again. The user's compiler does the rest.
pub(crate) fn finish(derivative: Function) {
    run(
        derivative,
        "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,adce,simplifycfg",
        &format!("sroa,{LINEAR},adce"),
    );
}
