//! A `#[forward]` or `#[reverse]` body: statements that run one after another.

use quote::ToTokens;
use syn::{BinOp, Lit, Pat, RangeLimits, Stmt};

use super::formula::{spelt_out, without_own_mirror};
use super::{Checker, Context, Meaning, Scope, alternative, bare, ident, members};
use crate::blas::expr::{Actual, Class, Expr, Op, Root, Statement, Unary};
use crate::blas::signature::{FLAGS, Kind};
use crate::blas::size::{Atom, Size};

impl Checker<'_> {
    pub(super) fn explicit(&mut self, context: Context, body: &Stmt) -> Vec<Statement> {
        (self.context, self.scope, self.statements) = (context, Scope::default(), 0);
        let before = self.errors.len();
        let program = self.block(std::slice::from_ref(body));
        self.check_mentions(before, self.shadow_name());
        program
    }

    fn block(&mut self, body: &[Stmt]) -> Vec<Statement> {
        let (names, facts) = (self.scope.names.len(), self.scope.facts.clone());
        let outer = std::mem::take(&mut self.scope.locals.statements);
        for statement in body {
            match statement {
                _ if !self.admits(statement) => break,
                Stmt::Local(definition) => self.define(definition),
                Stmt::Expr(expr, _) => {
                    let checked = self.statement(expr).unwrap_or_default();
                    self.scope.locals.statements.extend(checked);
                }
                _ => drop(self.error::<()>(statement, "a body has only `let`, assignments, calls, `if` and `for`")),
            }
        }
        self.scope.names.truncate(names);
        self.scope.facts = facts;
        std::mem::replace(&mut self.scope.locals.statements, outer)
    }

    fn statement(&mut self, expr: &syn::Expr) -> Option<Vec<Statement>> {
        let statement = match bare(expr) {
            syn::Expr::Block(block) => return Some(self.block(&block.block.stmts)),
            syn::Expr::Assign(assignment) => {
                let (places, values) = (members(&assignment.left), members(&assignment.right));
                if places.len() != values.len() {
                    return self.error(assignment, "each place needs one value");
                }
                let pairs: Vec<_> =
                    places.into_iter().zip(values).map(|(place, value)| self.assignment(place, value)).collect();
                Statement::Assign(pairs.into_iter().collect::<Option<_>>()?)
            }
            syn::Expr::Binary(update) if matches!(update.op, BinOp::AddAssign(_) | BinOp::SubAssign(_)) => {
                Statement::Assign(vec![self.assignment(&update.left, &spelt_out(update))?])
            }
            syn::Expr::If(choice) => {
                let (test, outer) = (self.condition(&choice.cond), self.scope.facts.clone());
                let [yes, no] =
                    [(&choice.then_branch.stmts, true), (&alternative(choice), false)].map(|(arm, holds)| {
                        self.assume(test.as_ref(), holds);
                        let arm = self.block(arm);
                        self.scope.facts = outer.clone();
                        arm
                    });
                Statement::If(test?, yes, no)
            }
            syn::Expr::ForLoop(repeat) => self.repetition(repeat)?,
            syn::Expr::Call(call) if let syn::Expr::Path(callee) = bare(&call.func) => {
                let actuals: Vec<_> = call.args.iter().map(|argument| self.actual(argument)).collect();
                Statement::Call(callee.path.clone(), actuals.into_iter().collect::<Option<_>>()?)
            }
            _ => return self.error(expr, "a body has only `let`, assignments, calls, `if` and `for`"),
        };
        Some(vec![statement])
    }

    fn variable(&mut self, root: Root) -> Option<&mut Expr> {
        self.scope.names.iter_mut().find_map(|(_, meaning)| match meaning {
            Meaning::Variable(variable) if variable.root() == Some(root) => Some(variable),
            _ => None,
        })
    }

    fn assignment(&mut self, target: &syn::Expr, written: &syn::Expr) -> Option<(Expr, Expr)> {
        let (place, value) = (self.value(target), self.value(written));
        let (place, value) = (stored(place?), value?);
        let root = place.root().filter(|&root| match root {
            Root::Shadow(index) => self.context == Context::Reverse || self.signature.parameters[index].written,
            Root::ResultShadow => self.context == Context::Forward,
            _ => self.variable(root).is_some(),
        });
        let Some(root) = root else {
            let shadows =
                if self.context == Context::Reverse { "adjoints of parameters" } else { "differentials of outputs" };
            return self.error(target, format!("only {shadows} and `let mut` temporaries can be assigned"));
        };
        self.check_assignable(&place, &value, written)?;
        match (place.class, value.class) {
            (Class::Linear, Class::Primal) => {
                return self
                    .error(written, format!("this is not linear: every term needs a `{}(..)`", self.shadow_name()));
            }
            (Class::Primal, Class::Linear) => {
                return self.error(written, "this is a derivative, but the temporary holds a plain value");
            }
            (Class::Either, class) => {
                let variable = self.variable(root)?;
                *variable = variable.rooted(root, class);
            }
            _ => {}
        }
        let value = without_own_mirror(&place, &value);
        Some((place, value))
    }

    fn repetition(&mut self, repeat: &syn::ExprForLoop) -> Option<Statement> {
        let range = self.loop_range(&repeat.expr);
        let (depth, names) = (self.scope.loops, self.scope.names.len());
        match &*repeat.pat {
            Pat::Ident(name) => {
                self.scope
                    .names
                    .push((name.ident.clone(), Meaning::Size(Atom::Counter(depth, name.ident.to_string()).into())));
            }
            Pat::Wild(_) => {}
            other => return self.error(other, "the counter of a loop is a plain name"),
        }
        self.scope.loops += 1;
        let body = self.block(&repeat.body.stmts);
        self.scope.loops -= 1;
        self.scope.names.truncate(names);
        range.map(|(start, end, step, descending)| Statement::For { start, end, step, descending, body })
    }

    /// The start, the end, the step, and whether it runs backwards.
    fn loop_range(&mut self, whole: &syn::Expr) -> Option<(Size, Size, i64, bool)> {
        let (mut expr, mut step, mut descending) = (bare(whole), 1, false);
        if let syn::Expr::MethodCall(method) = expr
            && method.method == "rev"
            && method.args.is_empty()
        {
            (expr, descending) = (bare(&method.receiver), true);
        }
        if let syn::Expr::MethodCall(method) = expr
            && method.method == "step_by"
            && let [syn::Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. })] =
                method.args.iter().collect::<Vec<_>>()[..]
            && let Ok(number @ 1..) = number.base10_parse::<i32>()
        {
            (expr, step) = (bare(&method.receiver), number.into());
        }
        let syn::Expr::Range(syn::ExprRange {
            start: Some(start),
            end: Some(end),
            limits: RangeLimits::HalfOpen(_),
            ..
        }) = expr
        else {
            return self.error(whole, "a loop runs over `a..b`, perhaps with `.step_by(8)` and then `.rev()`");
        };
        let (start, end) = (self.size(start), self.size(end));
        Some((start?, end?, step, descending))
    }

    fn actual(&mut self, expr: &syn::Expr) -> Option<Actual> {
        let (word, parameter) = (expr.to_token_stream().to_string(), ident(expr).and_then(|name| self.parameter(name)));
        let position = |choices: &[&str]| choices.iter().position(|choice| *choice == word).map(|choice| choice as i64);
        let choices: Vec<_> = FLAGS.iter().filter_map(|flag| Some((flag.name, position(flag.choices)?))).collect();
        match parameter {
            Some(index) if matches!(self.signature.parameters[index].kind, Kind::Flag(_)) => Some(Actual::Flag(index)),
            None if !choices.is_empty() => Some(Actual::Choice(choices)),
            _ if word == "_" => Some(Actual::Ignored),
            _ if self.is_size(expr) => self.size(expr).map(Actual::Size),
            _ => match stored(self.factor(expr)?) {
                value if value.shape.is_scalar() || value.root().is_some() => Some(Actual::Value(value)),
                _ => self.error(expr, "a routine takes arrays as they are stored; name this with `let mut` first"),
            },
        }
    }
}

/// The triangle behind a mirrored parameter.
fn stored(expr: Expr) -> Expr {
    if let Op::Unary(Unary::Mirror(_), triangle) = &expr.op { triangle.clone() } else { expr }
}
