//! A formula: what each output becomes, or its differential. Outputs are assigned simultaneously.

use syn::{BinOp, Ident, Stmt};

use super::values::result;
use super::{Checker, alternative, bare, call, ident, members};
use crate::blas::expr::{Binary, Class, Expr, Form, Op, Root, Statement, Unary};
use crate::blas::signature::Kind;
use crate::blas::transpose::transpose;

/// The outputs that one path has assigned so far.
#[derive(Clone, Default)]
struct Path {
    /// Places of shadows, and their differentials.
    outputs: Vec<(Expr, Expr)>,
    /// Whether some statement has had a mistake, which may have been the missing assignment.
    spoilt: bool,
}

/// The programs of forward and reverse mode.
type Programs = [Vec<Statement>; 2];

impl Checker<'_> {
    pub(super) fn formula(&mut self, name: &Ident, body: &[&Stmt]) -> Option<Programs> {
        let before = self.errors.len();
        let programs = self.path(name, body, Path::default());
        self.check_mentions(before, "d");
        programs
    }

    fn path(&mut self, name: &Ident, body: &[&Stmt], mut path: Path) -> Option<Programs> {
        for (at, statement) in body.iter().enumerate() {
            if !self.admits(statement) {
                return None;
            }
            let is_last = at + 1 == body.len();
            let done = match statement {
                Stmt::Local(definition) => {
                    self.define(definition);
                    Some(())
                }
                Stmt::Expr(syn::Expr::If(choice), _) if is_last => return self.fork(name, choice, path),
                Stmt::Expr(syn::Expr::If(choice), _) => {
                    self.error(choice.if_token, "in a formula, nothing may follow an `if`")
                }
                Stmt::Expr(expr, semicolon) => self.step(expr, is_last && semicolon.is_none(), &mut path),
                _ => self.error(statement, "a formula has only `let`, assignments and `if`"),
            };
            path.spoilt |= done.is_none();
        }
        self.finish(name, path)
    }

    fn fork(&mut self, name: &Ident, choice: &syn::ExprIf, path: Path) -> Option<Programs> {
        let (test, outer) = (self.condition(&choice.cond), self.scope.clone());
        let [yes, no] = [(&choice.then_branch.stmts, true), (&alternative(choice), false)].map(|(arm, holds)| {
            self.scope = outer.clone();
            self.assume(test.as_ref(), holds);
            self.path(name, &arm.iter().collect::<Vec<_>>(), path.clone())
        });
        let (test, [forward_yes, reverse_yes], [forward_no, reverse_no]) = (test?, yes?, no?);
        Some([
            vec![Statement::If(test.clone(), forward_yes, forward_no)],
            vec![Statement::If(test, reverse_yes, reverse_no)],
        ])
    }

    fn step(&mut self, expr: &syn::Expr, is_tail: bool, path: &mut Path) -> Option<()> {
        match bare(expr) {
            syn::Expr::Assign(assignment) => {
                let (places, values) = (members(&assignment.left), members(&assignment.right));
                if places.len() != values.len() {
                    return self.error(assignment, "each output needs one value");
                }
                let results: Vec<_> =
                    places.into_iter().zip(values).map(|(place, value)| self.assign(place, value, path)).collect();
                results.into_iter().collect()
            }
            syn::Expr::Binary(update) if matches!(update.op, BinOp::AddAssign(_) | BinOp::SubAssign(_)) => {
                self.assign(&update.left, &spelt_out(update), path)
            }
            _ if is_tail && self.signature.returns_number() => {
                let value = self.value(expr)?;
                self.record(result(Root::ResultShadow, Class::Linear), value, None, expr, path)
            }
            syn::Expr::ForLoop(repeat) => {
                self.error(repeat.for_token, "a loop needs a `#[forward]` or a `#[reverse]` body")
            }
            _ => self.error(expr, "this value goes nowhere; assign it to an output"),
        }
    }

    fn assign(&mut self, target: &syn::Expr, written: &syn::Expr, path: &mut Path) -> Option<()> {
        let (place, value) = (self.output(target), self.value(written));
        let ((place, is_differential), value) = (place?, value?);
        let clashes = |(earlier, _): &(Expr, Expr)| match (&earlier.op, &place.op) {
            (Op::Place(a, first), Op::Place(b, second)) => {
                a == b && (first == second || earlier.is_whole() || place.is_whole())
            }
            _ => false,
        };
        if path.outputs.iter().any(clashes) {
            return self.error(target, "this is assigned twice; a name always means the value before the call");
        }
        self.record(place, value, Some(is_differential), written, path)
    }

    /// The place of an output's shadow, and whether it is written as `d(..)`.
    fn output(&mut self, target: &syn::Expr) -> Option<(Expr, bool)> {
        if let syn::Expr::Index(index) = bare(target) {
            let (whole, is_differential) = self.output(&index.expr)?;
            return Some((self.part(&whole, index)?, is_differential));
        }
        let inner =
            call(target).and_then(|(name, arguments)| (name == "d" && arguments.len() == 1).then(|| arguments[0]));
        let Some(name) = ident(inner.unwrap_or(target)) else {
            return self.error(target, "a formula assigns to an output `y` or to its differential `d(y)`");
        };
        match self.parameter(name).map(|index| (index, &self.signature.parameters[index])) {
            Some((_, parameter)) if parameter.kind == Kind::Broken => None,
            Some((index, parameter)) if parameter.written && parameter.kind.is_array() && !parameter.scratch => {
                self.updated.extend(inner.map(|_| index));
                Some((self.stored(index, Root::Shadow(index))?, inner.is_some()))
            }
            None if self.meaning(name).is_none() => self.unknown(name),
            _ => self.error(name, format!("`{name}` is not an output; only arrays that are `&mut` can be assigned")),
        }
    }

    /// `is_differential` is None if the value itself must tell.
    fn record(
        &mut self,
        place: Expr,
        value: Expr,
        is_differential: Option<bool>,
        at: &syn::Expr,
        path: &mut Path,
    ) -> Option<()> {
        self.check_assignable(&place, &value, at)?;
        let differential = match (is_differential, value.class) {
            (Some(true), Class::Primal) => {
                return self.error(at, "this is not linear: a differential needs a `d(..)` in every term");
            }
            (Some(false), Class::Linear) => {
                return self.error(at, "this is a differential, so assign it to `d(..)` of the output");
            }
            (_, Class::Primal) => {
                let new = match place.root() {
                    Some(Root::Shadow(index)) if place.form == Form::General && self.is_divisible(Root::New(index)) => {
                        Some(place.rooted(Root::New(index), Class::Primal))
                    }
                    _ => None,
                };
                self.differential(&value, new, at)?
            }
            _ => value,
        };
        path.outputs.push((place.clone(), without_own_mirror(&place, &differential)));
        Some(())
    }

    pub(super) fn check_assignable(&mut self, place: &Expr, value: &Expr, at: &syn::Expr) -> Option<()> {
        if self.conform(&place.shape, &value.shape) || value.is_zero() && value.shape.is_scalar() {
            return Some(());
        }
        let (place, value) = (self.describe(&place.shape), self.describe(&value.shape));
        self.error(at, format!("the shapes do not conform: this is {value}, but {place} is needed"))
    }

    fn finish(&mut self, name: &Ident, path: Path) -> Option<Programs> {
        if path.spoilt {
            return None;
        }
        let assigned = |root| path.outputs.iter().any(|(place, _)| place.root() == Some(root));
        let lets = self
            .scope
            .locals
            .statements
            .iter()
            .filter_map(|it| if let Statement::Let { value, .. } = it { Some(value) } else { None });
        let values: Vec<_> = path.outputs.iter().map(|(_, value)| value).chain(lets).cloned().collect();
        for (index, parameter) in self.signature.parameters.iter().enumerate() {
            let root = Root::Shadow(index);
            if assigned(root) || values.iter().any(|value| value.any(&|part| part.root() == Some(root))) {
                self.mentioned.insert(index);
            }
            if parameter.written && parameter.kind.is_array() && !parameter.scratch && !assigned(root) {
                self.error::<()>(
                    &parameter.name,
                    format!("the output `{}` is not assigned on every path", parameter.name),
                );
            }
        }
        if self.signature.returns_number() && !assigned(Root::ResultShadow) {
            self.error::<()>(name, "the formula must end with the result or its differential, without a semicolon");
        }
        let reverse = transpose(&self.scope.locals, &path.outputs);
        Some([[&self.scope.locals.statements[..], &[Statement::Assign(path.outputs)]].concat(), reverse])
    }
}

/// `a += b` as `a + b`.
pub(super) fn spelt_out(update: &syn::ExprBinary) -> syn::Expr {
    let op = match update.op {
        BinOp::SubAssign(token) => BinOp::Sub(syn::Token![-](token.spans[0])),
        BinOp::AddAssign(token) => BinOp::Add(syn::Token![+](token.spans[0])),
        other => other,
    };
    syn::Expr::Binary(syn::ExprBinary { op, ..update.clone() })
}

/// Only the stored triangle is assigned, so a multiple of the output itself need not be mirrored.
pub(super) fn without_own_mirror(place: &Expr, value: &Expr) -> Expr {
    match &value.op {
        Op::Binary(Binary::Add, a, b) => without_own_mirror(place, a).plus(&without_own_mirror(place, b)),
        Op::Binary(Binary::Times, factor, rest) => factor.times(&without_own_mirror(place, rest)),
        Op::Unary(Unary::Neg, rest) => without_own_mirror(place, rest).unary(Unary::Neg),
        Op::Unary(Unary::Mirror(_), stored) if place.is_whole() && stored.is_whole() => {
            match (place.root(), stored.root()) {
                (Some(Root::Shadow(own)), Some(Root::Shadow(index) | Root::Old(index))) if own == index => {
                    stored.clone()
                }
                _ => value.clone(),
            }
        }
        _ => value.clone(),
    }
}
