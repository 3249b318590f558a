//! Exceptions in reverse mode.
//!
//! A `throw` that is caught in the same function, after inlining, is a jump like any other. An exception
//! from a call that could have returned leaves a half-written tape behind, so nothing can go on after it.

use rustc_hash::FxHashMap;

use crate::analysis::cfg::Cfg;
use crate::analysis::graph;
use crate::llvm::{Builder, Function, Op, Place, Value};
use crate::runtime;

/// Whether it is an invoke that does nothing but throw.
pub(crate) fn is_throw(instruction: Value) -> bool {
    instruction.is(Op::Invoke) && instruction.ty().is_void() && instruction.has_attribute(Place::Function, "noreturn")
}

/// The blocks that only an exception can reach, each with whether ordinary code follows it.
fn handlers(cfg: &Cfg) -> Vec<(usize, bool)> {
    let is_pad = |block: usize| cfg.blocks[block].instructions().any(|instruction| instruction.is(Op::LandingPad));
    let pads: Vec<bool> = (0..cfg.blocks.len()).map(is_pad).collect();
    let normal: Vec<Vec<usize>> =
        cfg.successors.iter().map(|next| next.iter().copied().filter(|&block| !pads[block]).collect()).collect();
    let ordinary = graph::reach(&normal, [0]);
    let rejoins = |block: usize| {
        cfg.terminator(block).is(Op::Ret)
            || normal[block].iter().any(|&next| ordinary[next].is_some() && cfg.returns[next])
    };
    (0..cfg.blocks.len()).filter(|&block| ordinary[block].is_none()).map(|block| (block, rejoins(block))).collect()
}

pub(super) fn catches(function: Function) -> bool {
    function.instructions().any(|instruction| instruction.is(Op::LandingPad))
        && handlers(&Cfg::new(function)).iter().any(|&(_, rejoins)| rejoins)
}

/// Gives all invokes but throws a second set of handlers, which stop the program where the first would go on.
pub(super) fn stop_after_catches(function: Function, name: &str) {
    // With all values in memory, a block can be copied by itself.
    function.run_passes("break-crit-edges,reg2mem");
    let (cfg, b) = (Cfg::new(function), Builder::new(function.module()));
    let handlers = handlers(&cfg);
    let mut copies: FxHashMap<Value, Value> =
        handlers.iter().map(|&(block, _)| (cfg.blocks[block].value(), function.add_block("stop").value())).collect();
    for &(block, rejoins) in &handlers {
        b.at_end(copies[&cfg.blocks[block].value()].as_block());
        for instruction in cfg.blocks[block].instructions() {
            b.set_location(instruction.location());
            let copy = b.insert(instruction.duplicate());
            let known = instruction.operands().enumerate().filter_map(|(index, old)| Some((index, *copies.get(&old)?)));
            known.for_each(|(index, new)| copy.set_operand(index, new));
            copies.insert(instruction, copy);
        }
        if rejoins {
            let message = format!(
                "`{name}` caught an exception from a call, and a derivative with a tape cannot go on after that"
            );
            runtime::fail(b.before(copies[&cfg.terminator(block)]), &message);
        }
    }
    for invoke in cfg.instructions().filter(|&call| call.is(Op::Invoke) && !is_throw(call)) {
        invoke.set_successor(1, copies[&invoke.successors()[1].value()].as_block());
    }
    function.run_passes("simplifycfg,mem2reg,early-cse,simplifycfg");
}

/// A rule stands for a routine that returns, and freeing cannot fail.
pub(super) fn assume_no_unwinding(function: Function, has_rule: impl Fn(Function) -> bool) {
    for invoke in function.instructions().filter(|instruction| instruction.is(Op::Invoke)) {
        if invoke.called_function().is_some_and(&has_rule) {
            invoke.mark(Place::Function, &["nounwind"]);
        }
    }
}
