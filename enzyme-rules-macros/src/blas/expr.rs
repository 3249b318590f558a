//! Checked expressions and statements. They mirror those that `enzyme-ir` runs, and add shapes.

use std::ops::Deref;
use std::rc::Rc;

use super::size::{Atom, Condition, Size};

/// A vector lacks one dimension, and a scalar both.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Shape {
    pub rows: Option<Size>,
    pub columns: Option<Size>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Root {
    Old(usize),
    New(usize),
    Shadow(usize),
    Result,
    ResultShadow,
    Local(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Part {
    Whole,
    /// The first row, the number of rows, the first column and the number of columns.
    Block(Box<[Size; 4]>),
    Column(Size),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mask {
    Lower,
    Upper,
    StrictLower,
    StrictUpper,
    UnitLower,
    UnitUpper,
    LowerHalf,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Symmetry {
    Symmetric,
    Hermitian,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Unary {
    Neg,
    Conj,
    Re,
    Transpose,
    /// A flag, and the condition that it does not transpose.
    Op(usize, Condition),
    Inverse,
    Sign,
    Mask(Mask),
    Mirror(Symmetry),
    Fold(Symmetry),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Binary {
    Add,
    Times,
    Divide,
    Product,
    Inner,
}

pub(super) enum Op {
    Zero,
    Number(f64),
    Place(Root, Part),
    Unary(Unary, Expr),
    Binary(Binary, Expr, Expr),
}

/// How a value depends on the differentials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Class {
    /// Zero, or a temporary that has been nothing else so far.
    Either,
    Primal,
    Linear,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    General,
    Triangle,
    /// The inverse of a triangle, or row interchanges: only ever a factor of a product.
    Operator,
}

pub(super) struct Node {
    pub op: Op,
    pub shape: Shape,
    pub class: Class,
    pub form: Form,
}

#[derive(Clone)]
pub(super) struct Expr(Rc<Node>);

#[derive(Clone)]
pub(super) enum Statement {
    Let { local: usize, value: Expr, movable: bool },
    Assign(Vec<(Expr, Expr)>),
    If(Condition, Vec<Statement>, Vec<Statement>),
    For { start: Size, end: Size, step: i64, descending: bool, body: Vec<Statement> },
    Call(syn::Path, Vec<Actual>),
}

#[derive(Clone)]
pub(super) enum Actual {
    Flag(usize),
    Choice(Vec<(&'static str, i64)>),
    Size(Size),
    Value(Expr),
    Ignored,
}

/// The temporaries of one path through a formula, in the order of their definition.
#[derive(Clone, Default)]
pub(super) struct Locals {
    pub count: usize,
    pub statements: Vec<Statement>,
}

impl Shape {
    pub fn is_scalar(&self) -> bool {
        self.rows.is_none() && self.columns.is_none()
    }

    pub fn is_matrix(&self) -> bool {
        self.rows.is_some() && self.columns.is_some()
    }

    pub fn is_row(&self) -> bool {
        self.rows.is_none() && self.columns.is_some()
    }

    pub fn is_column(&self) -> bool {
        self.rows.is_some() && self.columns.is_none()
    }
}

impl Deref for Expr {
    type Target = Node;
    fn deref(&self) -> &Node {
        &self.0
    }
}

impl Expr {
    fn new(op: Op, shape: Shape, class: Class, form: Form) -> Expr {
        Expr(Rc::new(Node { op, shape, class, form }))
    }

    pub fn zero(shape: Shape) -> Expr {
        Expr::new(Op::Zero, shape, Class::Either, Form::General)
    }

    pub fn number(value: f64) -> Expr {
        if value == 0.0 {
            Expr::zero(Shape::default())
        } else {
            Expr::new(Op::Number(value), Shape::default(), Class::Primal, Form::General)
        }
    }

    pub fn place(root: Root, part: Part, shape: Shape, class: Class, form: Form) -> Expr {
        Expr::new(Op::Place(root, part), shape, class, form)
    }

    /// The same part of something else of the same shape.
    pub fn rooted(&self, root: Root, class: Class) -> Expr {
        let part = if let Op::Place(_, part) = &self.op { part.clone() } else { Part::Whole };
        Expr::place(root, part, self.shape.clone(), class, self.form)
    }

    pub fn root(&self) -> Option<Root> {
        if let Op::Place(root, _) = self.op { Some(root) } else { None }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self.op, Op::Zero)
    }

    pub fn is_whole(&self) -> bool {
        matches!(self.op, Op::Place(_, Part::Whole))
    }

    pub fn is(&self, other: &Expr) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// Whether the test holds for it or for any part of it.
    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self)
            || match &self.op {
                Op::Unary(_, operand) => operand.any(test),
                Op::Binary(_, left, right) => left.any(test) || right.any(test),
                _ => false,
            }
    }

    pub fn depth(&self) -> usize {
        match &self.op {
            Op::Unary(_, operand) => 1 + operand.depth(),
            Op::Binary(_, left, right) => 1 + left.depth().max(right.depth()),
            _ => 0,
        }
    }

    /// Whether naming it costs nothing.
    pub fn is_view(&self) -> bool {
        !self.any(&|part| {
            matches!(
                part.op,
                Op::Binary(..) | Op::Unary(Unary::Sign | Unary::Mask(Mask::LowerHalf) | Unary::Fold(_), _)
            )
        })
    }

    pub fn unary(&self, op: Unary) -> Expr {
        let Shape { rows, columns } = self.shape.clone();
        let shape = match (&op, &rows, &columns) {
            (Unary::Transpose, ..) => Shape { rows: columns, columns: rows },
            (Unary::Op(_, plain), Some(rows), Some(columns)) => {
                let choose = |own: &Size, other: &Size| Some(Size::choose(plain.clone(), own.clone(), other.clone()));
                Shape { rows: choose(rows, columns), columns: choose(columns, rows) }
            }
            _ => Shape { rows, columns },
        };
        let form = match op {
            Unary::Neg | Unary::Conj | Unary::Transpose | Unary::Op(..) => self.form,
            Unary::Mask(_) => Form::Triangle,
            Unary::Inverse => Form::Operator,
            _ => Form::General,
        };
        match (&op, &self.op) {
            (_, Op::Zero) => Expr::zero(shape),
            (Unary::Transpose, _) if shape.is_scalar() => self.clone(),
            (Unary::Neg | Unary::Conj | Unary::Transpose, Op::Unary(inner, operand)) if *inner == op => operand.clone(),
            (Unary::Neg | Unary::Conj | Unary::Transpose | Unary::Op(..), Op::Unary(Unary::Inverse, operand)) => {
                operand.unary(op).unary(Unary::Inverse)
            }
            _ => Expr::new(Op::Unary(op, self.clone()), shape, self.class, form),
        }
    }

    pub fn conj(&self) -> Expr {
        self.unary(Unary::Conj)
    }

    pub fn h(&self) -> Expr {
        self.unary(Unary::Transpose).conj()
    }

    fn binary(&self, op: Binary, right: &Expr, shape: Shape, form: Form) -> Expr {
        let class = match (self.class, right.class) {
            (Class::Linear, _) | (_, Class::Linear) => Class::Linear,
            (Class::Primal, Class::Primal) => Class::Primal,
            (Class::Primal, _) | (_, Class::Primal) if op == Binary::Add => Class::Primal,
            _ => Class::Either,
        };
        match (op, self.is_zero(), right.is_zero()) {
            (Binary::Add, true, _) => right.clone(),
            (Binary::Add, _, true) => self.clone(),
            (_, true, _) | (Binary::Times | Binary::Product | Binary::Inner, _, true) => Expr::zero(shape),
            _ => Expr::new(Op::Binary(op, self.clone(), right.clone()), shape, class, form),
        }
    }

    pub fn plus(&self, right: &Expr) -> Expr {
        self.binary(Binary::Add, right, self.shape.clone(), Form::General)
    }

    pub fn minus(&self, right: &Expr) -> Expr {
        self.plus(&right.unary(Unary::Neg))
    }

    pub fn over(&self, right: &Expr) -> Expr {
        match self.shape.is_scalar() {
            true => self.binary(Binary::Divide, right, Shape::default(), Form::General),
            false => Expr::number(1.0).over(right).times(self),
        }
    }

    /// The product of any two values whose shapes conform.
    pub fn times(&self, right: &Expr) -> Expr {
        let shape = match (self.form, right.form) {
            _ if self.shape.is_scalar() => return self.binary(Binary::Times, right, right.shape.clone(), right.form),
            _ if right.shape.is_scalar() => return right.times(self),
            _ if self.shape.is_row() && right.shape.is_column() => return self.h().inner(right),
            (Form::Operator, _) => right.shape.clone(),
            (_, Form::Operator) => self.shape.clone(),
            _ => Shape { rows: self.shape.rows.clone(), columns: right.shape.columns.clone() },
        };
        self.binary(Binary::Product, right, shape, Form::General)
    }

    /// The sum of conj(self) times `right` over all entries. An outer product is never formed for it.
    pub fn inner(&self, right: &Expr) -> Expr {
        let is_outer = |expr: &Expr| matches!(&expr.op, Op::Binary(Binary::Product, left, _) if left.shape.is_column());
        match &self.op {
            _ if self.shape.is_scalar() => self.conj().times(right),
            Op::Binary(Binary::Product, column, row) if is_outer(self) => column.inner(&right.times(&row.h())),
            Op::Binary(Binary::Times, factor, rest) => factor.conj().times(&rest.inner(right)),
            Op::Binary(Binary::Add, a, b) if self.any(&is_outer) => a.inner(right).plus(&b.inner(right)),
            Op::Unary(Unary::Neg, operand) => operand.inner(right).unary(Unary::Neg),
            _ => self.binary(Binary::Inner, right, Shape::default(), Form::General),
        }
    }
}

impl Locals {
    pub fn fresh(&mut self) -> usize {
        self.count += 1;
        self.count - 1
    }

    /// Defines a temporary with the value, and gives what stands for it.
    pub fn bind(&mut self, value: &Expr, movable: bool) -> Expr {
        if value.shape.is_row() {
            return self.bind(&value.unary(Unary::Transpose), movable).unary(Unary::Transpose);
        }
        let local = self.fresh();
        self.statements.push(Statement::Let { local, value: value.clone(), movable });
        Expr::place(Root::Local(local), Part::Whole, value.shape.clone(), value.class, Form::General)
    }

    pub fn definition(&self, wanted: usize) -> Option<&Expr> {
        self.statements.iter().find_map(|statement| match statement {
            Statement::Let { local, value, .. } if *local == wanted => Some(value),
            _ => None,
        })
    }
}

/// The order of row interchanges, which conforms with any.
pub(super) fn any_order() -> Size {
    Atom::Parameter(usize::MAX, "any".to_owned()).into()
}
