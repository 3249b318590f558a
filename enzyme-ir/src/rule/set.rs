//! Sets of rules.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Inactive, Rule, RuleInfo};

/// A rule, or several that are registered together.
pub trait RuleGroup {
    /// Appends the rules to a list.
    fn collect(self, rules: &mut Vec<Arc<dyn Rule>>);

    /// The functions that it declares inactive.
    fn inactive(&self) -> &[Inactive] {
        &[]
    }
}

impl<R: Rule + 'static> RuleGroup for R {
    fn collect(self, rules: &mut Vec<Arc<dyn Rule>>) {
        rules.push(Arc::new(self));
    }
}

impl RuleGroup for Rules {
    fn collect(self, rules: &mut Vec<Arc<dyn Rule>>) {
        rules.extend(self.rules);
    }

    fn inactive(&self) -> &[Inactive] {
        &self.inactive
    }
}

/// Two rules claim one symbol.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "two rules claim `{symbol}`: `{}` ({}) and `{}` ({}); remove one, or declare exactly one of them an override",
    .rules[0].name, .rules[0].origin, .rules[1].name, .rules[1].origin
)]
pub struct Conflict {
    symbol: String,
    rules: Box<[RuleInfo; 2]>,
}

/// The rules that a differentiation may use.
#[derive(Clone, Default)]
pub struct Rules {
    rules: Vec<Arc<dyn Rule>>,
    claims: FxHashMap<String, Vec<usize>>,
    /// Symbols with several claims, in the order of registration.
    contested: Vec<String>,
    inactive: Vec<Inactive>,
}

impl Rules {
    /// A set without any rule, not even those for arithmetic.
    pub fn empty() -> Rules {
        Rules::default()
    }

    /// Adds a rule or a group of rules. A conflict is reported when the set is used.
    #[must_use]
    pub fn with(mut self, group: impl RuleGroup) -> Rules {
        let first = self.rules.len();
        self.inactive.extend_from_slice(group.inactive());
        group.collect(&mut self.rules);
        for (index, rule) in self.rules.iter().enumerate().skip(first) {
            for symbol in rule.symbols() {
                let claims = self.claims.entry(symbol.clone()).or_default();
                if !claims.contains(&index) {
                    claims.push(index);
                    self.contested.extend((claims.len() == 2).then_some(symbol));
                }
            }
        }
        self
    }

    /// The rules, in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = &dyn Rule> {
        self.rules.iter().map(|rule| &**rule)
    }

    /// The rule that applies to a symbol.
    pub fn find(&self, symbol: &str) -> Option<&dyn Rule> {
        match self.claims.get(symbol)?[..] {
            [only] => Some(&*self.rules[only]),
            ref several => several.iter().map(|&index| &*self.rules[index]).max_by_key(|rule| rule.info().overrides),
        }
    }

    /// Fails if a symbol has two plain rules or two overrides.
    pub fn check(&self) -> Result<(), Conflict> {
        for symbol in &self.contested {
            let claimants = self.claims[symbol].iter().map(|&index| self.rules[index].info());
            let (overrides, plain): (Vec<_>, Vec<_>) = claimants.partition(|info| info.overrides);
            if let ([first, second, ..], _) | (_, [first, second, ..]) = (&overrides[..], &plain[..]) {
                return Err(Conflict { symbol: symbol.clone(), rules: Box::new([first.clone(), second.clone()]) });
            }
        }
        Ok(())
    }
}
