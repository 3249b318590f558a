//! The parallel constructs that have no derivative.

use super::binds_to_team;
use super::openmp::{Entry, entry_of};
use crate::analysis::Analysis;
use crate::analysis::activity::Shadowing;
use crate::analysis::program::Operation;
use crate::error::{Diagnostic, Problem};
use crate::llvm::Value;
use crate::prepare::atomics::{self, Part};
use crate::prepare::openmp::is_region;

impl Analysis<'_> {
    /// A task may reach active globals in code that we do not see, so it is refused whatever its arguments.
    pub(in crate::analysis) fn refuse_parallel(&self, instruction: Value) -> Option<Diagnostic> {
        let is_private = |value: &Value| {
            let is_local = value.is_thread_local() && self.threads.is_parallel(self.program.owner(instruction));
            (is_local || value.is_constant() && entry_of(instruction) == Some(Entry::OwnCopy))
                && self.shadowing(*value) != Shadowing::Never
        };
        let (message, help) = if let Some(Entry::Refused(what)) = entry_of(instruction) {
            (
                format!("{what} cannot be differentiated"),
                "docs/parallel.md lists the constructs that can; if no derivative passes here, declare the function inactive",
            )
        } else if let Some(variable) = instruction.operands().find(is_private) {
            (
                format!(
                    "`{}` is `threadprivate` or thread-local, and holds active values in a parallel region",
                    variable.name()
                ),
                "declare the variable inside the region, or make it `private`",
            )
        } else if self.request.is_split_forward() && self.needs_team(instruction) {
            ("split forward mode does not support OpenMP".into(), "use `__enzyme_fwddiff`")
        } else if self.request.error_estimate
            && atomics::part(instruction) == Some(Part::Begin { only_adds: true })
            && self.leads_to_active(instruction.operand(0))
        {
            ("the error of an atomic sum cannot be estimated".into(), "use a `reduction` clause or `critical`")
        } else {
            return self.threads.is_device.then(|| self.refuse_on_device(instruction)).flatten();
        };
        Some(self.program.diagnose(Problem::Unsupported, message, instruction).help(help))
    }

    fn needs_team(&self, instruction: Value) -> bool {
        match self.program.operation(instruction) {
            Some(&Operation::Call(callee)) => is_region(self.program[callee].function) && self.needs_derivative(callee),
            _ => binds_to_team(instruction) && self.threads.is_serial(self.program.owner(instruction)),
        }
    }
}
