//! Code that is not differentiated may still reach active values, through global variables.
//!
//! A callback names its globals, so to hand it to an unknown function is an error. What a function of another
//! module names cannot be known, and most such calls are harmless, so they get a warning.

use rustc_hash::FxHashSet;

use super::Analysis;
use super::origins::Object;
use super::program::Operation;
use crate::error::{Diagnostic, Problem};
use crate::llvm::{Place, Value, ValueKind};

/// libstdc++'s `call_once` leaves its closure in this variable, and has `pthread_once` call this function.
const ONCE: (&str, &str) = ("_ZSt15__once_callable", "__once_proxy");

/// The starts of the symbols of the languages' own libraries.
const LIBRARIES: &[&str] =
    &["__", "_ZSt", "_ZNS", "_ZNKS", "_Fortran", "_Unwind", "_R", "_ZN3std", "_ZN4core", "_ZN5alloc"];

/// A global variable, and what lies in it or behind it.
pub(super) struct Shared {
    variable: Value,
    is_varied: bool,
    is_wanted: bool,
}

impl Analysis<'_> {
    pub(super) fn shared_variables(&self) -> Vec<Shared> {
        let is_unknown = |call: Value| matches!(self.program.operation(call), Some(Operation::Unknown(_)));
        let has_unknown = self.program.instructions().any(is_unknown);
        let describe = |&variable: &Value| {
            let objects = self.origins.reachable(&self.cells, variable);
            let is_varied = objects.iter().any(|&object| self.activity.is_varied(object));
            Shared { variable, is_varied, is_wanted: objects.iter().any(|&object| self.activity.is_wanted(object)) }
        };
        self.cells.globals.iter().filter(|it| has_unknown && !it.is_read_only_global()).map(describe).collect()
    }

    /// A derivative that a call may drop, and whether that is an error.
    pub(super) fn unseen_use(&self, call: Value, shared: &[Shared]) -> Option<(Diagnostic, bool)> {
        let is_unknown = matches!(self.program.operation(call), Some(Operation::Unknown(_)));
        let callee = call.called_function().filter(|callee| {
            is_unknown && callee.intrinsic_name().is_none() && self.activity.passes_through(call).is_none()
        })?;
        let (enters, is_used, name) = (self.activity.enters(call), self.activity.is_used(call), callee.source_name());
        if !shared.iter().any(|it| it.is_varied || enters && it.is_wanted) {
            return None;
        }
        let named = self.named_by_callbacks(call);
        let touched = || shared.iter().filter(|it| named.contains(&it.variable));
        if let Some(first) = touched().find(|it| it.is_varied || enters && it.is_wanted)
            && (is_used || touched().any(|it| it.is_wanted))
        {
            let message = match first.variable.name() == ONCE.0 {
                true => "no derivative for `std::call_once`, whose function may use active values".into(),
                false => {
                    format!("no derivative for `{name}`, whose callback uses the active global `{}`", shown(first))
                }
            };
            let diagnostic = self.program.diagnose(Problem::NoDerivative, message, call);
            return Some((diagnostic.help("call that function directly"), true));
        }

        // The C library's headers promise that its functions do not throw, which few programs do for their own.
        let is_programs = !callee.has_body()
            && call.memory_effects().writes_other()
            && !callee.value().has_attribute(Place::Function, "nounwind")
            && !call.has_attribute(Place::Function, "noreturn")
            && !LIBRARIES.iter().any(|start| callee.name().starts_with(start));
        let is_at_risk = |it: &&Shared| {
            let is_elsewhere = it.variable.initializer().is_none();
            it.is_varied && (it.is_wanted || is_used) || enters && it.is_wanted && is_elsewhere
        };
        let first = shared.iter().filter(|it| is_programs && !it.variable.is_internal()).find(is_at_risk)?;
        let message =
            format!("`{name}` has no body here; if it uses the global `{}`, a derivative is lost", shown(first));
        let help = "link its body into the module; if it has nothing to do with that variable, declare it inactive";
        Some((self.program.diagnose(Problem::NoDerivative, message, call).help(help), false))
    }

    /// The globals that can be reached from the code of the functions that a call is given.
    fn named_by_callbacks(&self, call: Value) -> FxHashSet<Value> {
        let given = call.arguments().into_iter().flat_map(|argument| self.origins.reachable(&self.cells, argument));
        let function = |object| match self.origins.objects[object] {
            Object::Function(function) => Some(function.value()),
            _ => None,
        };
        let mut pending: Vec<Value> = given.filter_map(function).collect();
        let mut seen: FxHashSet<Value> = pending.iter().copied().collect();
        while let Some(value) = pending.pop() {
            let parts: Vec<Value> = match value.as_function() {
                Some(proxy) if proxy.name() == ONCE.1 => proxy.module().global(ONCE.0).into_iter().collect(),
                Some(function) => function.instructions().flat_map(Value::operands).collect(),
                None => value.operands().collect(),
            };
            pending.extend(parts.into_iter().filter(|&part| part.is_constant() && seen.insert(part)));
        }
        seen.retain(|value| value.kind() == ValueKind::Global);
        seen
    }
}

fn shown(shared: &Shared) -> String {
    crate::llvm::demangle(&shared.variable.name())
}
