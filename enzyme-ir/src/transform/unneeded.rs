//! The stores that a derivative leaves out, because the caller wants only their shadows.

use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::analysis::origins::{Object, ObjectId};
use crate::analysis::overwrites::may_alias;
use crate::analysis::program::{FunctionId, Operation};
use crate::llvm::{MemoryEffects, Op, Value};
use crate::request::{Activity, Mode};
use crate::rule::Role;

/// The stores of floats behind `DuplicatedOnly` arguments, in the request's own function, after
/// which nothing may read that memory. Another pointer argument may, unless one of them is `noalias`.
pub(super) fn stores(analysis: &Analysis<'_>) -> FxHashSet<Value> {
    let (request, origins) = (analysis.request, &analysis.origins);
    let cfg = &analysis.program[FunctionId((request.split && request.mode == Mode::Reverse).into())].cfg;
    let mut unneeded = FxHashSet::default();
    if !request.arguments.contains(&Activity::DuplicatedOnly) || !cfg.is_reducible() {
        return unneeded;
    }
    let is_unwanted = |&object: &ObjectId| matches!(origins.objects[object], Object::Argument(index) if request.arguments[index] == Activity::DuplicatedOnly);
    // One pointer for each set of origins that is read from here on.
    let (mut read, mut sets, mut end) = (Vec::new(), FxHashSet::default(), cfg.blocks.len());
    while end > 0 {
        // In a loop, every instruction follows every other.
        let outermost = cfg.loops_around(end - 1).last();
        let start = outermost.map_or(end - 1, |id| cfg[id].header);
        let all: Vec<Value> = cfg.blocks[start..end].iter().flat_map(|block| block.instructions()).collect();
        for moment in all.chunks(if outermost.is_some() { all.len() } else { 1 }).rev() {
            for &instruction in moment {
                let Some(pointers) = read_pointers(analysis, instruction) else { return unneeded };
                read.extend(pointers.into_iter().filter(|&pointer| sets.insert(origins.set_of(pointer))));
            }
            for &store in moment.iter().filter(|store| store.is(Op::Store) && store.is_plain_access()) {
                let (pointer, objects) = (store.operand(1), origins.of(store.operand(1)));
                if store.operand(0).ty().precision().is_some()
                    && !objects.is_empty()
                    && objects.iter().all(is_unwanted)
                    && !read.iter().any(|&other| may_alias(analysis, pointer, other))
                {
                    unneeded.insert(store);
                }
            }
        }
        end = start;
    }
    unneeded
}

/// None if it may read any memory.
fn read_pointers(analysis: &Analysis<'_>, instruction: Value) -> Option<Vec<Value>> {
    match analysis.program.operation(instruction) {
        None => Some(instruction.operands().filter(|_| instruction.is(Op::Load)).collect()),
        Some(Operation::Rule(applied)) if !instruction.called_function().is_some_and(|callee| callee.has_body()) => {
            let roles = instruction.inputs().into_iter().zip(&applied.effects.operands);
            Some(roles.filter(|(_, role)| matches!(role, Role::Memory { .. })).map(|(input, _)| input).collect())
        }
        Some(_) => (instruction.is_call() && instruction.memory_effects() == MemoryEffects::NONE).then(Vec::new),
    }
}
