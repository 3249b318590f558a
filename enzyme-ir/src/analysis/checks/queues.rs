//! Recognises the queues of the caller's that move on: Rust's `VecDeque`, and libstdc++'s `std::deque` by its chunks.

use std::ops::RangeInclusive;

use crate::analysis::Analysis;
use crate::analysis::buffers::{Buffer, POSITION};
use crate::analysis::cells::{Layout, NodeId};
use crate::analysis::induction::gep_offset;
use crate::analysis::vectors::sources;
use crate::llvm::{Op, Value};

/// In bytes. As many elements go into a chunk as fit into 512.
const CHUNK: RangeInclusive<i64> = 257..=512;
/// An iterator leads to its element and to both ends of its chunk.
const POINTERS_OF_ITERATOR: usize = 3;

pub(super) struct Queues<'a, 'r> {
    analysis: &'a Analysis<'r>,
    chunks: Vec<NodeId>,
}

impl<'a, 'r> Queues<'a, 'r> {
    pub fn new(analysis: &'a Analysis<'r>) -> Self {
        let (program, cells) = (&analysis.program, &analysis.cells);
        let block = |call: Value| {
            let (block, size) = match call.called_function()?.name().as_str() {
                "_Znwm" => (call, call.operand(0)),
                "_ZdlPvm" => (call.operand(0), call.operand(1)),
                _ => return None,
            };
            CHUNK.contains(&size.as_int()?).then_some(block)
        };
        let mut chunks: Vec<NodeId> =
            program.instructions().filter_map(block).flat_map(|it| cells.nodes_behind(it)).collect();
        chunks.sort_unstable();
        chunks.dedup();
        let arguments = program.top().function.parameters().into_iter().filter(|_| !chunks.is_empty());
        let holders: Vec<NodeId> =
            arguments.flat_map(|it| [cells.nodes_behind(it), cells.nodes_beyond(it)].concat()).collect();
        let iterates = |holder: NodeId, chunk: NodeId| {
            cells.links(holder).filter(|link| link.1 == Some(chunk)).count() >= POINTERS_OF_ITERATOR
        };
        chunks.retain(|&chunk| holders.iter().any(|&holder| iterates(holder, chunk)));
        Queues { analysis, chunks }
    }

    pub fn is_chunk(&self, node: NodeId) -> bool {
        self.chunks.contains(&node)
    }

    /// A pointer into the queue whose head an instruction moves, or from which it frees a chunk.
    pub fn moved_by(&self, instruction: Value) -> Option<Value> {
        let (analysis, cells) = (self.analysis, &self.analysis.cells);
        let is_in_chunk = |pointer: Value| cells.nodes_behind(pointer).into_iter().any(|node| self.is_chunk(node));
        let has_adjoints = |elements: Layout| elements.has_float() || elements.has_pointer();
        if !instruction.is(Op::Store) {
            let chunk = (instruction.called_function()?.name() == "_ZdlPvm").then(|| instruction.operand(0))?;
            return (is_in_chunk(chunk) && has_adjoints(cells.behind(chunk, None))).then_some(chunk);
        }
        let (value, head) = (instruction.operand(0), instruction.operand(1));
        let steps_back = |it: Value| it.is(Op::Gep) && gep_offset(analysis.program.module, it).0 < 0;
        let elements = if value.ty().is_pointer() {
            (is_in_chunk(value) && sources(value, false).into_iter().any(steps_back))
                .then(|| cells.behind(value, None))?
        } else {
            (analysis.buffers.with_member_at(cells, (head, 0), POSITION)? == Buffer::Ring).then_some(())?;
            cells.behind_cell(cells.pointer_cell_at(head, -POSITION)?)
        };
        has_adjoints(elements).then_some(head)
    }
}
