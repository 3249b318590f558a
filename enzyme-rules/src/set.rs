//! The set of rules that a differentiation uses.

use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use enzyme_ir::rule::{self, Rule, RuleGroup};

/// The rules that a differentiation may use. Start from [`Rules::builtin`] and add your own with [`Rules::with`].
#[derive(Clone, Default)]
pub struct Rules(rule::Rules);

impl Rules {
    /// The rules that come with this crate.
    pub fn builtin() -> Rules {
        static BUILTIN: LazyLock<Rules> = LazyLock::new(crate::rules::all);
        BUILTIN.clone()
    }

    /// A set without any rule, not even those for arithmetic.
    pub fn empty() -> Rules {
        Rules::default()
    }

    /// Adds a rule or a group of rules. Two rules for one symbol are an error when the set is used, unless
    /// exactly one of them is declared an override.
    #[must_use]
    pub fn with(self, group: impl RuleGroup) -> Rules {
        Rules(self.0.with(group))
    }
}

impl Deref for Rules {
    type Target = rule::Rules;

    fn deref(&self) -> &rule::Rules {
        &self.0
    }
}

impl RuleGroup for Rules {
    fn collect(self, rules: &mut Vec<Arc<dyn Rule>>) {
        self.0.collect(rules);
    }

    fn inactive(&self) -> &[rule::Inactive] {
        self.0.inactive()
    }
}
