//! Emits statements, with a temporary only where no order of the work does without.

use super::arguments::{Frame, Slot};
use super::code::{Code, YES};
use super::number::{ONE, Register, ZERO};
use super::{Binary, Expr, Root, Statement, Unary, elementwise};

fn summands(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Binary(Binary::Add, left, right) => [summands(left), summands(right)].concat(),
        Expr::Zero => Vec::new(),
        other => vec![other],
    }
}

/// A term as scalar factors and the rest.
fn split(term: &Expr) -> (Expr, &Expr) {
    match term {
        Expr::Unary(Unary::Neg, operand) => {
            let (factor, rest) = split(operand);
            (factor.unary(Unary::Neg), rest)
        }
        Expr::Binary(Binary::Times, first, operand) => {
            let (factor, rest) = split(operand);
            ((**first).clone().binary(Binary::Times, factor), rest)
        }
        rest => (Expr::Number(1.0), rest),
    }
}

impl Frame {
    pub fn run(&self, c: &Code, program: &[Statement]) {
        let mut frame = self.clone();
        for statement in program {
            match statement {
                Statement::Let { local, shape, value, .. } => {
                    let size = |index: usize| shape.get(index).map(|size| frame.size(c, size));
                    let slot = if shape.is_empty() {
                        Slot::Register(Register::new(c, c.field, frame.number(c, value)))
                    } else {
                        let view = frame.temporary(c, (size(0), size(1)));
                        c.scoped(|c| frame.add_into(c, view, ZERO, ONE, value));
                        Slot::View(view)
                    };
                    frame.slots.insert(Root::Local(*local), slot);
                }
                Statement::Assign(pairs) => c.scoped(|c| frame.assign_together(c, pairs)),
                Statement::If(test, yes, no) => {
                    c.branch(frame.holds(c, test), |c, holds| frame.run(c, if holds { yes } else { no }))
                }
                Statement::For { start, end, step, descending, body } => {
                    let start = frame.size(c, start);
                    let turns = c.pieces(c.sub(frame.size(c, end), start), *step);
                    c.repeat(turns, |c, turn| {
                        let (mut inner, turn) =
                            (frame.clone(), if *descending { c.sub(c.sub(turns, 1), turn) } else { turn });
                        inner.counters.push(c.add(start, c.mul(turn, *step)));
                        inner.run(c, body);
                    });
                }
                Statement::Call(callee, actuals) => c.scoped(|c| frame.call(c, (callee.pattern)(), actuals)),
            }
        }
    }

    fn register(&self, place: &Expr) -> Option<&Register> {
        if let Some(Slot::Register(register)) = self.slots.get(&place.root()?) { Some(register) } else { None }
    }

    fn assign_together(&self, c: &Code, pairs: &[(Expr, Expr)]) {
        let numbers: Vec<_> =
            pairs.iter().filter_map(|(place, value)| Some((self.register(place)?, self.number(c, value)))).collect();
        let mut waiting: Vec<_> = pairs.iter().filter(|(place, _)| self.register(place).is_none()).collect();
        let mut held = Vec::new();
        while !waiting.is_empty() {
            let is_read = |at: usize| {
                let mut others = waiting.iter().enumerate().filter(|(other, _)| *other != at);
                others.any(|(_, (_, value))| waiting[at].0.root().is_some_and(|root| value.reads(root)))
            };
            if let Some(free) = (0..waiting.len()).find(|&at| !is_read(at)) {
                let (place, value) = waiting.remove(free);
                self.writing(c, place, |c, frame| frame.assign(c, place, value));
            } else {
                let (place, value) = waiting.remove(0);
                let result = self.view(c, place).twin(c, YES);
                c.scoped(|c| self.add_into(c, result, ZERO, ONE, value));
                held.push((place, result));
            }
        }
        for (place, result) in held {
            self.writing(c, place, |c, frame| elementwise::combine(c, frame.view(c, place), ZERO, ONE, result));
        }
        numbers.into_iter().for_each(|(register, number)| register.set(c, number));
    }

    /// Runs `body` unless the place is the shadow of constant memory.
    pub fn writing(&self, c: &Code, place: &Expr, body: impl FnOnce(&Code, &Frame)) {
        let mut frame = self.clone();
        let guard = place.root().and_then(|root| frame.guards.remove(&root));
        c.when(guard.unwrap_or(YES), |c| body(c, &frame));
    }

    /// place = value, where the value may read the place.
    fn assign(&self, c: &Code, place: &Expr, value: &Expr) {
        let Some(root) = place.root() else { unreachable!("the macro has checked that {place:?} is a place") };
        let target = self.view(c, place);
        let (mut readers, others): (Vec<_>, Vec<_>) = summands(value).into_iter().partition(|term| term.reads(root));
        let multiples = readers.extract_if(.., |term| split(term).1 == place);
        let mut beta = multiples.fold(ZERO, |sum, term| c.sum(sum, self.number(c, &split(term).0)));
        if target.is_vector() && beta != ONE {
            let repeats = c.and(c.equal(target.lead, 0), c.less(1, target.rows));
            c.fail_if(
                repeats,
                "a BLAS routine overwrites a vector with an increment of zero, which has no derivative here",
            );
        }
        if let ([term], ZERO, true) = (&readers[..], beta, target.is_dense())
            && let (factor, product) = split(term)
            && let Some(application) = self.application(product).filter(|application| !application.reads(root))
        {
            let alpha = self.number(c, &factor);
            c.scoped(|c| self.assign(c, place, application.operand));
            c.scoped(|c| self.apply(c, target, alpha, &application));
            beta = ONE;
        } else if let Some(sum) = readers.into_iter().cloned().reduce(|sum, term| sum.binary(Binary::Add, term)) {
            c.scoped(|c| {
                let result = target.twin(c, YES);
                self.add_into(c, result, ZERO, ONE, &sum);
                elementwise::combine(c, target, beta, ONE, result);
            });
            beta = ONE;
        }
        for term in others {
            let beta = std::mem::replace(&mut beta, ONE);
            c.scoped(|c| self.add_into(c, target, beta, ONE, term));
        }
        elementwise::scale(c, target, beta);
    }
}
