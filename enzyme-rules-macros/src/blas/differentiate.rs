//! From an operation to its differential, by the sum, product and quotient rules.

use std::collections::BTreeMap;

use super::expr::{Binary, Class, Expr, Form, Locals, Mask, Op, Root, Unary};

/// The differentials that one path through a formula has made so far.
#[derive(Clone, Default)]
pub(super) struct Differentials(BTreeMap<usize, Expr>);

pub(super) struct Differentiator<'a> {
    pub locals: &'a mut Locals,
    pub known: &'a mut Differentials,
    /// Whether a parameter has a differential.
    pub varies: &'a dyn Fn(usize) -> bool,
    /// A value that the routine leaves in an output, and that output; a solve need not be repeated.
    pub outcome: Option<(Expr, Expr)>,
}

impl Differentiator<'_> {
    /// The error says why there is none.
    pub fn of(&mut self, expr: &Expr) -> Result<Expr, &'static str> {
        Ok(match &expr.op {
            Op::Place(Root::Old(index), _) if (self.varies)(*index) => expr.rooted(Root::Shadow(*index), Class::Linear),
            Op::Place(Root::Old(_) | Root::New(_), _) if expr.form == Form::Operator => Expr::zero(expr.shape.clone()),
            Op::Zero | Op::Number(_) | Op::Place(Root::Old(_), _) => Expr::zero(expr.shape.clone()),
            Op::Place(Root::Local(local), _) => match self.of_local(*local)?.root() {
                Some(root) => expr.rooted(root, Class::Linear),
                None => Expr::zero(expr.shape.clone()),
            },
            Op::Place(..) => {
                return Err("`new(..)` and `ret` can only stand in a differential, such as `d(y) = new(y) * d(alpha)`");
            }
            Op::Unary(Unary::Sign, _) => return Err("`sign` can only stand in a differential"),
            Op::Unary(Unary::Mask(Mask::UnitLower), a) => self.of(a)?.unary(Unary::Mask(Mask::StrictLower)),
            Op::Unary(Unary::Mask(Mask::UnitUpper), a) => self.of(a)?.unary(Unary::Mask(Mask::StrictUpper)),
            Op::Unary(op, a) => self.of(a)?.unary(op.clone()),
            Op::Binary(Binary::Add, a, b) => self.of(a)?.plus(&self.of(b)?),
            Op::Binary(Binary::Inner, a, b) => self.of(a)?.inner(b).plus(&a.inner(&self.of(b)?)),
            Op::Binary(Binary::Divide, a, b) => self.of(a)?.minus(&expr.times(&self.of(b)?)).over(b),
            Op::Binary(_, a, b) => match (&a.op, &b.op) {
                (Op::Unary(Unary::Inverse, triangle), _) => {
                    a.times(&self.of(b)?.minus(&self.of(triangle)?.times(&self.value(expr))))
                }
                (_, Op::Unary(Unary::Inverse, triangle)) => {
                    self.of(a)?.minus(&self.value(expr).times(&self.of(triangle)?)).times(b)
                }
                _ if a.form == Form::Operator => a.times(&self.of(b)?),
                _ if b.form == Form::Operator => self.of(a)?.times(b),
                _ => a.times(&self.of(b)?).plus(&self.of(a)?.times(b)),
            },
        })
    }

    fn value(&self, expr: &Expr) -> Expr {
        self.outcome.as_ref().filter(|(value, _)| value.is(expr)).map_or(expr, |(_, output)| output).clone()
    }

    /// Earlier temporaries are done first, so that a long chain of them makes no deep recursion.
    fn of_local(&mut self, wanted: usize) -> Result<Expr, &'static str> {
        let mut pending = vec![wanted];
        while let Some(&local) = pending.last() {
            let Some(value) = self.locals.definition(local).filter(|_| !self.known.0.contains_key(&local)).cloned()
            else {
                pending.pop();
                continue;
            };
            let missing = |earlier: &usize| {
                !self.known.0.contains_key(earlier) && value.any(&|part| part.root() == Some(Root::Local(*earlier)))
            };
            if let Some(earlier) = (0..local).find(missing) {
                pending.push(earlier);
                continue;
            }
            let differential = self.of(&value)?;
            let named = if differential.is_zero() { differential } else { self.locals.bind(&differential, true) };
            self.known.0.insert(local, named);
        }
        self.known.0.get(&wanted).cloned().ok_or("this temporary has no differential")
    }
}
