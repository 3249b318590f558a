//! Finds the results of Rust's `format!` that go to the caller. A library has made their blocks, so their shadows have
//! none of their own, and dropping both would free one block twice.

use rustc_hash::FxHashSet;

use super::Checker;
use crate::analysis::addresses::underlying;
use crate::analysis::cells::{CellId, NodeId};
use crate::analysis::externals::{External, RUST_STRING_BYTES};
use crate::analysis::origins::FOREIGN;
use crate::error::Problem;
use crate::llvm::{Op, Value};

impl Checker<'_, '_> {
    pub(super) fn formatted_strings(&mut self) {
        let (analysis, program, cells) = (self.analysis, &self.analysis.program, &self.analysis.cells);
        let formats = |call: &Value| {
            matches!(program.external(*call), Some(External::Manage { .. }))
                && call.called_function().is_some_and(|callee| callee.name().contains("3fmt"))
        };
        let objects = program.instructions().filter(formats).flat_map(|call| program.managed_objects(call));
        let strings = objects.filter(|&(it, bytes)| bytes == RUST_STRING_BYTES && underlying(it).is(Op::Alloca));
        let texts: FxHashSet<NodeId> =
            strings.filter_map(|(string, _)| cells.target(cells.pointer_cell_at(string, 8)?)).collect();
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
            self.refuse(Problem::Unsupported, message, write, "give it a copy: `format!(..).as_str().to_owned()`");
        }
    }
}
