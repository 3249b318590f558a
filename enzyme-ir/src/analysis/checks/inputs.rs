//! Warns of reverse mode's traps in a container of the caller's that changes its size.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Analysis;
use crate::analysis::cells::NodeId;
use crate::analysis::cfg::BlockId;
use crate::analysis::externals::External;
use crate::analysis::induction::gep_offset;
use crate::analysis::origins::{Object, ObjectId};
use crate::analysis::program::FunctionId;
use crate::error::{Diagnostic, Problem};
use crate::llvm::{Op, Value};
use crate::request::Mode;

struct Inputs<'a, 'r> {
    analysis: &'a Analysis<'r>,
    /// The objects from which active values are read.
    read: FxHashSet<ObjectId>,
    /// The first block of the top function that can come after such a read.
    first_reads: FxHashMap<NodeId, BlockId>,
    /// The kinds of the caller's blocks that are written where they are.
    written: FxHashSet<NodeId>,
}

pub(super) fn warnings(analysis: &Analysis<'_>) -> Vec<Diagnostic> {
    let program = &analysis.program;
    // What Rust lends by `&` is never freed, and what it lends by `&mut` has a check of its own.
    if analysis.request.mode != Mode::Reverse || crate::rust::fixed::is_demanded(program.top().original) {
        return Vec::new();
    }
    let (inputs, mut seen) = (Inputs::new(analysis), FxHashSet::default());
    let live = || program.instructions().filter(|&instruction| program.returns_after(instruction));
    let grown = live().filter_map(|store| {
        let message = "a container of a duplicated argument may grow";
        let help = "let the function grow a copy of an input; write zeros to all the capacity of an output's shadow";
        let input = inputs.grown_by(store)?;
        let warning = program.diagnose(Problem::NoDerivative, message, store).help(help);
        let warning = warning.note("its old block may be freed, and the gradient by its contents with it");
        Some((input, warning.note("what its shadow holds beyond its end counts as seeds")))
    });
    let freed = live().filter_map(|call| {
        let (object, is_read) = inputs.freed_by(call)?;
        let (lost, help) = match is_read {
            true => {
                ("the gradient by its contents", "if it is an input, let the function grow or replace a copy of it")
            }
            false => ("its seeds", "if it is an output, let the function write its elements rather than replace it"),
        };
        let message = format!("memory of a duplicated argument may be freed, and {lost} with it");
        Some((object, program.diagnose(Problem::NoDerivative, message, call).help(help)))
    });
    // A container does either in many places.
    grown.chain(freed).filter(|&(input, _)| seen.insert(input)).map(|(_, warning)| warning).collect()
}

impl<'a, 'r> Inputs<'a, 'r> {
    fn new(analysis: &'a Analysis<'r>) -> Self {
        let (program, cfg) = (&analysis.program, &analysis.program.top().cfg);
        let mut inputs = Inputs {
            analysis,
            read: FxHashSet::default(),
            first_reads: FxHashMap::default(),
            written: FxHashSet::default(),
        };
        let destinations = program.instructions().flat_map(|write| program.written_pointers(write));
        let is_in_block = |&pointer: &Value| {
            analysis
                .origins
                .of(pointer)
                .iter()
                .any(|&object| matches!(analysis.origins.objects[object], Object::Beyond(_)))
        };
        inputs
            .written
            .extend(destinations.filter(is_in_block).flat_map(|pointer| analysis.cells.nodes_behind(pointer)));
        for read in program.instructions() {
            let source = match program.external(read) {
                Some(_) if analysis.activity.passes_through(read).is_some() => read.operand(1),
                None if read.is(Op::Load) && analysis.is_active(read) => read.operand(0),
                _ => continue,
            };
            let block = if program.owner(read) == FunctionId::TOP { cfg.block_of(read) } else { 0 };
            let start = cfg.loops_around(block).last().map_or(block, |outermost| cfg[outermost].header);
            inputs.read.extend(analysis.origins.of(source));
            for node in analysis.cells.nodes_behind(source) {
                inputs.first_reads.entry(node).and_modify(|first| *first = start.min(*first)).or_insert(start);
            }
        }
        inputs
    }

    /// The caller's memory whose end a store moves by one element, in a container of C++'s. Those do not clear their spare capacity.
    fn grown_by(&self, store: Value) -> Option<ObjectId> {
        let analysis = self.analysis;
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
        objects.iter().copied().find(|&object| analysis.is_callers(object) && self.is_block(object))
    }

    /// The caller's floats that a call may free, and whether they may have been read. If they are not, and are
    /// also written in place, they are freed only for being too few, and no seeds are lost.
    fn freed_by(&self, call: Value) -> Option<(ObjectId, bool)> {
        let (analysis, program) = (self.analysis, &self.analysis.program);
        let pointer = (program.external(call) == Some(External::Free)).then(|| call.operand(0))?;
        // An argument itself is seldom freed, but often shares a cell with blocks that are.
        let (freed, nodes) = (analysis.origins.of(pointer), analysis.cells.nodes_behind(pointer));
        let is_likely = |object: ObjectId| match analysis.origins.objects[object] {
            Object::Beyond(_) => self.is_block(object),
            _ => freed.len() == 1,
        };
        let object = freed.iter().copied().find(|&object| analysis.is_callers(object) && is_likely(object))?;
        let is_top = program.owner(call) == FunctionId::TOP;
        let is_earlier = |&first: &BlockId| !is_top || first <= program.top().cfg.block_of(call);
        let is_read =
            self.read.contains(&object) && nodes.iter().filter_map(|it| self.first_reads.get(it)).any(is_earlier);
        let is_replaced = !nodes.iter().any(|node| self.written.contains(node));
        (analysis.cells.behind(pointer, None).has_float() && (is_read || is_replaced)).then_some((object, is_read))
    }

    /// Floats that have come to share a cell with pointers look like a union, from which a block could be read.
    fn is_block(&self, object: ObjectId) -> bool {
        let analysis = self.analysis;
        let Object::Beyond(index) = analysis.origins.objects[object] else { return false };
        let layout = analysis.cells.behind(analysis.program.top().function.parameters()[index], None);
        analysis.element_of(index).is_none() && layout.runs.iter().any(|run| run.field.pointer && !run.field.is_union())
    }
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
