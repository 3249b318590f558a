//! Checks a rule and turns it into the programs of both modes. A function that finds a mistake
//! reports it and gives None, after which nothing more is said about that part.

mod explicit;
mod formula;
mod parameters;
mod sizes;
mod values;

use std::collections::{BTreeSet, HashSet};
use std::fmt::Display;

use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Ident, ItemFn, Stmt};

pub(super) use parameters::{Extent, Layout, Structure};

use super::differentiate::Differentials;
use super::expr::{Expr, Locals, Root, Statement};
use super::options::Options;
use super::signature::{Kind, Signature};
use super::size::{Condition, Facts, Size};
use crate::common::Errors;

/// The most statements in a body.
const MAX_STATEMENTS: usize = 200;

pub(super) struct Checked {
    /// For each parameter that has a shape.
    pub extents: Vec<Option<Extent>>,
    pub unless: Option<Condition>,
    /// The outputs whose old values the routine may read.
    pub updated: BTreeSet<usize>,
    pub forward: Vec<Statement>,
    pub reverse: Vec<Statement>,
}

/// What kind of code is being checked.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    /// The sizes in the signature, which are needed before the call.
    Signature,
    Formula,
    Forward,
    Reverse,
}

#[derive(Clone)]
enum Meaning {
    Size(Size),
    Value(Expr),
    /// A temporary that may be assigned.
    Variable(Expr),
    Broken,
}

/// What is known at one point of a body.
#[derive(Clone, Default)]
struct Scope {
    names: Vec<(Ident, Meaning)>,
    facts: Facts,
    locals: Locals,
    differentials: Differentials,
    loops: usize,
    /// Whether a condition had a mistake, so that facts are missing and shapes cannot be judged.
    unsure: bool,
}

struct Checker<'a> {
    signature: &'a Signature,
    extents: Vec<Option<Extent>>,
    errors: &'a mut Errors,
    /// Several paths may pass one mistake.
    reported: HashSet<String>,
    context: Context,
    scope: Scope,
    /// The parameters whose shadows have been named.
    mentioned: BTreeSet<usize>,
    /// The outputs that an operation reads, and those of which only the differential is known.
    updated: BTreeSet<usize>,
    statements: usize,
}

pub(super) fn check(function: &ItemFn, options: &Options, signature: &Signature, errors: &mut Errors) -> Checked {
    let mut checker = Checker {
        signature,
        extents: Vec::new(),
        errors,
        reported: HashSet::new(),
        context: Context::Signature,
        scope: Scope::default(),
        mentioned: BTreeSet::new(),
        updated: BTreeSet::new(),
        statements: 0,
    };
    checker.extents = signature.parameters.iter().map(|parameter| checker.extent(parameter)).collect();
    checker.context = Context::Formula;
    let unless = options.unless.as_ref().and_then(|unless| checker.condition(unless));
    let (formula, [forward, reverse]) = checker.separate(&function.block.stmts);
    let derived = match (&forward, &reverse) {
        (Some(_), Some(_)) => formula
            .first()
            .and_then(|unused| checker.error(unused, "both modes have their own bodies, so this is never used")),
        _ => checker.formula(&function.sig.ident, &formula),
    };
    let [derived_forward, derived_reverse] = derived.unwrap_or_default();
    let mut forward = forward.map_or(derived_forward, |body| checker.explicit(Context::Forward, body));
    let mut reverse = reverse.map_or(derived_reverse, |body| checker.explicit(Context::Reverse, body));
    let workspaces = (0..signature.parameters.len()).filter(|&index| signature.parameters[index].scratch);
    for place in workspaces.filter_map(|index| checker.stored(index, Root::Shadow(index))) {
        let cleared = Statement::Assign(vec![(place.clone(), Expr::zero(place.shape.clone()))]);
        forward.push(cleared.clone());
        reverse.push(cleared);
    }
    Checked { extents: checker.extents, updated: checker.updated, unless, forward, reverse }
}

impl Checker<'_> {
    fn error<T>(&mut self, tokens: impl ToTokens, message: impl Display) -> Option<T> {
        if self.reported.insert(format!("{:?} {} {message}", tokens.span(), tokens.to_token_stream())) {
            self.errors.at(tokens, message);
        }
        None
    }

    fn assume(&mut self, test: Option<&Condition>, holds: bool) {
        match test {
            Some(test) => self.scope.facts.learn(test, holds),
            None => self.scope.unsure = true,
        }
    }

    /// Counts a statement, and tells whether the body is still within the limit.
    fn admits(&mut self, statement: &Stmt) -> bool {
        self.statements += 1;
        if self.statements == MAX_STATEMENTS + 1 {
            let message =
                format!("the paths through this rule have more than {MAX_STATEMENTS} statements; split the routine");
            self.error::<()>(statement, message);
        }
        self.statements <= MAX_STATEMENTS
    }

    /// The formula, and the statements marked `#[forward]` and `#[reverse]`.
    fn separate<'s>(&mut self, body: &'s [Stmt]) -> (Vec<&'s Stmt>, [Option<&'s Stmt>; 2]) {
        let (mut formula, mut bodies) = (Vec::new(), [None, None]);
        for statement in body {
            let attributes = match statement {
                Stmt::Expr(syn::Expr::Block(block), _) => &block.attrs[..],
                Stmt::Expr(syn::Expr::ForLoop(repeat), _) => &repeat.attrs,
                Stmt::Expr(syn::Expr::If(choice), _) => &choice.attrs,
                _ => &[],
            };
            let Some(attribute) = attributes.first() else {
                formula.push(statement);
                continue;
            };
            match ["forward", "reverse"].iter().position(|mode| attribute.path().is_ident(mode)) {
                Some(mode) if bodies[mode].is_none() && attributes.len() == 1 => bodies[mode] = Some(statement),
                _ => drop(self.error::<()>(attribute, "a rule may have one `#[forward]` and one `#[reverse]` block")),
            }
        }
        (formula, bodies)
    }

    fn parameter(&self, name: &Ident) -> Option<usize> {
        let hidden = self.meaning(name).is_some();
        self.signature.parameters.iter().position(|parameter| parameter.name == *name).filter(|_| !hidden)
    }

    fn meaning(&self, name: &Ident) -> Option<&Meaning> {
        self.scope.names.iter().rev().find(|(known, _)| known == name).map(|(_, meaning)| meaning)
    }

    /// Reports the numbers and arrays whose shadows a body never names, and starts the count again.
    fn check_mentions(&mut self, errors_before: usize, shadow: &str) {
        let mentioned = std::mem::take(&mut self.mentioned);
        let mut parameters = self.signature.parameters.iter().zip(&self.extents);
        let is_broken =
            parameters.any(|(it, extent)| it.kind == Kind::Broken || it.kind.is_array() && extent.is_none());
        if is_broken || self.errors.len() > errors_before || self.signature.returns == "Index" {
            return;
        }
        for (index, parameter) in self.signature.parameters.iter().enumerate() {
            let name = &parameter.name;
            if parameter.kind.carries_derivative() && !parameter.inert && !mentioned.contains(&index) {
                let way_out = if parameter.written { "" } else { "; if nothing varies with it, mark it `#[inert]`" };
                self.error::<()>(name, format!("`{shadow}({name})` has no part in the derivative{way_out}"));
            }
        }
    }
}

/// Without brackets, and without the invisible ones that `macro_rules!` adds.
fn bare(expr: &syn::Expr) -> &syn::Expr {
    match expr {
        syn::Expr::Paren(inner) => bare(&inner.expr),
        syn::Expr::Group(inner) => bare(&inner.expr),
        _ => expr,
    }
}

fn ident(expr: &syn::Expr) -> Option<&Ident> {
    if let syn::Expr::Path(path) = bare(expr) { path.path.get_ident() } else { None }
}

/// The name and arguments of a call.
fn call(expr: &syn::Expr) -> Option<(String, Vec<&syn::Expr>)> {
    let syn::Expr::Call(call) = bare(expr) else { return None };
    Some((ident(&call.func)?.to_string(), call.args.iter().collect()))
}

/// The members of a tuple, or the one expression.
fn members(expr: &syn::Expr) -> Vec<&syn::Expr> {
    if let syn::Expr::Tuple(tuple) = bare(expr) { tuple.elems.iter().collect() } else { vec![expr] }
}

/// The statements of an `else`.
fn alternative(choice: &syn::ExprIf) -> Vec<Stmt> {
    match choice.else_branch.as_ref().map(|(_, branch)| &**branch) {
        Some(syn::Expr::Block(block)) => block.block.stmts.clone(),
        Some(other) => vec![Stmt::Expr(other.clone(), None)],
        None => Vec::new(),
    }
}
