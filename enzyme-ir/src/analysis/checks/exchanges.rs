//! Finds blocks of the caller's that change places, as when two vectors are swapped. Their shadows go with them.

use rustc_hash::FxHashSet;

use super::Checker;
use super::queues::Queues;
use crate::analysis::Analysis;
use crate::analysis::addresses::underlying;
use crate::analysis::externals::External;
use crate::analysis::induction::base_and_offset;
use crate::analysis::origins::Object;
use crate::analysis::program::Body;
use crate::analysis::vectors::loads_in;
use crate::error::Problem;
use crate::llvm::{Op, Value};
use crate::request::Mode;

/// A write that takes a pointer from a place which is then given another.
struct Move {
    write: Value,
    from: Value,
    to: Value,
}

impl Checker<'_, '_> {
    pub(super) fn exchanges(&mut self, queues: &Queues<'_, '_>) {
        let (analysis, program) = (self.analysis, &self.analysis.program);
        let moves: Vec<Move> = program.bodies.iter().flat_map(|body| moves_in(analysis, queues, body)).collect();
        let is_callers = |pointer: Value| {
            let objects = analysis.origins.of(pointer);
            analysis.leads_to_caller(pointer) && !objects.iter().any(|&it| analysis.origins.objects[it].is_own())
        };
        let is_global = |pointer: Value| {
            let objects = analysis.origins.of(pointer);
            !objects.is_empty() && objects.iter().all(|&it| matches!(analysis.origins.objects[it], Object::Global(_)))
        };
        // The shadow of a global's block lasts only as long as the request.
        if let Some(taken) = moves.iter().find(|it| is_global(it.from) && is_callers(it.to))
            && analysis.has_workspace(analysis.origins.of(taken.write.operand(0)))
        {
            let message = "a block is moved from a global variable to a duplicated argument";
            self.refuse(Problem::Unsupported, message, taken.write, "copy the elements, or pass both as arguments");
        }
        // A growing container moves its elements to a new block in their order.
        let is_running = |pointer: Value| underlying(pointer).is(Op::Phi);
        let is_displaced = |it: &&Move| {
            let is_relocated = is_running(it.from) && is_running(it.to) && !analysis.leads_to_caller(it.to);
            analysis.leads_to_caller(it.from) && analysis.is_visible(it.to) && !is_relocated
        };
        if let Some(found) = moves.iter().find(is_displaced)
            && analysis.request.mode == Mode::Reverse
        {
            let message = "blocks of the caller's may change places, and their seeds and gradients go with them";
            let help =
                "keep the addresses of the shadows' blocks from before the call, or let the function copy the elements";
            self.findings.warnings.push(program.diagnose(Problem::NoDerivative, message, found.write).help(help));
        }
    }
}

/// Only those of arrays with active floats count. The nodes of a list are relinked all the time.
fn moves_in(analysis: &Analysis<'_>, queues: &Queues<'_, '_>, body: &Body) -> Vec<Move> {
    let (program, cells) = (&analysis.program, &analysis.cells);
    let place = |pointer: Value, within: i64| {
        let (base, offset) = base_and_offset(program.module, pointer);
        (base, offset + within)
    };
    // Its chunks keep their order when their table is moved.
    let is_in_deque = |cell| cells.target(cell).is_some_and(|node| queues.is_chunk(node));
    let holds_array = |write: Value| {
        let (to, bytes) = analysis.written_range(write);
        let is_array = |cell| {
            let layout = cells.behind_cell(cell);
            let is_active = || analysis.origins.sets[cell].iter().any(|&it| analysis.activity.active_objects[it]);
            // Floats that go through a union with a pointer look like one.
            let is_number = cells.behind(to, bytes).has_union() && !analysis.has_callers_records(to);
            layout.has_float() && !layout.has_pointer() && !is_number && (is_active() || analysis.leads_to_active(to))
        };
        match analysis.program.external(write) {
            Some(External::Copy { may_overlap: true }) => {
                cells.pointers_copied_by(write).into_iter().any(|cell| is_array(cell) && !is_in_deque(cell))
            }
            _ => cells.pointer_cell_at(to, 0).filter(|_| bytes >= Some(8)).is_some_and(is_array),
        }
    };
    let writes: Vec<Value> = body
        .cfg
        .instructions()
        .filter(|&it| analysis.is_write(it) && program.returns_after(it) && holds_array(it))
        .collect();
    let written: FxHashSet<_> = writes.iter().map(|&write| place(analysis.written_range(write).0, 0)).collect();
    let moved = |&write: &Value| {
        let to = analysis.written_range(write).0;
        let sources = match program.external(write) {
            // Emptying a vector copies its start to its end.
            None if analysis.vectors.member_at(cells, to, 0).is_some_and(|member| member != 0) => Vec::new(),
            None => loads_in(write.operand(0), false),
            Some(External::Fill) => Vec::new(),
            Some(_) => vec![(write.operand(1), 0)],
        };
        let is_vacated = |&(from, within): &(Value, i64)| {
            written.contains(&place(from, within)) && place(from, within) != place(to, 0)
        };
        // Elements move along their array, as when the first is removed.
        let is_shift = program.external(write) == Some(External::Copy { may_overlap: true })
            && analysis.leads_to_caller(to)
            && analysis.origins.of(to) == analysis.origins.of(write.operand(1));
        sources.into_iter().find(|source| is_shift || is_vacated(source)).map(|(from, _)| Move { write, from, to })
    };
    writes.iter().filter_map(moved).collect()
}
