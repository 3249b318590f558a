//! From the differentials of the outputs to the adjoints of the inputs.
//!
//! Each linear operation is transposed under the inner product Re tr(XᴴY), so one derivation
//! serves real and complex numbers: `s * l * d(x) * r` adds `conj(s) * lᴴ * g * rᴴ` to the adjoint of `x`.

use std::collections::BTreeMap;

use super::expr::{Binary, Class, Expr, Form, Locals, Op, Part, Root, Statement, Unary};

/// The reverse sweep for one path through a formula. `outputs` are places and their differentials.
pub(super) fn transpose(forward: &Locals, outputs: &[(Expr, Expr)]) -> Vec<Statement> {
    let is_linear =
        |statement: &&Statement| matches!(statement, Statement::Let { value, .. } if value.class != Class::Primal);
    let primal = forward.statements.iter().filter(|statement| !is_linear(statement)).cloned().collect();
    let mut sweep = Sweep { locals: Locals { count: forward.count, statements: primal }, received: BTreeMap::new() };
    for (place, differential) in outputs {
        sweep.pass(differential, place.clone());
    }
    for statement in forward.statements.iter().rev().filter(is_linear) {
        if let Statement::Let { local, value, .. } = statement
            && let Some(adjoint) = sweep.gather(Root::Local(*local), value)
        {
            sweep.pass(value, adjoint);
        }
    }
    sweep.finish(outputs)
}

struct Sweep {
    locals: Locals,
    /// For each temporary and shadow, its parts and what is added to their adjoints.
    received: BTreeMap<Root, Vec<(Expr, Expr)>>,
}

fn is_costly(expr: &Expr) -> bool {
    expr.any(&|part| matches!(part.op, Op::Binary(Binary::Product | Binary::Inner, ..) | Op::Unary(Unary::Fold(_), _)))
}

fn add_to(place: &Expr, value: &Expr) -> Statement {
    Statement::Assign(vec![(place.clone(), place.plus(value))])
}

impl Sweep {
    /// Hands the adjoint of a linear expression to what it is made of.
    fn pass(&mut self, expr: &Expr, adjoint: Expr) {
        match &expr.op {
            Op::Zero | Op::Number(_) => {}
            Op::Place(root, _) => self.received.entry(*root).or_default().push((expr.clone(), adjoint)),
            Op::Unary(Unary::Mirror(symmetry), operand) => self.pass(operand, adjoint.unary(Unary::Fold(*symmetry))),
            // A fold needs the triangle that it is added to, so it goes no further unevaluated.
            Op::Unary(op @ Unary::Mask(_), operand) if matches!(adjoint.op, Op::Unary(Unary::Fold(_), _)) => {
                let folded = self.locals.bind(&adjoint.unary(op.clone()), false);
                self.pass(operand, folded);
            }
            Op::Unary(op, operand) => self.pass(operand, adjoint.unary(op.clone())),
            Op::Binary(Binary::Add, left, right) => {
                let shared = if is_costly(&adjoint) { self.locals.bind(&adjoint, true) } else { adjoint };
                self.pass(left, shared.clone());
                self.pass(right, shared);
            }
            Op::Binary(op, left, right) if left.class == Class::Primal => {
                let adjoint = if *op == Binary::Inner { adjoint.times(left) } else { left.h().times(&adjoint) };
                self.pass(right, adjoint);
            }
            Op::Binary(Binary::Divide, left, right) => self.pass(left, adjoint.over(&right.conj())),
            Op::Binary(Binary::Times, left, right) => self.pass(left, right.inner(&adjoint)),
            Op::Binary(Binary::Product, left, right) => self.pass(left, adjoint.times(&right.h())),
            Op::Binary(Binary::Inner, left, right) => self.pass(left, adjoint.conj().times(right)),
        }
    }

    /// The sum of all that `root`, which has the shape of `like`, has received.
    fn gather(&mut self, root: Root, like: &Expr) -> Option<Expr> {
        let (whole, parts): (Vec<_>, Vec<_>) =
            self.received.remove(&root)?.into_iter().partition(|(place, _)| place.is_whole());
        let sum = whole.iter().fold(Expr::zero(like.shape.clone()), |sum, (_, value)| sum.plus(value));
        if parts.is_empty() && sum.depth() == 0 {
            return Some(sum);
        }
        let total = self.locals.bind(&sum, parts.is_empty());
        for (place, value) in parts {
            self.locals.statements.push(add_to(&place.rooted(total.root()?, Class::Linear), &value));
        }
        Some(Expr::place(total.root()?, Part::Whole, like.shape.clone(), Class::Linear, Form::General))
    }

    /// Adds to the adjoints of the inputs, and only then replaces those of the outputs, which they read.
    fn finish(mut self, outputs: &[(Expr, Expr)]) -> Vec<Statement> {
        let is_output = |root: Root| outputs.iter().any(|(place, _)| place.root() == Some(root));
        let (own, inputs): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.received).into_iter().partition(|(root, _)| is_output(*root));
        let mut additions: Vec<_> = inputs.into_iter().flat_map(|(_, received)| received).collect();
        // Scalars come first, so that they see the output's adjoint even if an input is the same array.
        additions.sort_by_key(|(place, _)| !place.shape.is_scalar());
        self.locals.statements.extend(additions.iter().map(|(place, value)| add_to(place, value)));
        let mut replacements: Vec<_> =
            outputs.iter().map(|(place, _)| (place.clone(), Expr::zero(place.shape.clone()))).collect();
        let mut afterwards = Vec::new();
        for (place, value) in own.into_iter().flat_map(|(_, received)| received) {
            let same = |(output, _): &&mut (Expr, Expr)| {
                place.is_whole() && output.is_whole() && output.root() == place.root()
            };
            match replacements.iter_mut().find(same) {
                Some((_, sum)) => *sum = sum.plus(&value),
                None => {
                    let held = match &value.op {
                        Op::Unary(fold @ Unary::Fold(_), operand) => {
                            self.locals.bind(operand, false).unary(fold.clone())
                        }
                        _ => self.locals.bind(&value, false),
                    };
                    afterwards.push(add_to(&place, &held));
                }
            }
        }
        replacements.retain(|(place, _)| place.root() != Some(Root::ResultShadow));
        [self.locals.statements, vec![Statement::Assign(replacements)], afterwards].concat()
    }
}
