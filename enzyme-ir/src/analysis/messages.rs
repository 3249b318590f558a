//! Operations that communicate with other processes, whose code no analysis can see.

use super::Analysis;
use super::externals::External;
use super::program::{Operation, Program};
use crate::error::{Diagnostic, Problem};
use crate::llvm::Value;
use crate::rule::{Communication, Element, Helpers, Role};

/// Stands for a parameter where a value depends on what another process has sent.
pub(crate) const ANOTHER_PROCESS: usize = usize::MAX;

impl Program<'_> {
    /// Such an operation must run exactly once, and in its turn.
    pub fn communication(&self, instruction: Value) -> Option<Communication> {
        match self.operation(instruction)? {
            Operation::Rule(applied) => applied.effects.communication,
            _ => None,
        }
    }
}

impl Analysis<'_> {
    /// Whether the memory that a rule is given has derivatives.
    pub fn is_active_memory(&self, pointer: Value, element: Element) -> bool {
        let may_hold_floats = || {
            let layout = self.cells.behind(pointer, None);
            layout.has_float() || layout.runs.is_empty()
        };
        element.may_be_real() && self.leads_to_active(pointer) && (element != Element::Any || may_hold_floats())
    }

    /// The helpers of the rules that are applied, each once.
    pub fn helpers(&self) -> Vec<Helpers> {
        let mut all = Vec::new();
        for instruction in self.program.instructions() {
            if let Some(Operation::Rule(applied)) = self.program.operation(instruction)
                && let Some(helpers) = applied.rule.helpers().filter(|_| self.applies_rule(instruction))
                && !all.contains(&helpers)
            {
                all.push(helpers);
            }
        }
        all
    }

    /// Whether what a rule reads as integers has varied floats in it.
    fn disguises_floats(&self, pointer: Value, role: Role) -> bool {
        let Role::Memory { element: Element::Integer(bytes), count, access } = role else { return false };
        let layout = self.cells.behind(pointer, Some(u64::from(bytes) * u64::from(count.unwrap_or(1))));
        let is_varied = self.origins.of(pointer).iter().any(|&object| self.activity.is_varied(object));
        access.reads() && is_varied && layout.has_float() && !layout.is_unaligned
    }

    pub(super) fn check_messages(&self) -> Vec<Diagnostic> {
        let (program, mut errors, mut untyped) = (&self.program, Vec::new(), Vec::new());
        for call in program.instructions() {
            let Some(Operation::Rule(applied)) = program.operation(call) else { continue };
            if self.request.error_estimate && applied.effects.communication.is_some() {
                let message = format!("error estimates cannot follow `{}` to another process", applied.site.symbol);
                errors.push(program.diagnose(Problem::Unsupported, message, call).help("estimate each rank's part"));
            }
            for (input, role) in call.inputs().into_iter().zip(&applied.effects.operands) {
                if matches!(role, Role::Memory { element: Element::Any, .. }) {
                    untyped.extend_from_slice(self.origins.of(input));
                }
                if applied.effects.communication.is_some() && self.disguises_floats(input, *role) {
                    let message = format!("`{}` sends active values as integers", applied.site.symbol);
                    errors.push(program.diagnose(Problem::NoDerivative, message, call).help("send them as floats"));
                }
            }
        }
        // A copy moves the adjoints of the floats that it knows of, and a mere relay shows none.
        let loses_adjoints = |&copy: &Value| {
            matches!(program.external(copy), Some(External::Copy { .. }))
                && self.origins.of(copy.operand(0)).iter().any(|object| untyped.contains(object))
                && self.activity.passes_through(copy).is_some()
                && self.cells.behind(copy.operand(0), None).runs.is_empty()
        };
        errors.extend(program.instructions().filter(loses_adjoints).map(|copy| {
            let message = "a message is copied, but nothing shows what type it holds";
            program.diagnose(Problem::UnknownType, message, copy).help("name its datatype in the call that sends it")
        }));
        errors
    }
}
