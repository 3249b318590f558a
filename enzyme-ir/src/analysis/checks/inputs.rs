//! Warns of reverse mode's two traps in a container of the caller's that changes its size.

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
        let message = "memory of a duplicated argument may be freed, and the gradient by its contents with it";
        let help = "if it is an input, let the function grow or replace a copy of it";
        Some((inputs.freed_by(call)?, program.diagnose(Problem::NoDerivative, message, call).help(help)))
    });
    // A container does either in many places.
    grown.chain(freed).filter(|&(input, _)| seen.insert(input)).map(|(_, warning)| warning).collect()
}

impl<'a, 'r> Inputs<'a, 'r> {
    fn new(analysis: &'a Analysis<'r>) -> Self {
        let (program, cfg) = (&analysis.program, &analysis.program.top().cfg);
        let mut inputs = Inputs { analysis, read: FxHashSet::default(), first_reads: FxHashMap::default() };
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
        let end = store.is(Op::Store).then(|| store.operand(0)).filter(|end| end.is(Op::Gep))?;
        gep_offset(analysis.program.module, end).1.is_empty().then_some(())?;
        let is_new = |&object: &ObjectId| match analysis.origins.objects[object] {
            Object::Heap(call) => call.called_function().is_some_and(|callee| callee.name().starts_with("_Znw")),
            _ => false,
        };
        let objects = analysis.origins.of(end);
        let has_floats = || {
            let layout = analysis.cells.behind(end, None);
            layout.has_float() && !layout.has_union()
        };
        (analysis.leads_to_caller(store.operand(1)) && objects.iter().any(is_new) && has_floats()).then_some(())?;
        objects.iter().copied().find(|&object| analysis.is_callers(object) && self.is_block(object))
    }

    /// The input that a call may free after it has been read.
    fn freed_by(&self, call: Value) -> Option<ObjectId> {
        let (analysis, program) = (self.analysis, &self.analysis.program);
        let pointer = (program.external(call) == Some(External::Free)).then(|| call.operand(0))?;
        let block =
            if program.owner(call) == FunctionId::TOP { program.top().cfg.block_of(call) } else { BlockId::MAX };
        let is_read = |node: &NodeId| self.first_reads.get(node).is_some_and(|&first| first <= block);
        // An argument itself is seldom freed, but often shares a cell with blocks that are.
        let freed = analysis.origins.of(pointer);
        let is_likely = |object: ObjectId| match analysis.origins.objects[object] {
            Object::Beyond(_) => self.is_block(object),
            _ => freed.len() == 1,
        };
        let is_input =
            |&object: &ObjectId| analysis.is_callers(object) && self.read.contains(&object) && is_likely(object);
        let has_floats = || analysis.cells.behind(pointer, None).has_float();
        freed
            .iter()
            .copied()
            .find(is_input)
            .filter(|_| has_floats() && analysis.cells.nodes_behind(pointer).iter().any(is_read))
    }

    /// Floats that have come to share a cell with pointers look like a union, from which a block could be read.
    fn is_block(&self, object: ObjectId) -> bool {
        let analysis = self.analysis;
        let Object::Beyond(index) = analysis.origins.objects[object] else { return false };
        let layout = analysis.cells.behind(analysis.program.top().function.parameters()[index], None);
        analysis.element_of(index).is_none() && layout.runs.iter().any(|run| run.field.pointer && !run.field.is_union())
    }
}
