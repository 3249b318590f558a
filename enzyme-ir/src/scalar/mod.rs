//! What the handlers of `patterns!` and `#[call_pattern]` stand on.
//!
//! A handler writes its arithmetic into a [`Formula`], knowing nothing of precision, SIMD lanes or
//! calling convention. `binding` finds the declared parameters among a call's operands, `evaluate`
//! emits the part of the formula that the active operands need, and `sweep` moves derivatives in
//! and out. `evaluate` knows no LLVM, and `operation` lends it to another back end.

mod arithmetic;
mod binding;
mod calls;
mod evaluate;
mod formula;
pub mod operation;
mod signature;
mod sweep;
mod symbols;

use std::sync::Arc;

pub use arithmetic::Arithmetic;
pub use formula::{Formula, Term};
pub use signature::{Callee, Kind, Member, Parameter, Passing, Signature};
pub use symbols::{is_operation, suffix};

use crate::rule::{Effects, Emitter, Pullback, Rule, RuleError, RuleGroup, RuleInfo, Site};
use binding::Binding;

/// A rule that `patterns!` or `#[call_pattern]` has made.
#[derive(Clone, Copy, Debug)]
pub struct Pattern {
    #[doc(hidden)]
    pub definition: &'static Definition,
}

/// All the rules of one `patterns!`, under the name that its `group` line gives.
#[derive(Clone, Copy, Debug)]
pub struct Patterns {
    #[doc(hidden)]
    pub members: &'static [Pattern],
}

impl Patterns {
    /// The rules, in the order in which they were written.
    pub fn iter(&self) -> impl Iterator<Item = Pattern> + use<> {
        self.members.iter().copied()
    }
}

impl RuleGroup for Patterns {
    fn collect(self, rules: &mut Vec<Arc<dyn Rule>>) {
        self.iter().for_each(|pattern| pattern.collect(rules));
    }
}

/// The expansion of one rule.
#[derive(Debug)]
pub struct Definition {
    pub name: &'static str,
    pub formula: &'static str,
    pub doc: &'static str,
    pub origin: &'static str,
    pub overrides: bool,
    pub fallback: bool,
    /// Names that are claimed in every precision and spelling.
    pub families: &'static [&'static str],
    /// Names that are claimed as they are.
    pub symbols: &'static [&'static str],
    pub signature: Signature,
    pub forward: fn(&mut Formula),
    pub reverse: fn(&mut Formula),
}

impl Definition {
    /// Stands in for a rule with mistakes, so that its uses cause no further errors.
    pub const STUB: Definition = Definition {
        name: "",
        formula: "",
        doc: "",
        origin: "",
        overrides: false,
        fallback: false,
        families: &[],
        symbols: &[],
        signature: Signature { text: "", parameters: &[], result: &[] },
        forward: |_| {},
        reverse: |_| {},
    };
}

impl Rule for Pattern {
    fn info(&self) -> RuleInfo {
        let &Definition { name, formula, doc, origin, overrides, fallback, .. } = self.definition;
        RuleInfo { name, formula, doc, origin, overrides, fallback }
    }

    fn symbols(&self) -> Vec<String> {
        let families = self.definition.families.iter().flat_map(|name| symbols::family(name));
        families.chain(self.definition.symbols.iter().map(|&symbol| symbol.to_owned())).collect()
    }

    fn effects(&self, site: &Site) -> Result<Effects, RuleError> {
        Ok(Binding::new(self.definition, site)?.effects(site))
    }

    fn forward(&self, emitter: &mut Emitter<'_>) -> Result<(), RuleError> {
        sweep::forward(self.definition, emitter)
    }

    fn reverse(&self, emitter: &mut Emitter<'_>) -> Result<Pullback, RuleError> {
        sweep::reverse(self.definition, emitter)
    }

    fn as_pattern(&self) -> Option<Pattern> {
        Some(*self)
    }
}
