//! Emits expressions. A value is added straight into its target wherever that is possible, and
//! scalar factors travel down to the kernel that takes them.

use super::arguments::{Frame, Slot};
use super::code::{Bit, Code, Int, NO, YES};
use super::number::{Number, ONE, Register, ZERO};
use super::triangular::{self, Pivots};
use super::view::{Form, View, decode_op};
use super::{Binary, Expr, Mask, Root, Symmetry, Unary, elementwise, products, runs};
use crate::rule::Type;

/// The size of an array. A vector has None for the dimension that it lacks.
pub(super) type Shape = (Option<Int>, Option<Int>);

/// A factor that is applied in place.
#[derive(Clone, Copy)]
pub(super) enum Operator {
    Triangle { a: View, inverse: bool },
    Interchanges { pivots: Pivots, undo: Bit },
}

/// A product with an [`Operator`] on one side.
pub(super) struct Application<'a> {
    operator: &'a Expr,
    pub operand: &'a Expr,
    from_right: bool,
}

impl Application<'_> {
    pub fn reads(&self, root: Root) -> bool {
        self.operator.reads(root)
    }
}

impl Mask {
    /// Whether it is the upper triangle, has a unit diagonal, and has none.
    fn traits(self) -> (bool, bool, bool) {
        use Mask::*;
        (
            matches!(self, Upper | StrictUpper | UnitUpper),
            matches!(self, UnitLower | UnitUpper),
            matches!(self, StrictLower | StrictUpper),
        )
    }
}

/// Whether the expression only looks at memory, so that evaluating it costs nothing.
fn is_view(expr: &Expr) -> bool {
    match expr {
        Expr::Unary(Unary::Neg | Unary::Conj | Unary::Transpose | Unary::Op(_), operand) => is_view(operand),
        Expr::Binary(Binary::Times, factor, operand) => is_view(factor) && is_view(operand),
        Expr::Unary(..) | Expr::Binary(..) => false,
        _ => true,
    }
}

fn is_product_of_views(expr: &Expr) -> bool {
    match expr {
        Expr::Unary(Unary::Neg | Unary::Conj | Unary::Transpose, operand) => is_product_of_views(operand),
        Expr::Binary(Binary::Times, factor, operand) => is_view(factor) && is_product_of_views(operand),
        Expr::Binary(Binary::Product, left, right) => is_view(left) && is_view(right),
        _ => false,
    }
}

impl Frame {
    /// The memory of a place.
    pub fn view(&self, c: &Code, place: &Expr) -> View {
        let Some(&Slot::View(whole)) = place.root().and_then(|root| self.slots.get(&root)) else {
            unreachable!("the macro has checked that {place:?} is an array")
        };
        match place {
            Expr::Block(_, sizes) if sizes[..2] == sizes[2..] && !whole.is_vector() => {
                whole.diagonal_block(c, self.size(c, &sizes[0]), self.size(c, &sizes[1]))
            }
            Expr::Block(_, sizes) => whole.block(c, sizes.each_ref().map(|size| self.size(c, size))),
            Expr::Column(_, index) => whole.column(c, self.size(c, index)).view(),
            _ => whole,
        }
    }

    /// A temporary, laid out as the routine's matrices are.
    pub fn temporary(&self, c: &Code, shape: Shape) -> View {
        let nowhere = c.emit(|e| e.zero(&Type::Pointer));
        let view = match shape {
            (Some(rows), Some(columns)) => {
                let turn = |own, other| c.pick(self.row_major, other, own);
                View::full(nowhere, turn(rows, columns), turn(columns, rows), 1.into()).transpose_if(c, self.row_major)
            }
            (Some(length), None) => View::vector(nowhere, length, 1.into()),
            (None, length) => View::vector(nowhere, length.unwrap_or(1.into()), 1.into()).t(c),
        };
        view.twin(c, YES)
    }

    fn shape(&self, c: &Code, expr: &Expr) -> Shape {
        match expr {
            Expr::Unary(Unary::Transpose, operand) => {
                let (rows, columns) = self.shape(c, operand);
                (columns, rows)
            }
            Expr::Unary(Unary::Op(flag), operand) => {
                let (turned, (rows, columns)) = (decode_op(c, self.integers[*flag]).0, self.shape(c, operand));
                let turn = |own: Option<Int>, other| own.zip(other).map(|(own, other)| c.pick(turned, other, own));
                (turn(rows, columns), turn(columns, rows))
            }
            Expr::Binary(Binary::Product, left, right) => match self.application(expr) {
                Some(application) => self.shape(c, application.operand),
                None => (self.shape(c, left).0, self.shape(c, right).1),
            },
            Expr::Unary(_, operand) | Expr::Binary(_, _, operand) => self.shape(c, operand),
            place => match self.view(c, place) {
                view if view.is_vector() => (Some(view.rows), None),
                view => (Some(view.shape(c).0), Some(view.shape(c).1)),
            },
        }
    }

    /// Whether the shadows that an expression is linear in are real on this run.
    fn guard(&self, c: &Code, expr: &Expr) -> Bit {
        match expr {
            Expr::Unary(_, operand) => self.guard(c, operand),
            Expr::Binary(Binary::Add, left, right) => c.or(self.guard(c, left), self.guard(c, right)),
            Expr::Binary(_, left, right) => c.and(self.guard(c, left), self.guard(c, right)),
            leaf => leaf.root().and_then(|root| self.guards.get(&root).copied()).unwrap_or(YES),
        }
    }

    pub fn number(&self, c: &Code, expr: &Expr) -> Number {
        match expr {
            Expr::Number(known) => Number::known(*known),
            Expr::Whole(root) => match self.slots.get(root) {
                Some(Slot::Number(number)) => *number,
                Some(Slot::Register(register)) => register.get(c),
                _ => ZERO,
            },
            Expr::Unary(Unary::Neg, operand) => c.negative(self.number(c, operand)),
            Expr::Unary(Unary::Conj, operand) => c.conj_if(YES, self.number(c, operand)),
            Expr::Unary(Unary::Re, operand) => self.number(c, operand).real_part(),
            Expr::Binary(Binary::Add, left, right) => c.sum(self.number(c, left), self.number(c, right)),
            Expr::Binary(Binary::Times, left, right) => c.product(self.number(c, left), self.number(c, right)),
            Expr::Binary(Binary::Divide, left, right) => c.quotient(self.number(c, left), self.number(c, right)),
            Expr::Binary(Binary::Inner, left, right) => {
                let result = Register::new(c, c.field, ZERO);
                c.when(self.guard(c, expr), |c| {
                    let ((alpha, a), (beta, b)) = (self.factor(c, left), self.factor(c, right));
                    result.set(c, c.product(c.product(c.conj_if(YES, alpha), beta), elementwise::inner(c, a, b)));
                });
                result.get(c)
            }
            Expr::Zero => ZERO,
            other => unreachable!("the macro has checked that {other:?} is a scalar"),
        }
    }

    /// A new dense temporary with the value.
    pub fn computed(&self, c: &Code, expr: &Expr) -> View {
        let view = self.temporary(c, self.shape(c, expr));
        c.scoped(|c| self.add_into(c, view, ZERO, ONE, expr));
        view
    }

    /// The value as a multiple of a view.
    fn factor(&self, c: &Code, expr: &Expr) -> (Number, View) {
        match expr {
            Expr::Binary(Binary::Times, factor, operand) => {
                let (alpha, view) = self.factor(c, operand);
                (c.product(self.number(c, factor), alpha), view)
            }
            Expr::Unary(Unary::Sign, operand) => {
                let view = self.computed(c, operand);
                runs::take_signs(c, view.run(c));
                (ONE, view)
            }
            Expr::Unary(Unary::Mask(Mask::LowerHalf), operand) => {
                let view = self.computed(c, operand);
                elementwise::scale_diagonal(c, view, Number::known(0.5));
                (ONE, view.masked(c, false, false, false))
            }
            Expr::Unary(Unary::Mask(mask), operand) => {
                let ((upper, unit, strict), (alpha, view)) = (mask.traits(), self.factor(c, operand));
                let (alpha, view) = if unit && alpha != ONE { (ONE, self.computed(c, operand)) } else { (alpha, view) };
                (alpha, elementwise::dense(c, view).masked(c, upper, unit, strict))
            }
            Expr::Unary(Unary::Mirror(symmetry), operand) => {
                let (alpha, view) = self.factor(c, operand);
                match view.form {
                    Form::Triangle { upper, unit: NO, strict: NO }
                        if alpha.is_real() || *symmetry == Symmetry::Symmetric =>
                    {
                        (alpha, View { form: Form::Mirrored { upper, symmetry: *symmetry }, ..view })
                    }
                    _ => {
                        c.refuse("the rule mirrors a matrix that is not a stored triangle with its diagonal");
                        (alpha, view)
                    }
                }
            }
            Expr::Unary(op @ (Unary::Neg | Unary::Conj | Unary::Transpose | Unary::Op(_)), operand) => {
                let ((alpha, view), (transposed, conjugated)) = (self.factor(c, operand), self.turn(c, *op));
                let alpha = if *op == Unary::Neg { c.negative(alpha) } else { c.conj_if(conjugated, alpha) };
                (alpha, view.transpose_if(c, transposed).conj_if(c, conjugated))
            }
            Expr::Unary(..) | Expr::Binary(..) => (ONE, self.computed(c, expr)),
            place => (ONE, self.view(c, place)),
        }
    }

    /// Whether an operation transposes, and whether it conjugates.
    fn turn(&self, c: &Code, op: Unary) -> (Bit, Bit) {
        match op {
            Unary::Op(flag) => decode_op(c, self.integers[flag]),
            _ => (Bit::Known(op == Unary::Transpose), Bit::Known(op == Unary::Conj)),
        }
    }

    /// 2 for what can only be applied in place, 1 for what can be, else 0.
    fn operator_rank(&self, expr: &Expr) -> u8 {
        match expr {
            Expr::Unary(Unary::Inverse, _) => 2,
            Expr::Unary(Unary::Mask(mask), _) => u8::from(!mask.traits().2),
            Expr::Unary(Unary::Neg | Unary::Conj | Unary::Transpose | Unary::Op(_), operand)
            | Expr::Binary(Binary::Times, _, operand) => self.operator_rank(operand),
            Expr::Block(_, sizes) if sizes[..2] != sizes[2..] => 0,
            Expr::Whole(root) | Expr::Block(root, _) => match self.slots.get(root) {
                Some(Slot::Pivots(_)) => 2,
                Some(Slot::View(View { form: Form::Triangle { strict: NO, .. }, .. })) => 1,
                _ => 0,
            },
            _ => 0,
        }
    }

    pub fn application<'a>(&self, expr: &'a Expr) -> Option<Application<'a>> {
        let Expr::Binary(Binary::Product, left, right) = expr else { return None };
        match (self.operator_rank(left), self.operator_rank(right)) {
            (0, 0) => None,
            (first, second) if first >= second => {
                Some(Application { operator: left, operand: right, from_right: false })
            }
            _ => Some(Application { operator: right, operand: left, from_right: true }),
        }
    }

    fn operator(&self, c: &Code, expr: &Expr) -> (Number, Operator) {
        match expr {
            Expr::Unary(Unary::Inverse, operand) => {
                let (alpha, a) = self.factor(c, operand);
                (if alpha == ONE { ONE } else { c.quotient(ONE, alpha) }, Operator::Triangle { a, inverse: true })
            }
            Expr::Binary(Binary::Times, factor, operand) => {
                let (alpha, operator) = self.operator(c, operand);
                (c.product(self.number(c, factor), alpha), operator)
            }
            Expr::Unary(op @ (Unary::Neg | Unary::Conj | Unary::Transpose | Unary::Op(_)), operand) => {
                let ((alpha, operator), (transposed, conjugated)) = (self.operator(c, operand), self.turn(c, *op));
                let alpha = if *op == Unary::Neg { c.negative(alpha) } else { c.conj_if(conjugated, alpha) };
                (alpha, operator.turned(c, transposed, conjugated))
            }
            _ => match expr.root().and_then(|root| self.slots.get(&root)) {
                Some(&Slot::Pivots(pivots)) => (ONE, Operator::Interchanges { pivots, undo: NO }),
                _ => {
                    let (alpha, a) = self.factor(c, expr);
                    (alpha, Operator::Triangle { a, inverse: false })
                }
            },
        }
    }

    /// Applies the operator to a dense target that holds the operand.
    pub fn apply(&self, c: &Code, target: View, alpha: Number, application: &Application) {
        let ((factor, operator), turn) = (self.operator(c, application.operator), Bit::Known(application.from_right));
        let (target, alpha) = (target.transpose_if(c, turn), c.product(alpha, factor));
        match operator.turned(c, turn, NO) {
            Operator::Triangle { a, inverse: false } => triangular::multiply(c, target, alpha, a),
            Operator::Triangle { a, inverse: true } => triangular::solve(c, target, alpha, a),
            Operator::Interchanges { pivots, undo } => triangular::permute(c, target, alpha, pivots, undo),
        }
    }

    /// target = beta target + alpha expr, on the entries that the target stores. `expr` does not read it.
    pub fn add_into(&self, c: &Code, target: View, beta: Number, alpha: Number, expr: &Expr) {
        if let Expr::Binary(Binary::Add, left, right) = expr {
            c.scoped(|c| self.add_into(c, target, beta, alpha, left));
            return self.add_into(c, target, ONE, alpha, right);
        }
        match self.guard(c, expr) {
            YES => self.add_term(c, target, beta, alpha, expr),
            guard => {
                elementwise::scale(c, target, beta);
                c.when(guard, |c| self.add_term(c, target, ONE, alpha, expr));
            }
        }
    }

    fn add_term(&self, c: &Code, target: View, beta: Number, alpha: Number, expr: &Expr) {
        match expr {
            _ if alpha == ZERO || *expr == Expr::Zero => elementwise::scale(c, target, beta),
            Expr::Binary(Binary::Add, ..) => self.add_into(c, target, beta, alpha, expr),
            Expr::Unary(Unary::Neg, operand) => self.add_term(c, target, beta, c.negative(alpha), operand),
            Expr::Binary(Binary::Times, factor, operand) => {
                self.add_term(c, target, beta, c.product(alpha, self.number(c, factor)), operand);
            }
            Expr::Unary(op @ (Unary::Conj | Unary::Transpose | Unary::Op(_)), operand) => {
                let (transposed, conjugated) = self.turn(c, *op);
                let target = target.transpose_if(c, transposed).conj_if(c, conjugated);
                self.add_term(c, target, c.conj_if(conjugated, beta), c.conj_if(conjugated, alpha), operand);
            }
            Expr::Unary(Unary::Mask(mask), operand) if *mask != Mask::LowerHalf && !mask.traits().1 => {
                let (upper, _, strict) = mask.traits();
                elementwise::scale(c, target, beta);
                self.add_term(c, target.masked(c, upper, false, strict), ONE, alpha, operand);
            }
            Expr::Unary(Unary::Fold(symmetry), operand) => self.add_folded(c, target, beta, alpha, *symmetry, operand),
            Expr::Binary(Binary::Product, left, right) => match self.application(expr) {
                Some(application) => {
                    let in_place = beta == ZERO && target.is_dense();
                    let image = if in_place { target } else { target.blank(c) };
                    c.scoped(|c| self.add_into(c, image, ZERO, ONE, application.operand));
                    self.apply(c, image, if in_place { alpha } else { ONE }, &application);
                    if !in_place {
                        elementwise::combine(c, target, beta, alpha, image);
                    }
                }
                None => {
                    let ((first, a), (second, b)) = (self.factor(c, left), self.factor(c, right));
                    products::add_product(c, target, beta, c.product(alpha, c.product(first, second)), a, b);
                }
            },
            _ => {
                let (factor, view) = self.factor(c, expr);
                elementwise::combine(c, target, beta, c.product(alpha, factor), view);
            }
        }
    }

    /// Adds a matrix and its mirror image to a triangle, but the diagonal only once.
    fn add_folded(&self, c: &Code, target: View, beta: Number, alpha: Number, symmetry: Symmetry, expr: &Expr) {
        let hermitian = symmetry == Symmetry::Hermitian;
        let (Form::Triangle { upper, .. }, true) = (target.form, alpha.is_real() || !hermitian) else {
            return c.refuse("the rule mirrors a matrix that is not a stored triangle with its diagonal");
        };
        // Each half of a product costs half of the whole, and needs no dense temporary.
        let value = (!is_product_of_views(expr)).then(|| self.factor(c, expr));
        let add = |c: &Code, part: View| match value {
            Some((factor, view)) => elementwise::combine(c, part, ONE, c.product(alpha, factor), view),
            None => c.scoped(|c| self.add_term(c, part, ONE, alpha, expr)),
        };
        elementwise::scale(c, target, beta);
        if hermitian {
            elementwise::keeping_imaginary_diagonal(c, target, |c| add(c, target));
        } else {
            add(c, target);
        }
        add(c, target.triangle(c, upper, NO, YES).t(c).conj_if(c, Bit::Known(hermitian)));
    }
}

impl Operator {
    fn turned(self, c: &Code, transposed: Bit, conjugated: Bit) -> Operator {
        match self {
            Operator::Triangle { a, inverse } => {
                Operator::Triangle { a: a.transpose_if(c, transposed).conj_if(c, conjugated), inverse }
            }
            Operator::Interchanges { pivots, undo } => Operator::Interchanges { pivots, undo: c.xor(undo, transposed) },
        }
    }
}
