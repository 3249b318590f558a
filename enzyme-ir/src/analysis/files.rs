//! Finds active values that a Fortran function writes to a file or a string and reads back, without their derivatives.

use super::Analysis;
use super::addresses::underlying;
use super::externals::OWN_WRITER;
use super::graph;
use crate::error::{Diagnostic, Problem};
use crate::llvm::Value;

const PREFIX: &str = "_FortranAio";

/// The call that begins a `READ` or a `WRITE`.
#[derive(Clone, Copy)]
struct Statement {
    begin: Value,
    is_unformatted: bool,
    /// The unit's number, or the address of an internal file.
    unit: Value,
}

impl Statement {
    fn new(begin: Value) -> Option<Statement> {
        let name = begin.called_function()?.name();
        let kind = name.strip_prefix(PREFIX)?.strip_prefix("Begin")?;
        let place = match kind.trim_end_matches("Input").trim_end_matches("Output") {
            "ExternalFormatted" => 3,
            "ExternalList" | "Unformatted" | "InternalList" | "InternalFormatted" => 0,
            _ => return None,
        };
        let unit = begin.arguments().get(place).copied()?;
        let unit = if unit.ty().is_pointer() { underlying(unit) } else { unit };
        Some(Statement { begin, is_unformatted: kind.starts_with("Unformatted"), unit })
    }
}

impl Analysis<'_> {
    /// Errors where the file is the same, and warnings where it may be.
    pub(super) fn check_files(&self) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
        let (mut writes, mut reads) = (Vec::new(), Vec::new());
        for call in self.program.instructions().filter(|&call| self.program.external(call).is_some()) {
            let name = call.called_function().map(|callee| callee.name()).unwrap_or_default();
            let is = |start: &str, name: &str| name.strip_prefix(PREFIX).is_some_and(|rest| rest.starts_with(start));
            if is("Output", &name) && call.arguments().into_iter().skip(1).any(|item| self.is_varied_item(item)) {
                writes.extend(Statement::new(call.operand(0)));
            } else if name.strip_prefix(OWN_WRITER).is_some_and(|real| is("Input", real))
                && self.is_wanted_item(call.operand(0))
            {
                reads.extend(Statement::new(call.operand(4)));
            }
        }
        let (mut errors, mut warnings) = (Vec::new(), Vec::new());
        for read in reads {
            let earlier: Vec<_> = writes.iter().filter(|write| self.may_feed(**write, read)).collect();
            let report = |verb: &str| {
                let message = format!(
                    "active values are written to a file or a string and {verb}, which drops their derivatives"
                );
                let help = "keep them in an array, or read in a function that is declared inactive";
                self.program.diagnose(Problem::NoDerivative, message, read.begin).help(help)
            };
            let is_local = |write: &Statement| write.begin.function() == read.begin.function();
            if earlier.iter().any(|write| write.unit == read.unit && is_local(write)) {
                errors.push(report("read back"));
            } else if earlier.iter().any(|write| write.unit == read.unit || read.is_unformatted) {
                warnings.push(report("may be read back"));
            }
        }
        (errors, warnings)
    }

    /// An item is a number, or a descriptor.
    fn is_varied_item(&self, item: Value) -> bool {
        let objects = if item.ty().is_pointer() { self.origins.reachable(&self.cells, item) } else { Vec::new() };
        self.activity.varied_by(item).is_some() || objects.into_iter().any(|object| self.activity.is_varied(object))
    }

    fn is_wanted_item(&self, place: Value) -> bool {
        self.origins.of(place).iter().any(|&object| self.activity.is_wanted(object))
            && self.cells.behind(place, Some(8)).has_float()
    }

    fn may_feed(&self, write: Statement, read: Statement) -> bool {
        let are_apart = write.unit.is_constant() && read.unit.is_constant() && write.unit != read.unit;
        if are_apart || write.is_unformatted != read.is_unformatted {
            return false;
        }
        if write.begin.function() != read.begin.function() {
            return true;
        }
        let cfg = &self.program[self.program.owner(read.begin)].cfg;
        let later = graph::reach(&cfg.successors, cfg.successors[cfg.block_of(write.begin)].iter().copied());
        later[cfg.block_of(read.begin)].is_some()
            || std::iter::successors(Some(write.begin), |each| each.next()).any(|each| each == read.begin)
    }
}
