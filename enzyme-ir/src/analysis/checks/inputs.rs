//! Warns where reverse mode may lose or misread the seeds of a container that changes its size.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::queues::Queues;
use crate::analysis::Analysis;
use crate::analysis::externals::External;
use crate::analysis::heirs::{Fate, Inputs};
use crate::analysis::induction::gep_offset;
use crate::analysis::origins::{Object, ObjectId};
use crate::error::{Diagnostic, Problem};
use crate::llvm::{Op, Value};
use crate::request::Mode;

pub(super) fn warnings(analysis: &Analysis<'_>, queues: &Queues<'_, '_>) -> Vec<Diagnostic> {
    let (program, heirs) = (&analysis.program, &analysis.heirs);
    // What Rust lends by `&` is never freed, and what it lends by `&mut` has a check of its own.
    if analysis.request.mode != Mode::Reverse || crate::rust::fixed::is_demanded(program.top().original) {
        return Vec::new();
    }
    let (inputs, mut seen) = (LazyCell::new(|| Inputs::new(analysis)), FxHashSet::default());
    let live = || program.instructions().filter(|&instruction| program.returns_after(instruction));
    let moved = live().filter_map(|instruction| {
        let message =
            "a queue of a duplicated argument may move on, while its seeds and gradients stay in their places";
        let help = "let the function work on a copy of an input, and write the elements of an output in place";
        let input = blocks_beside(analysis, queues.moved_by(instruction)?)?;
        let warning = program.diagnose(Problem::NoDerivative, message, instruction).help(help);
        Some((input, warning.note("its shadow shows them shifted, and what it holds beyond its ends counts as seeds")))
    });
    let grown = live().filter(|&store| !heirs.logs_vector(store)).filter_map(|store| {
        let message = "a container of a duplicated argument may grow";
        let help = "let the function grow a copy of an input; write zeros to all the capacity of an output's shadow";
        let input = grown_by(analysis, store).or_else(|| filled_by(analysis, store))?;
        let warning = program.diagnose(Problem::NoDerivative, message, store).help(help);
        let warning = warning.note("its old block may be freed, and the gradient by its contents with it");
        Some((input, warning.note("what its shadow holds beyond its end counts as seeds")))
    });
    let freed = live().filter(|&call| program.external(call) == Some(External::Free)).filter_map(|call| {
        let replaced = || {
            let is_input = |&object: &ObjectId| analysis.is_callers(object) && analysis.is_block(object);
            let has_floats = analysis.cells.behind(call.operand(0), None).has_float();
            analysis.origins.of(call.operand(0)).iter().copied().find(is_input).filter(|_| has_floats)
        };
        let (object, message, help) = match heirs.fates.get(&call) {
            Some(Fate::Inherited) => return None,
            Some(Fate::Padded) => (
                replaced()?,
                "a block of a duplicated argument may grow or be replaced, and its spare bytes count as seeds",
                "if its contents may grow, zero all of its shadow, spare capacity included, as `calloc` does",
            ),
            Some(Fate::Linked) => (
                replaced()?,
                "linked blocks of a duplicated argument may be freed and replaced, and their seeds go by place, not by key",
                "if they are the nodes of a map, let the function assign to its values and keep its keys",
            ),
            Some(Fate::Lost) => (
                replaced()?,
                "memory of a duplicated argument may be freed and replaced, and its seeds and gradient lost",
                "let the function write the elements of an output in place, and work on a copy of an input",
            ),
            None => (
                inputs.freed_by(call).filter(|&(_, is_read)| is_read && analysis.is_certain[program.owner(call).0])?.0,
                "memory of a duplicated argument may be freed, and the gradient by its contents with it",
                "if it is an input, let the function work on a copy of it",
            ),
        };
        let mut warning = program.diagnose(Problem::NoDerivative, message, call).help(help);
        if heirs.fates.get(&call) == Some(&Fate::Lost) {
            warning = warning.note("in a hash table, what the shadow's empty buckets hold counts as seeds of new keys");
        }
        Some((object, warning))
    });
    // A container does either in many places.
    moved.chain(grown).chain(freed).filter(|&(input, _)| seen.insert(input)).map(|(_, warning)| warning).collect()
}

/// The blocks of the duplicated argument into which a pointer may lead.
fn blocks_beside(analysis: &Analysis<'_>, pointer: Value) -> Option<ObjectId> {
    let origins = &analysis.origins;
    let holder = origins.of(pointer).iter().find(|&&object| analysis.is_callers(object))?;
    let (Object::Argument(index) | Object::Beyond(index)) = origins.objects[*holder] else { return None };
    origins.objects.iter().position(|&it| matches!(it, Object::Beyond(beyond) if beyond == index))
}

/// The caller's memory to which a store appends within its capacity, in Rust.
fn filled_by(analysis: &Analysis<'_>, store: Value) -> Option<ObjectId> {
    let block = analysis.buffers.filled_by(&analysis.cells, store)?;
    blocks_beside(analysis, store.operand(1)).filter(|_| analysis.cells.behind_cell(block).has_float())
}

/// The caller's memory whose end a store moves by one element, in a container of C++'s. Those do not clear their spare capacity.
fn grown_by(analysis: &Analysis<'_>, store: Value) -> Option<ObjectId> {
    let end = store.is(Op::Store).then(|| store.operand(0)).filter(|end| end.ty().is_pointer())?;
    let cell = |pointer: Value| analysis.cells.pointer_cell_at(pointer, 0);
    let is_old_end = |load: Value| load.is(Op::Load) && cell(load.operand(0)) == cell(store.operand(1));
    let advances = |next: Value| {
        next.is(Op::Gep)
            && matches!(gep_offset(analysis.program.module, next), (1.., indices) if indices.is_empty())
            && arms(next.operand(0)).any(is_old_end)
    };
    let is_new = |&object: &ObjectId| match analysis.origins.objects[object] {
        Object::Heap(call) => call.called_function().is_some_and(|callee| callee.name().starts_with("_Znw")),
        _ => false,
    };
    let objects = analysis.origins.of(end);
    let has_floats = || {
        let layout = analysis.cells.behind(end, None);
        layout.has_float() && !layout.has_union()
    };
    (analysis.leads_to_caller(store.operand(1))
        && objects.iter().any(is_new)
        && arms(end).any(advances)
        && has_floats())
    .then_some(())?;
    objects.iter().copied().find(|&object| analysis.is_callers(object) && analysis.is_block(object))
}

/// A value, and some of those that it may be if it is a phi.
fn arms(value: Value) -> impl Iterator<Item = Value> {
    const DEPTH: usize = 4;
    const WIDTH: usize = 16;
    let merged = |values: &Vec<Value>| {
        Some(values.iter().filter(|value| value.is(Op::Phi)).flat_map(|phi| phi.operands()).take(WIDTH).collect())
    };
    std::iter::successors(Some(vec![value]), merged).take(DEPTH).flatten()
}
