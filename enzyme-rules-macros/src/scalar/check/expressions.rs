//! Expressions: their kinds, and that derivatives pass only through linear operations.

use quote::ToTokens;
use syn::{BinOp, Block, Expr, ExprBinary, ExprIf, ExprPath, Lit, Local, Pat, Stmt, UnOp};

use super::{Checker, Value, name_of};
use crate::common::{did_you_mean, source_text};
use crate::scalar::builtins::{CONSTANTS, function_names};
use crate::scalar::graph::{Degree, Id, Kind, Op};
use crate::scalar::signature::length;

/// Helpers are expanded in place, so a short text can stand for a large formula.
const MAX_NODES: usize = 1000;
const MAX_STEPS: usize = 50_000;
const MAX_DEPTH: usize = 200;

/// A checked operand, and where it is written.
pub(super) type Operand<'e> = (Id, &'e Expr);

impl Checker<'_> {
    pub(super) fn expression(&mut self, expression: &Expr) -> Option<Value> {
        if self.steps > MAX_STEPS {
            return None;
        }
        self.steps += 1;
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH || self.formula.graph.len() > MAX_NODES {
            (self.steps, self.lost_track) = (usize::MAX, true);
            let message = format!(
                "with its helpers, this formula has more than {MAX_NODES} operations or nests deeper than {MAX_DEPTH}; \
                 move a part into an `extern` function"
            );
            return self.fail(expression, message);
        }
        self.depth += 1;
        let value = self.dispatch(expression);
        self.depth -= 1;
        value
    }

    fn dispatch(&mut self, expression: &Expr) -> Option<Value> {
        match expression {
            Expr::Paren(paren) => self.expression(&paren.expr),
            Expr::Group(group) => self.expression(&group.expr),
            Expr::Block(block) if block.label.is_none() => self.block(&block.block),
            Expr::Lit(literal) => self.literal(&literal.lit).map(Value::One),
            Expr::Path(path) => self.variable(path),
            Expr::Unary(unary) => self.unary(unary.op, &unary.expr),
            Expr::Binary(binary) => self.binary(binary).map(Value::One),
            Expr::If(choice) => self.choice(choice),
            Expr::Call(call) => self.call(call),
            Expr::Tuple(tuple) => self.all(&tuple.elems).map(Value::Many),
            Expr::Array(array) => self.all(&array.elems).map(Value::Many),
            Expr::Field(field) => {
                let index = if let syn::Member::Unnamed(at) = &field.member { Some(at.index as usize) } else { None };
                self.member(&field.base, index, &field.member)
            }
            Expr::Index(index) => self.member(&index.expr, length(&index.index), &index.index),
            _ => self.unsupported(expression),
        }
    }

    fn unsupported<T>(&mut self, expression: &Expr) -> Option<T> {
        self.lost_track = true;
        let message = match expression {
            Expr::MethodCall(call) => {
                let (receiver, rest) = (&call.receiver, call.args.iter());
                let arguments = source_text(quote::quote!(#receiver #(, #rest)*));
                format!("a formula has no methods; write `{}({arguments})`", call.method)
            }
            Expr::Cast(_) => "a formula needs no casts: an integer becomes a float where it meets one".to_owned(),
            Expr::Assign(_) => {
                "an assignment must stand in the rule's outermost block; put any `if` on its right".to_owned()
            }
            _ => {
                "a formula is made of numbers, names, arithmetic, comparisons, calls, tuples, `if` and `let`".to_owned()
            }
        };
        self.fail(expression, message)
    }

    /// An expression that is one number or condition.
    pub(super) fn single(&mut self, expression: &Expr) -> Option<Id> {
        match self.expression(expression)? {
            Value::One(id) => Some(id),
            Value::Never => Some(self.formula.graph.zero()),
            Value::Many(members) if members.is_empty() => self.fail(expression, "this has no value"),
            Value::Many(_) => self.fail(expression, "this has several members; pick one, as with `.0`"),
        }
    }

    /// Checks all of them, even after a mistake in one.
    pub(super) fn all<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr>) -> Option<Vec<Id>> {
        let checked: Vec<_> = expressions.into_iter().map(|expression| self.single(expression)).collect();
        checked.into_iter().collect()
    }

    fn literal(&mut self, literal: &Lit) -> Option<Id> {
        let (digits, suffix) = match literal {
            Lit::Int(int) => (int.base10_digits(), int.suffix()),
            Lit::Float(float) => (float.base10_digits(), float.suffix()),
            Lit::Bool(truth) => return Some(self.node(Op::Truth(truth.value), &[], Kind::Condition)),
            _ => return self.fail(literal, "expected a number"),
        };
        if !suffix.is_empty() {
            return self.fail(literal, format!("a number takes the precision of the operands; remove `{suffix}`"));
        }
        Some(match digits.parse() {
            Ok(whole) => self.node(Op::Integer(whole), &[], Kind::Int),
            Err(_) if digits.chars().all(|digit| "0.".contains(digit)) => self.formula.graph.zero(),
            Err(_) => self.node(Op::Number(digits.to_owned()), &[], Kind::Real),
        })
    }

    fn variable(&mut self, path: &ExprPath) -> Option<Value> {
        let name = path.path.get_ident().map_or_else(|| source_text(path.to_token_stream()), name_of);
        if let Some((_, value)) = self.scope.iter().rfind(|(known, _)| *known == name) {
            return value.clone();
        }
        if let Some((_, digits)) = CONSTANTS.iter().find(|(known, _)| *known == name) {
            return Some(Value::One(self.node(Op::Number((*digits).to_owned()), &[], Kind::Real)));
        }
        if name == "I" {
            let parts = [self.formula.graph.zero(), self.node(Op::Integer(1), &[], Kind::Int)];
            return Some(Value::One(self.node(Op::Complex, &parts, Kind::Complex)));
        }
        let is_known = |wanted: &str| self.scope.iter().any(|(known, _)| known == wanted);
        let hint = if name == "ret" {
            "; a helper sees only its own parameters".to_owned()
        } else if function_names().any(|function| function == name) {
            format!("; to call the function, write `{name}(..)`")
        } else if let Some(argument) = name.strip_prefix('d').filter(|argument| is_known(argument)) {
            self.lost_track = true;
            format!("; did you mean `d({argument})`?")
        } else {
            let names = self.scope.iter().map(|(known, _)| known.as_str());
            did_you_mean(&name, names.chain(CONSTANTS.map(|(known, _)| known)).chain(["I"]))
        };
        self.fail(path, format!("unknown name `{name}`{hint}"))
    }

    fn member(&mut self, base: &Expr, index: Option<usize>, written: impl ToTokens) -> Option<Value> {
        let message = match (self.expression(base)?, index) {
            (Value::Many(members), Some(index)) if index < members.len() => return Some(Value::One(members[index])),
            (Value::Many(members), _) => format!("there are {} members, numbered from 0 by literals", members.len()),
            (Value::One(id), _) if self.kind(id) == Kind::Complex => {
                "the parts of a complex number are `re(..)` and `im(..)`".to_owned()
            }
            _ => "only a tuple or an array has members".to_owned(),
        };
        self.fail(written, message)
    }

    fn block(&mut self, block: &Block) -> Option<Value> {
        let outer = self.scope.len();
        let (statements, tail) = match &block.stmts[..] {
            [statements @ .., Stmt::Expr(tail, None)] => (statements, Some(tail)),
            statements => (statements, None),
        };
        let before = self.errors.len();
        statements.iter().for_each(|statement| self.statement(statement));
        let value = match tail {
            Some(tail) => self.expression(tail),
            None if self.errors.len() > before => None,
            None => self.fail(block, "this block must end with its value"),
        };
        self.scope.truncate(outer);
        value
    }

    pub(super) fn statement(&mut self, statement: &Stmt) {
        if let Stmt::Local(local) = statement {
            return self.binding(local);
        }
        self.lost_track = true;
        let message = match statement {
            Stmt::Item(_) => "declare this in the rule's outermost block, or beside the rule",
            Stmt::Expr(Expr::Assign(_) | Expr::If(_), _) => {
                "an assignment must stand in the rule's outermost block; put any `if` on its right"
            }
            Stmt::Expr(Expr::Binary(sum), _) if matches!(sum.op, BinOp::SubAssign(_)) => "write `+= -(..)`",
            _ => "this statement has no effect; if it is the value of the block, remove the `;`",
        };
        self.errors.at(statement, message);
    }

    fn binding(&mut self, local: &Local) {
        let value = match &local.init {
            Some(init) if init.diverge.is_none() => self.expression(&init.expr),
            _ => self.fail(local, "write `let name = value;`"),
        };
        let Pat::Tuple(tuple) = &local.pat else { return self.bind(&local.pat, value) };
        let members = value.and_then(|value| match value {
            Value::Many(members) if members.len() == tuple.elems.len() => Some(members),
            _ => self.fail(tuple, format!("the value does not have {} members", tuple.elems.len())),
        });
        for (index, pattern) in tuple.elems.iter().enumerate() {
            self.bind(pattern, members.as_ref().map(|members| Value::One(members[index])));
        }
    }

    fn bind(&mut self, pattern: &Pat, value: Option<Value>) {
        match pattern {
            Pat::Wild(_) => {}
            Pat::Ident(name) if name.subpat.is_none() => self.scope.push((name_of(&name.ident), value)),
            Pat::Type(typed) => {
                self.errors.at(&typed.ty, "a `let` takes the type of its value; remove this");
                self.bind(&typed.pat, value);
            }
            _ => self.errors.at(pattern, "a `let` binds a name or a tuple of names"),
        }
    }

    fn unary(&mut self, op: UnOp, operand: &Expr) -> Option<Value> {
        if matches!(op, UnOp::Deref(_)) {
            self.errors.at(op, "the name of a reference already stands for what it points to; remove the `*`");
            return self.expression(operand);
        }
        let id = self.single(operand)?;
        Some(Value::One(match op {
            UnOp::Not(_) => {
                let kind = self.condition((id, operand))?;
                self.node(Op::Method("not"), &[id], kind)
            }
            _ => {
                let kind = self.numbers(&[(id, operand)])?;
                self.node(Op::Neg, &[id], kind)
            }
        }))
    }

    pub(super) fn condition(&mut self, (id, written): Operand) -> Option<Kind> {
        let kind = self.kind(id);
        if kind.is_condition() {
            Some(kind)
        } else {
            self.fail(written, format!("expected a condition, but this is {kind}"))
        }
    }

    /// The kind that holds all the operands, which must be numbers.
    pub(super) fn numbers(&mut self, operands: &[Operand]) -> Option<Kind> {
        operands.iter().try_fold(Kind::Int, |widest, &(id, written)| match self.kind(id) {
            kind if !kind.is_number() => self.fail(written, format!("expected a number, but this is {kind}")),
            kind => {
                widest.join(kind).or_else(|| self.fail(written, format!("{kind} cannot be combined with {widest}")))
            }
        })
    }

    /// Fails if a derivative is among the operands of `what`, which is not linear.
    pub(super) fn no_derivatives(&mut self, operands: &[Operand], what: &str) -> Option<()> {
        match operands.iter().find_map(|&(id, written)| Some((self.formula.graph.mode(id)?, written))) {
            Some((mode, written)) => {
                let notation = mode.notation();
                self.fail(written, format!("a rule must be linear in {notation}, so {notation} cannot stand in {what}"))
            }
            None => Some(()),
        }
    }

    /// Checks the terms of a sum or the arms of an `if`: all are linear in the same thing, or none is.
    pub(super) fn alike(&mut self, terms: &[Operand]) -> Option<()> {
        let Some(mode) = terms.iter().find_map(|&(id, _)| self.formula.graph.mode(id)) else { return Some(()) };
        terms.iter().try_for_each(|&(id, written)| match self.formula.graph[id].degree {
            Degree::Constant => {
                self.lost_track = true;
                let notation = mode.notation();
                self.fail(
                    written,
                    format!("this term has no {notation} in it, so the rule is not linear in {notation}"),
                )
            }
            Degree::Linear(other) if other != mode => self.fail(written, "`d(..)` and `adj(..)` cannot be mixed"),
            _ => Some(()),
        })
    }

    fn binary(&mut self, binary: &ExprBinary) -> Option<Id> {
        let (left, right) = (self.single(&binary.left), self.single(&binary.right));
        let operands = [(left?, &*binary.left), (right?, &*binary.right)];
        let (op, kind) = match binary.op {
            BinOp::Add(_) | BinOp::Sub(_) => {
                let kind = self.numbers(&operands)?;
                self.alike(&operands)?;
                (if matches!(binary.op, BinOp::Add(_)) { Op::Add } else { Op::Sub }, kind)
            }
            BinOp::Mul(_) => {
                if let [Some(mode), Some(_)] = operands.map(|(id, _)| self.formula.graph.mode(id)) {
                    let message = format!("both factors contain {}, so the product is not linear", mode.notation());
                    return self.fail(binary, message);
                }
                (Op::Mul, self.numbers(&operands)?)
            }
            BinOp::Div(_) => {
                self.no_derivatives(&operands[1..], "a divisor")?;
                (Op::Div, self.numbers(&operands)?.join(Kind::Real)?)
            }
            BinOp::Rem(_) => match self.formula.graph[operands[1].0].op {
                Op::Integer(1..) if self.kind(operands[0].0) == Kind::Int => (Op::Method("rem"), Kind::Int),
                _ => {
                    return self
                        .fail(binary, "`%` takes an integer and a positive literal; for floats, write `fmod(x, y)`");
                }
            },
            BinOp::And(_) | BinOp::Or(_) => {
                let kinds = operands.map(|operand| self.condition(operand));
                (Op::Method(if matches!(binary.op, BinOp::And(_)) { "and" } else { "or" }), kinds[0]?.join(kinds[1]?)?)
            }
            BinOp::Eq(_) => return self.comparison("Equal", operands),
            BinOp::Ne(_) => return self.comparison("NotEqual", operands),
            BinOp::Lt(_) => return self.comparison("Less", operands),
            BinOp::Le(_) => return self.comparison("LessOrEqual", operands),
            BinOp::Gt(_) => return self.comparison("Greater", operands),
            BinOp::Ge(_) => return self.comparison("GreaterOrEqual", operands),
            BinOp::BitXor(_) => return self.fail(binary.op, "`^` is not a power; write `pow(x, y)`"),
            _ => return self.fail(binary.op, "a formula has no such operator"),
        };
        let inputs = operands.map(|(id, _)| self.formula.graph.widen(id, kind));
        Some(self.node(op, &inputs, kind))
    }

    fn comparison(&mut self, name: &'static str, operands: [Operand; 2]) -> Option<Id> {
        self.no_derivatives(&operands, "a comparison")?;
        let kind = match self.numbers(&operands)? {
            Kind::Complex if !matches!(name, "Equal" | "NotEqual") => {
                let (_, written) = operands[usize::from(self.kind(operands[0].0) != Kind::Complex)];
                return self.fail(written, "complex numbers have no order; compare `re(..)`, `im(..)` or `abs(..)`");
            }
            Kind::Lanes => Kind::LaneCondition,
            _ => Kind::Condition,
        };
        Some(self.node(Op::Compare(name), &operands.map(|(id, _)| id), kind))
    }

    fn choice(&mut self, choice: &ExprIf) -> Option<Value> {
        let condition = self.single(&choice.cond).filter(|&id| self.condition((id, &choice.cond)).is_some());
        let then = Expr::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block: choice.then_branch.clone() });
        let outer = self.path;
        let mut arm = |arm: &Expr, holds: bool| {
            let stand_in = self.node(Op::Truth(true), &[], Kind::Condition);
            self.path = Some(self.formula.graph.narrow(outer, condition.unwrap_or(stand_in), holds));
            let value = self.expression(arm);
            self.path = outer;
            value
        };
        let yes = arm(&then, true);
        let Some((_, otherwise)) = &choice.else_branch else {
            return self.fail(choice.if_token, "this `if` needs an `else`; a zero derivative is `else { 0 }`");
        };
        let no = arm(otherwise, false);
        let (condition, written) = (condition?, [&then, &**otherwise]);
        match (yes?, no?) {
            (Value::Never, other) | (other, Value::Never) => Some(other),
            (Value::One(yes), Value::One(no)) => self.select(condition, [yes, no], written).map(Value::One),
            (Value::Many(yes), Value::Many(no)) if yes.len() == no.len() => {
                let members = yes.into_iter().zip(no).map(|(yes, no)| self.select(condition, [yes, no], written));
                members.collect::<Option<_>>().map(Value::Many)
            }
            _ => self.fail(otherwise, "the two arms do not have the same number of members"),
        }
    }

    fn select(&mut self, condition: Id, [yes, no]: [Id; 2], written: [&Expr; 2]) -> Option<Id> {
        let (first, second) = (self.kind(yes), self.kind(no));
        let spread = |kind: Kind| match self.kind(condition) {
            Kind::LaneCondition => kind.join(if kind.is_condition() { Kind::LaneCondition } else { Kind::Lanes }),
            _ => Some(kind),
        };
        let Some(kind) = first.join(second).and_then(spread) else {
            return self.fail(written[1], format!("this arm is {second}, but the other is {first}"));
        };
        self.alike(&[(yes, written[0]), (no, written[1])])?;
        let [yes, no] = [yes, no].map(|arm| self.formula.graph.widen(arm, kind));
        Some(self.node(Op::Select, &[condition, yes, no], kind))
    }
}
