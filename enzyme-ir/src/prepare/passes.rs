//! LLVM's pipelines for the functions that we make.
//!
//! Several of its passes take quadratic time in a very long function, which therefore gets only those that do not.

use rustc_hash::FxHashMap;

use super::promote::{has_many_blocks, promote_slots};
use crate::analysis::cfg::{Cfg, LoopId};
use crate::llvm::{Block, Builder, Function, Op, Value};

/// In instructions.
const LONG: usize = 8000;
const LINEAR: &str = "early-cse,simplifycfg";

fn is_long(function: Function) -> bool {
    function.instructions().nth(LONG).is_some()
}

fn run(function: Function, usual: &str, if_long: &str) {
    promote_slots(function);
    function.run_passes(if is_long(function) { if_long } else { usual });
}

/// Merging a block searches the phis after it, so a long function's blocks are merged while it has few.
fn merge_blocks_early(function: Function) {
    if is_long(function) {
        function.run_passes("simplifycfg");
    }
}

/// Enough to tell a function's size and its direct calls.
pub(super) fn tidy(function: Function) {
    if has_many_blocks(function) {
        merge_blocks_early(function);
    }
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
    // No byte of a float has a derivative of its own, so a loop that copies or clears bytes had better be a call.
    let copies_byte = |store: Value| {
        store.is(Op::Store)
            && (store.operand(0).is(Op::Load) || store.operand(0).is_zero())
            && store.operand(0).ty().int_bits() == Some(8)
    };
    if function.instructions().any(copies_byte) {
        run(function, "loop(indvars,loop-idiom,loop-deletion)", "no-op-function");
        super::addresses::split_off_constants(function);
    }
    run(function, "loop(indvars),adce,simplifycfg,mergereturn", "dce,simplifycfg,mergereturn");
}

/// LLVM puts the parts of a value right after it, even after an `invoke`, so such results first go through phis.
pub(super) fn scalarise(function: Function) {
    let b = Builder::new(function.module());
    let ends = function.blocks().filter_map(Block::terminator);
    let calls: Vec<Value> = ends.filter(|last| last.is(Op::Invoke) && last.is_used()).collect();
    if !calls.is_empty() {
        function.run_passes("break-crit-edges");
    }
    for call in calls {
        let next = call.successors()[0];
        let first = next.first().expect("a block has a terminator");
        let merging: Vec<Value> = next.phis().filter(|phi| phi.operand(0) == call).collect();
        let result = b.before(first).phi(call.ty());
        call.replace_uses(result);
        result.add_incoming(call, call.block());
        merging.into_iter().for_each(|phi| phi.set_operand(0, call));
    }
    function.run_passes("scalarizer<load-store>");
}

/// LLVM can redirect only branches, so no `invoke` may enter a cycle.
pub(super) fn make_reducible(function: Function) {
    let b = Builder::new(function.module());
    let is_shared = |pad: &Value| pad.is(Op::LandingPad) && pad.block().value().users().nth(1).is_some();
    for pad in function.blocks().filter_map(Block::first_ordinary).filter(is_shared).collect::<Vec<_>>() {
        let (block, mut between) = (pad.block(), FxHashMap::default());
        let caught = b.before(pad).phi(pad.ty());
        for call in block.value().users().filter(|user| user.is_instruction()).collect::<Vec<_>>() {
            let own = function.add_block("");
            caught.add_incoming(b.at_end(own).insert(pad.duplicate()), call.block());
            b.jump(block);
            call.set_successor(1, own);
            between.insert(call.block(), own);
        }
        pad.replace_uses(caught);
        pad.erase();
        redirect_phis(&b, block, &between);
    }
    function.run_passes("lower-switch,break-crit-edges,fix-irreducible");
}

/// Gives each loop a preheader, one latch and exits of its own, and closes it with phis.
pub(crate) fn simplify_loops(function: Function) {
    if is_long(function) {
        split_edges_of_loops(function);
    }
    function.run_passes("loop-simplify,lcssa");
}

/// For each block that LLVM adds, it renumbers all that the block dominates.
fn split_edges_of_loops(function: Function) {
    let (cfg, b) = (Cfg::new(function), Builder::new(function.module()));
    for to in (0..cfg.blocks.len()).filter(|&to| cfg.predecessors[to].len() > 1) {
        let crosses = |&&from: &&usize| {
            let enters = cfg.loop_headed_by(to).is_some_and(|id| !cfg[id].contains(from));
            let is_shared = |id: LoopId| {
                !cfg[id].contains(to) && cfg.predecessors[to].iter().take(4).any(|&it| !cfg[id].contains(it))
            };
            let leaves = cfg.loop_of(from).is_some_and(is_shared);
            (enters || leaves) && cfg.terminator(from).is(Op::Br) && cfg.successors[from].len() > 1
        };
        let mut between = FxHashMap::default();
        for &from in cfg.predecessors[to].iter().filter(crosses) {
            let (branch, block) = (cfg.terminator(from), function.add_block(""));
            b.before(branch).at_end(block).jump(cfg.blocks[to]);
            branch.set_successor(usize::from(branch.successors()[1] == cfg.blocks[to]), block);
            between.insert(cfg.blocks[from], block);
        }
        redirect_phis(&b, cfg.blocks[to], &between);
    }
}

/// Tells the phis of a block that some of its edges now come from other blocks.
pub(super) fn redirect_phis(b: &Builder, block: Block, moved: &FxHashMap<Block, Block>) {
    for old in block.phis().filter(|_| !moved.is_empty()).collect::<Vec<_>>() {
        let new = b.before(old).phi(old.ty()).relaxed(old.fast_math());
        old.incoming()
            .into_iter()
            .for_each(|(value, from)| new.add_incoming(value, *moved.get(&from).unwrap_or(&from)));
        old.replace_uses(new);
        old.erase();
    }
}

/// Enough to make a derivative fit to read and to differentiate again. The user's compiler does the rest.
pub(crate) fn finish(derivative: Function) {
    merge_blocks_early(derivative);
    // Nobody reads a long function, and only short loops are reshaped afterwards.
    let if_long = if derivative.blocks().any(is_in_short_loop) { "sroa,early-cse,adce" } else { "sroa" };
    let usual = "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,adce,simplifycfg";
    run(derivative, usual, if_long);
}

/// Whether one or two branches lead back to the block.
fn is_in_short_loop(block: Block) -> bool {
    let targets = |from: Block| from.terminator().filter(|last| last.is(Op::Br)).map(Value::successors);
    targets(block).into_iter().flatten().any(|next| targets(next).is_some_and(|onward| onward.contains(&block)))
}
