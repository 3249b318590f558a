//! Gives parsed items their meaning, and finds every mistake that can be found without a program.

mod calls;
mod duplicates;
mod expressions;
mod rule;

use std::collections::HashSet;
use std::fmt::Display;

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Ident, Path, Type, Visibility};

pub(super) use duplicates::Claims;
pub(super) use rule::{CheckedParameter, CheckedRule};

use super::graph::{Graph, Id, Kind, Op};
use super::parse::{Function, Head, Items, Rule};
use super::signature::{Member, Reference, Shape};
use crate::common::Errors;

/// A function that emitted code calls.
#[derive(PartialEq)]
pub(super) struct Callee {
    pub name: String,
    pub is_family: bool,
    pub is_self: bool,
    /// Comes from the C library, whatever the module calls its own functions.
    pub is_math: bool,
    /// Each with whether it is passed by reference.
    pub parameters: Vec<(Member, bool)>,
    pub result: Member,
}

/// A graph, and the tables that its nodes refer to.
#[derive(Default)]
pub(super) struct Formula {
    pub graph: Graph,
    pub callees: Vec<Callee>,
    pub helpers: Vec<Path>,
}

/// A helper that other modules can call. Its parameters are the inputs of the formula.
pub(super) struct CheckedHelper<'a> {
    pub head: &'a Head,
    /// None if it has mistakes.
    pub body: Option<(Formula, Id)>,
}

pub(super) struct Checked<'a> {
    /// One for each rule; None if it has mistakes.
    pub rules: Vec<Option<CheckedRule>>,
    pub helpers: Vec<CheckedHelper<'a>>,
}

pub(super) fn items<'a>(items: &'a Items, errors: &mut Errors) -> Checked<'a> {
    duplicates::check(items, errors);
    let mut library = Library { items, local: &[], faulty: HashSet::new() };
    library.faulty.extend(items.broken.iter().map(|broken| name_of(&broken.name)));
    let helpers = check_functions(&items.functions, &mut library, errors);
    let rules = items.rules.iter().map(|rule| {
        let mut library = Library { items, local: &rule.functions, faulty: library.faulty.clone() };
        check_functions(&rule.functions, &mut library, errors);
        rule::check(rule, &library, errors)
    });
    Checked { rules: rules.collect(), helpers }
}

/// Checks each function once by itself, so that its mistakes are not reported again at every call.
fn check_functions<'a>(
    functions: &'a [Function],
    library: &mut Library,
    errors: &mut Errors,
) -> Vec<CheckedHelper<'a>> {
    let mut exported = Vec::new();
    for function in functions {
        let (head, before) = (&function.head, errors.len());
        let mut checker = Checker::new(library, errors);
        let result = checker.check_function(function);
        let formula = checker.formula;
        if errors.len() > before {
            library.faulty.insert(name_of(&head.name));
        }
        if !matches!(head.visibility, Visibility::Inherited) {
            exported.push(CheckedHelper { head, body: result.map(|result| (formula, result)) });
        }
    }
    exported
}

fn name_of(name: &Ident) -> String {
    name.unraw().to_string()
}

/// The functions that a formula can call, besides the built-in ones.
struct Library<'a> {
    items: &'a Items,
    local: &'a [Function],
    /// Those with mistakes that have been reported.
    faulty: HashSet<String>,
}

impl<'a> Library<'a> {
    fn functions(&self) -> impl Iterator<Item = &'a Function> + use<'a> {
        self.local.iter().chain(&self.items.functions)
    }
}

/// What an expression evaluates to. Checks return None where a mistake has been reported.
#[derive(Clone, Debug)]
enum Value {
    One(Id),
    /// A tuple or an array.
    Many(Vec<Id>),
    /// `no_derivative(..)`, which fits any type.
    Never,
}

/// The state of checking one rule or helper.
struct Checker<'a> {
    library: &'a Library<'a>,
    errors: &'a mut Errors,
    formula: Formula,
    /// Innermost last.
    scope: Vec<(String, Option<Value>)>,
    /// The rule in hand. It is None inside a helper.
    rule: Option<&'a Rule>,
    slots: Vec<rule::Slot>,
    /// The conditions of the `if`s around the expression in hand.
    path: Option<Id>,
    refusals: Vec<(Option<Id>, String)>,
    /// The helpers that are being expanded.
    callers: Vec<String>,
    depth: usize,
    steps: usize,
    /// Whether it is unknown which differentials were meant, because of another mistake.
    lost_track: bool,
}

impl<'a> Checker<'a> {
    fn new(library: &'a Library<'a>, errors: &'a mut Errors) -> Checker<'a> {
        Checker {
            library,
            errors,
            formula: Formula::default(),
            scope: Vec::new(),
            rule: None,
            slots: Vec::new(),
            path: None,
            refusals: Vec::new(),
            callers: Vec::new(),
            depth: 0,
            steps: 0,
            lost_track: false,
        }
    }

    fn fail<T>(&mut self, tokens: impl ToTokens, message: impl Display) -> Option<T> {
        self.errors.at(tokens, message);
        None
    }

    fn node(&mut self, op: Op, inputs: &[Id], kind: Kind) -> Id {
        self.formula.graph.add(op, inputs, kind)
    }

    fn kind(&self, id: Id) -> Kind {
        self.formula.graph[id].kind
    }

    /// The declared type; `Real` if there is none.
    fn shape(&mut self, ty: Option<&Type>) -> Option<Shape> {
        ty.map_or_else(|| Some(Shape::of(Kind::Real)), |ty| self.errors.take(Shape::parse(ty)))
    }

    /// The result, if it is a helper that other modules can call.
    fn check_function(&mut self, function: &Function) -> Option<Id> {
        let head = &function.head;
        for marker in head.parameters.iter().filter_map(|parameter| parameter.marker.as_ref()) {
            self.errors.at(marker, "only the parameters of a rule take markers");
        }
        if function.body.is_none() {
            if let Err(error) = calls::external(head) {
                self.errors.push(error);
            }
            return None;
        }
        let is_exported = !matches!(head.visibility, Visibility::Inherited);
        let mut arguments = Vec::new();
        for (index, parameter) in head.parameters.iter().enumerate() {
            let member = self.shape(parameter.ty.as_ref()).and_then(|shape| match shape.single() {
                Some(member) if is_exported && !matches!(member.kind, Kind::Real | Kind::Complex) => {
                    self.fail(&parameter.ty, "a helper that other modules can call takes only `Real` and `Complex`")
                }
                Some(member) if shape.reference == Reference::None => Some(member),
                _ => self.fail(&parameter.ty, "a helper takes single numbers and conditions, by value"),
            });
            arguments.push(member.map(|member| self.node(Op::Input(index), &[], member.kind)));
        }
        match self.expand_helper(function, arguments)? {
            _ if !is_exported => None,
            Value::One(result) if self.kind(result).is_number() => Some(result),
            _ => self.fail(&head.name, "a helper that other modules can call must return one number"),
        }
    }
}
