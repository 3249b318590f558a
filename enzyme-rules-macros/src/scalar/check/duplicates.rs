//! Names and symbols that are given twice. Conflicts between different invocations are found when the rules are used.

use std::collections::{HashMap, HashSet};

use syn::{Ident, LitStr};

use super::name_of;
use crate::common::Errors;
use crate::scalar::parse::{Function, Items, Rule};

/// The symbols that a rule claims.
pub(in crate::scalar) struct Claims {
    pub families: Vec<LitStr>,
    pub symbols: Vec<LitStr>,
}

impl Claims {
    pub fn of(rule: &Rule) -> Claims {
        let (options, name) = (&rule.options, &rule.head.name);
        let spelled = |prefix: &str| LitStr::new(&format!("{prefix}{}", name_of(name)), name.span());
        let instruction = options.instruction.is_present().then(|| spelled("llvm.instruction."));
        let family = (options.symbol.is_none() && instruction.is_none()).then(|| spelled(""));
        Claims {
            families: family.into_iter().chain(options.families.clone()).collect(),
            symbols: options.symbol.clone().into_iter().chain(instruction).chain(options.aliases.clone()).collect(),
        }
    }
}

pub(super) fn check(items: &Items, errors: &mut Errors) {
    let rule_names = items.rules.iter().map(|rule| &rule.head.name);
    let group_names = items.groups.iter().map(|group| &group.name);
    check_names(function_names(&items.functions).chain(rule_names).chain(group_names), "in this `patterns!`", errors);
    for rule in &items.rules {
        check_names(function_names(&rule.functions), "in this rule", errors);
    }
    let functions = items.functions.iter().chain(items.rules.iter().flat_map(|rule| &rule.functions));
    for head in functions.map(|function| &function.head).chain(items.rules.iter().map(|rule| &rule.head)) {
        check_names(head.parameters.iter().map(|parameter| &parameter.name), "as a parameter", errors);
    }
    check_symbols(&items.rules, errors);
}

fn function_names(functions: &[Function]) -> impl Iterator<Item = &Ident> {
    functions.iter().map(|function| &function.head.name)
}

fn check_names<'a>(names: impl Iterator<Item = &'a Ident>, place: &str, errors: &mut Errors) {
    let mut seen = HashSet::new();
    for name in names.filter(|name| !seen.insert(name_of(name))) {
        errors.at(name, format!("`{name}` is declared twice {place}"));
    }
}

fn check_symbols(rules: &[Rule], errors: &mut Errors) {
    let mut owners: HashMap<(String, bool), &Ident> = HashMap::new();
    let mut names = HashSet::new();
    for rule in rules.iter().filter(|rule| names.insert(&rule.head.name)) {
        let Claims { families, symbols } = Claims::of(rule);
        let members = |name: String| [format!("{name}f"), format!("{name}l"), format!("llvm.{name}"), name];
        let families = families.iter().map(|family| (family, members(family.value()).into_iter().rev().collect()));
        for (written, claimed) in families.chain(symbols.iter().map(|symbol| (symbol, vec![symbol.value()]))) {
            if written.value().is_empty() || written.value().contains('\0') {
                errors.at(written, "this is not the name of a symbol");
            }
            let claim = |symbol: String| {
                let owner = owners.insert((symbol.clone(), rule.options.overrides.is_present()), &rule.head.name);
                owner.map(|owner| format!("the rule `{owner}` already claims the symbol `{symbol}`"))
            };
            if let Some(conflict) = claimed.into_iter().filter_map(claim).reduce(|first, _| first) {
                errors.at(written, conflict);
            }
        }
    }
}
