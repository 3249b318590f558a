//! What the function does with the caller's blocks before it frees them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Analysis;
use crate::analysis::cells::NodeId;
use crate::analysis::cfg::{BlockId, Cfg};
use crate::analysis::origins::{Object, ObjectId};
use crate::analysis::program::FunctionId;
use crate::llvm::{Op, Value};

pub(crate) struct Inputs<'a, 'r> {
    analysis: &'a Analysis<'r>,
    /// The objects from which active values are read.
    read: FxHashSet<ObjectId>,
    /// The first block of the top function that can come after such a read.
    first_reads: FxHashMap<NodeId, BlockId>,
    /// The kinds of the caller's blocks that are written where they are.
    written: FxHashSet<(ObjectId, NodeId)>,
    /// The block in which the top function returns.
    end: Option<BlockId>,
}

impl<'a, 'r> Inputs<'a, 'r> {
    pub fn new(analysis: &'a Analysis<'r>) -> Self {
        let (program, cfg) = (&analysis.program, &analysis.program.top().cfg);
        let mut inputs = Inputs {
            analysis,
            read: FxHashSet::default(),
            first_reads: FxHashMap::default(),
            written: FxHashSet::default(),
            end: (0..cfg.blocks.len()).rfind(|&block| cfg.terminator(block).is(Op::Ret)),
        };
        let destinations = program.instructions().flat_map(|write| program.written_pointers(write));
        for pointer in destinations {
            let is_beyond = |&&object: &&ObjectId| matches!(analysis.origins.objects[object], Object::Beyond(_));
            for &object in analysis.origins.of(pointer).iter().filter(is_beyond) {
                inputs.written.extend(analysis.cells.nodes_behind(pointer).into_iter().map(|node| (object, node)));
            }
        }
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

    /// The caller's floats that a free may release, and whether they may have been read. If they are not, and are
    /// also written in place, a free on some condition is for their being too few, and no seeds are lost.
    pub fn freed_by(&self, call: Value) -> Option<(ObjectId, bool)> {
        let (analysis, program) = (self.analysis, &self.analysis.program);
        let pointer = call.operand(0);
        // An argument itself is seldom freed, but often shares a cell with blocks that are.
        let (freed, nodes) = (analysis.origins.of(pointer), analysis.cells.nodes_behind(pointer));
        let is_likely = |object: ObjectId| match analysis.origins.objects[object] {
            Object::Beyond(_) => analysis.is_block(object),
            _ => freed.len() == 1,
        };
        let object = freed.iter().copied().find(|&object| analysis.is_callers(object) && is_likely(object))?;
        let is_top = program.owner(call) == FunctionId::TOP;
        let is_earlier = |&first: &BlockId| !is_top || first <= program.top().cfg.block_of(call);
        let is_read =
            self.read.contains(&object) && nodes.iter().filter_map(|it| self.first_reads.get(it)).any(is_earlier);
        let is_replaced = !nodes.iter().any(|&node| self.written.contains(&(object, node)))
            || is_top && !depends_on_size(&program.top().cfg, self.end, call);
        (analysis.cells.behind(pointer, None).has_float() && (is_read || is_replaced)).then_some((object, is_read))
    }
}

/// Whether anything but a test of a pointer decides if an instruction runs.
fn depends_on_size(cfg: &Cfg, end: Option<BlockId>, instruction: Value) -> bool {
    let tests_pointer = |branch: Value| {
        branch.is(Op::Br)
            && branch.operands().next().is_some_and(|it| it.is(Op::ICmp) && it.operand(0).ty().is_pointer())
    };
    let block = cfg.block_of(instruction);
    let is_certain = |block: BlockId| end.is_some_and(|end| cfg.dominators.is_above(block, end));
    let above = cfg.dominators.parent(block);
    !is_certain(if cfg.predecessors[block] == [above] && tests_pointer(cfg.terminator(above)) { above } else { block })
}

impl Analysis<'_> {
    /// Floats that have come to share a cell with pointers look like a union, from which a block could be read.
    pub fn is_block(&self, object: ObjectId) -> bool {
        let Object::Beyond(index) = self.origins.objects[object] else { return false };
        let layout = self.cells.behind(self.program.top().function.parameters()[index], None);
        self.element_of(index).is_none() && layout.runs.iter().any(|run| run.field.pointer && !run.field.is_union())
    }
}
