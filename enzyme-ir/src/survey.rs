//! What all the requests of a module want to know about the whole of it, found once.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::analysis::program::rule_symbol;
use crate::error::{Diagnostic, Problem};
use crate::llvm::{Function, Module, Place};
use crate::prepare::records::Records;
use crate::prepare::{has_communication, has_rule};
use crate::rule::Rules;

#[derive(Default)]
pub(crate) struct Survey {
    records: OnceCell<Option<Rc<Records>>>,
    communicates: OnceCell<bool>,
    unpinned: OnceCell<Vec<Diagnostic>>,
}

impl Survey {
    pub fn records(&self, module: Module) -> Option<Rc<Records>> {
        self.records.get_or_init(|| Records::new(module).map(Rc::new)).clone()
    }

    /// Whether any function works with other processes.
    pub fn communicates(&self, module: Module, rules: &Rules) -> bool {
        *self.communicates.get_or_init(|| has_communication(module, rules))
    }

    /// An optimiser may have inlined a function that has a rule, and then its body is differentiated, not its rule.
    pub fn unpinned(&self, module: Module, rules: &Rules) -> &[Diagnostic] {
        let warning = |function: Function| {
            let message = format!(
                "`{}` has a rule and a body, but is not `noinline`; calls that were inlined bypass the rule",
                function.source_name()
            );
            Diagnostic::new(Problem::InvalidRule, message).help("declare it `noinline` and not `static`")
        };
        self.unpinned.get_or_init(|| module.functions().filter(|&it| is_unpinned(rules, it)).map(warning).collect())
    }
}

/// A library's inline wrapper means the same as its rule, and `enzyme_math` says so of any function.
fn is_unpinned(rules: &Rules, function: Function) -> bool {
    let is_free =
        || !function.value().has_attribute(Place::Function, "noinline") && rule_symbol(function) == function.name();
    function.has_body()
        && (function.value().is_internal() || !function.is_discardable())
        && has_rule(rules, function)
        && is_free()
}
