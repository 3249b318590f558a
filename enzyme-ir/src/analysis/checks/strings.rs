//! Finds the results of Rust's `format!` that go to the caller. A library has made their blocks, so their shadows have
//! none of their own, and dropping both would free one block twice. That is left only where the module
//! does not show its allocator, with which `examine` has the text copied.

use rustc_hash::FxHashSet;

use super::Checker;
use crate::analysis::Analysis;
use crate::analysis::cells::{CellId, NodeId};
use crate::analysis::externals::{External, RUST_STRING_BYTES};
use crate::analysis::origins::FOREIGN;
use crate::error::Problem;
use crate::llvm::{Op, Value};

impl Analysis<'_> {
    /// The `String`s into which a library formats.
    pub fn formatted_strings(&self) -> impl Iterator<Item = Value> {
        let formats = |call: &Value| {
            matches!(self.program.external(*call), Some(External::Manage { .. }))
                && call.called_function().is_some_and(|callee| callee.name().contains("3fmt"))
        };
        let objects = self.program.instructions().filter(formats).flat_map(|call| self.program.managed_objects(call));
        objects.filter(|&(_, bytes)| bytes == RUST_STRING_BYTES).map(|it| it.0)
    }
}

impl Checker<'_, '_> {
    pub(super) fn shared_text(&mut self) {
        let (analysis, program, cells) = (self.analysis, &self.analysis.program, &self.analysis.cells);
        let texts: FxHashSet<NodeId> =
            analysis.formatted_strings().filter_map(|string| cells.target(cells.pointer_cell_at(string, 8)?)).collect();
        let is_text = |cell: CellId| {
            cells.target(cell).is_some_and(|it| texts.contains(&it)) && analysis.origins.sets[cell].contains(&FOREIGN)
        };
        let hands_out = |&write: &Value| {
            let (to, bytes) = analysis.written_range(write);
            let is_own = match write.is(Op::Store) {
                true => analysis.origins.of(write.operand(0)).contains(&FOREIGN),
                false => write.operand(1).ty().is_pointer() && !analysis.is_visible(write.operand(1)),
            };
            is_own && analysis.is_visible(to) && cells.pointer_cells(to, bytes).into_iter().any(is_text)
        };
        let writes = || program.instructions().filter(|&it| analysis.is_write(it) && program.returns_after(it));
        if !texts.is_empty()
            && let Some(write) = writes().find(hands_out)
        {
            let message = "the result of `format!` goes to a duplicated argument, whose shadow would share its block";
            self.refuse(Problem::Unsupported, message, write, "set that member outside the function");
        }
    }
}
